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
  help: "Steer with the arrows, h j k l or w a s d, or swipe across the board.",
  tile: (shown) => TILES[shown] ?? ["open", "", "empty"],
};
