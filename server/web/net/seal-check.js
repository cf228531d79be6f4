// Checks a revealed layout against the commitment, and against every cell that was opened. The server cannot
// be trusted to check itself, so this duplicates the terminal client's check.
/** @import { RoomView } from "./room-view.js" */
import { isNumber } from "./room-view.js";
import { sha256 } from "./sha256.js";

/**
 * Remembers the server's commitment. Only one observed during play is binding: before play, an honest server
 * may drop it when the layer leaves or the game changes, and an offline page would miss that.
 */
export class SealWitness {
  /** @type {{ board: string, commitment: string, isBinding: boolean } | undefined} */
  #sighting;

  /** @param {RoomView} view */
  observe(view) {
    const board = boardOf(view);
    const commitment = view.minesweeper?.commitment;
    const { phase } = view.state;
    if (phase === "over" || (this.#sighting?.isBinding && this.#sighting.board === board)) return;
    this.#sighting = commitment ? { board, commitment, isBinding: phase === "playing" } : undefined;
  }

  /**
   * `unwitnessed` means that the layout matches, but the commitment only arrived together with it.
   * @param {RoomView} view
   * @returns {"neverMoved" | "unwitnessed" | "broken" | undefined}
   */
  check(view) {
    const { result, commitment, start } = view.minesweeper ?? {};
    const seen = this.#sighting;
    const applies = seen?.board === boardOf(view) && (seen.isBinding || seen.commitment === commitment);
    const promised = applies ? seen.commitment : commitment;
    if (!result || !promised) return undefined;
    const rows = view.mineRows;
    const mines = rows.join("");
    const hash = sha256([result.salt, rows.join("/"), ...(start ? [start.join(",")] : [])].join(":"));
    const isExplained = view.field.every((shown, cell) =>
      isNumber(shown)
        ? mines[cell] === "." &&
          view.neighbours(cell).filter((other) => mines[other] === "*").length === Number(shown)
        : shown !== "X" || mines[cell] === "*",
    );
    if (hash !== promised || !isExplained) return "broken";
    return applies ? "neverMoved" : "unwitnessed";
  }
}

/**
 * Identifies the board: the round and, in crossfire, which of the two boards it is.
 * @param {RoomView} view
 */
function boardOf(view) {
  return `${view.state.round} ${view.minesweeper?.rival}`;
}
