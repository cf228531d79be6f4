// Tic-tac-toe.

/** @import { Game, StateOf } from "./index.js" */
/** @import { Seen } from "../net/room-view.js" */

import { cellName, winners } from "../text.js";

const stateOf = (/** @type {Seen} */ seen) => /** @type {StateOf<"tictactoe">} */ (seen.whole);

/** @type {Game} */
export const tictactoe = {
  title: (seen) => `Tic-tac-toe ${seen.width}×${seen.height}, ${stateOf(seen).run} in a row`,
  help: "Click takes a cell. So does Space, and the arrows move.",
  boards: () => ["grid"],
  letters: "XO",
  tiles: { ".": ["open", "", "empty"], X: ["found first", "X", "X"], O: ["found second", "O", "O"] },

  headline(seen) {
    const { phase, run, line = [] } = stateOf(seen);
    if (line.length)
      return `${winners(seen)} won, from ${cellName(line[0])} to ${cellName(line[line.length - 1])}.`;
    if (phase === "waiting" && seen.isAsked) return `${run} in a row win. Are you ready?`;
    return seen.hasTurn ? `Your turn: place an ${seen.letter(seen.me)}.` : undefined;
  },

  highlights(seen) {
    const { line, last_move: last } = stateOf(seen);
    return line ?? (last ? [last] : []);
  },

  press: ({ seen }, [x, y]) => (seen.hasTurn ? { type: "place", x, y } : undefined),
};
