// Checks a revealed layout against the commitment, and against every cell that was opened.

/** @import { Seen } from "./room-view.js" */

import { isNumber } from "./room-view.js";
import { sha256 } from "./sha256.js";

/**
 * `unwitnessed` means that it fits, but the commitment was first seen together with it.
 * @param {Seen} seen
 * @returns {"never moved" | "unwitnessed" | "broken" | undefined}
 */
export function proof(seen) {
  const { result, commitment, start } = seen.state;
  const [promised, layout = []] = [seen.promise ?? commitment, seen.layout];
  if (!result || !promised) return undefined;

  const mines = layout.map((shown) => (shown === "*" ? "*" : ".")).join("");
  const rows = Array.from({ length: seen.height }, (_, y) =>
    mines.slice(y * seen.width, (y + 1) * seen.width),
  );
  const hash = sha256([result.salt, rows.join("/"), ...(start ? [start.join(",")] : [])].join(":"));
  const isExplained = seen.field.every((shown, cell) =>
    isNumber(shown)
      ? mines[cell] === "." &&
        seen.neighbours(cell).filter((other) => mines[other] === "*").length === Number(shown)
      : shown !== "X" || mines[cell] === "*",
  );
  if (hash !== promised || !isExplained) return "broken";
  return seen.promise ? "never moved" : "unwitnessed";
}
