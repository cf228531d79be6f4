// What each cell looks like, and what a screen reader calls it.

/** @import { Seen } from "../net/room-view.js" */
/** @typedef {readonly [classes: string, text: string, label: string]} Tile */

import { percent } from "../panels/analysis.js";
import { isNumber } from "../net/room-view.js";
import { count } from "../text.js";

/** Tiles without a highlight are shared, so an unchanged cell is recognised by identity. @type {Record<string, Tile>} */
const PLAIN = {
  "#": ["", "", "hidden"],
  F: ["flag", "", "flag"],
  "?": ["", "?", "question mark"],
  "*": ["mine", "", "mine"],
  X: ["exploded", "", "exploded mine"],
  "!": ["open wrong", "✕", "wrong flag"],
  "F*": ["mine flag", "", "flag on a mine"],
  A: ["found first", "A", "mine found by A"],
  B: ["found second", "B", "mine found by B"],
  0: ["open", "", "empty"],
};
for (let number = 1; number <= 8; number++)
  PLAIN[number] = [`open n${number}`, `${number}`, `${count(number, "mine")} around`];

/**
 * @param {Seen} seen
 * @param {boolean} showsOdds
 * @returns {(cell: number) => Tile}
 */
export function tilesOf(seen, showsOdds) {
  const { phase, start, suggested_start: suggested, verdict, hint, review, last_move: last } = seen.state;
  const draft = phase === "laying" || phase === "waiting" ? seen.layout : undefined;
  const advice = hint ?? review?.best;

  /** @type {Map<number, [string, string]>} */
  const highlights = new Map();
  for (const pos of (seen.isLaying && verdict?.undecided) || [])
    highlights.set(seen.cell(pos), ["undecided", "undecided"]);
  for (const pos of advice?.clues ?? []) highlights.set(seen.cell(pos), ["clue", "part of the proof"]);
  if (advice)
    highlights.set(
      seen.cell(advice.cell),
      advice.reasoning ? ["advised safe", "proven safe"] : ["advised", "least risk"],
    );
  if (suggested) highlights.set(seen.cell(suggested), ["suggested", "suggested start"]);
  if (last) highlights.set(seen.cell(last), ["moved", "last move"]);
  const startCell = draft && start ? seen.cell(start) : -1;

  return (cell) => {
    if (cell === startCell) return ["start", "", "start"];
    const tile =
      (showsOdds && oddsTile(cell, seen)) ||
      tileOver((draft ?? seen.field)[cell], seen.state.phase === "playing" ? seen.layout?.[cell] : undefined);
    const highlight = highlights.get(cell);
    return highlight ? [`${tile[0]} ${highlight[0]}`, tile[1], `${tile[2]}, ${highlight[1]}`] : tile;
  };
}

/**
 * Whether no number touches it. All such cells have the same risk.
 * @param {number} cell
 * @param {Seen} seen
 */
export function isInterior(cell, seen) {
  return !seen.neighbours(cell).some((other) => isNumber(seen.field[other]));
}

/**
 * A cell for someone who knows what lies under it.
 * @param {string} shown
 * @param {string | undefined} under
 * @returns {Tile}
 */
export function tileOver(shown, under) {
  const covered = under === "*" ? { "#": "*", "?": "*", F: "F*" }[shown] : undefined;
  return PLAIN[covered ?? shown] ?? PLAIN["#"];
}

/**
 * @param {number} cell
 * @param {Seen} seen
 * @returns {Tile | undefined}
 */
function oddsTile(cell, seen) {
  const risk = seen.odds?.[cell];
  if (typeof risk !== "number" || "FX".includes(seen.field[cell])) return undefined;
  if (risk === 0) return ["risk safe", "0", "hidden, 0% risk"];
  if (risk === 1) return ["deadly", "", "hidden, a mine for sure"];
  return isInterior(cell, seen) ? undefined : ["risk", `${percent(risk)}`, `hidden, ${percent(risk)}% risk`];
}
