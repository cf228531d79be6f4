// Snake.
/** @import { Game, Tile } from "./index.js" */

/** @type {Record<string, Tile | undefined>} */
const TILES = { "*": ["open food", "", "food"], X: ["sunk", "✕", "crash"] };
["first", "second", "third", "fourth"].forEach((seat, index) => {
  const letter = "ABCD"[index];
  TILES[letter] = [`found head ${seat}`, letter, `head of snake ${letter}`];
  TILES[letter.toLowerCase()] = [`found ${seat}`, "", `snake ${letter}`];
});

/** @type {Game} */
export const snake = {
  help: {
    touch: "Swipe across the board to steer.",
    mouse: "Drag across the board to steer.",
    keys: "The arrows, h j k l and w a s d steer too.",
  },
  tile: (shown) => TILES[shown] ?? ["open", "", "empty"],
};
