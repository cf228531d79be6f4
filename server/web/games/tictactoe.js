// Tic-tac-toe.
/** @import { Game, Tile } from "./index.js" */

/** @type {Record<string, Tile | undefined>} */
const TILES = { X: ["found first", "X", "X"], O: ["found second", "O", "O"] };

/** @type {Game} */
export const tictactoe = {
  help: {
    touch: "Tap a cell to take it.",
    mouse: "Click a cell to take it.",
    keys: "The arrows move, and Space takes a cell.",
  },
  tile: (shown) => TILES[shown] ?? ["open", "", "empty"],

  highlights({ state }) {
    return state.kind === "tictactoe" ? (state.line ?? (state.last_move ? [state.last_move] : [])) : [];
  },

  action({ view }, input, cell) {
    const [x, y] = view.pos(cell);
    return input === "press" && view.hasTool("place") ? { type: "place", x, y } : undefined;
  },
};
