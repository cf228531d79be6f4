// Snake.

/** @import { Game, StateOf } from "./index.js" */
/** @import { Seen } from "../net/room-view.js" */
/** @import { Tile } from "./tiles.js" */

import { winners } from "../text.js";

const LETTERS = "ABCD";

const stateOf = (/** @type {Seen} */ seen) => /** @type {StateOf<"snake">} */ (seen.whole);

/** @type {Record<string, Tile>} */
const tiles = { ".": ["open", "", "empty"], "*": ["open food", "", "food"], X: ["sunk", "✕", "crash"] };
["first", "second", "third", "fourth"].forEach((seat, index) => {
  const letter = LETTERS[index];
  tiles[letter] = [`found head ${seat}`, letter, `head of snake ${letter}`];
  tiles[letter.toLowerCase()] = [`found ${seat}`, "", `snake ${letter}`];
});

/** @type {Game} */
export const snake = {
  title: (seen) => `Snake ${seen.width}×${seen.height}`,
  help: "Steer with the arrows, h j k l or w a s d, or swipe across the board.",
  boards: () => ["field"],
  letters: LETTERS,
  tiles,

  headline(seen) {
    const { phase, role, result, scores, clock, crashed = [] } = stateOf(seen);
    if (result?.outcome === "cleared") return `The board is full. ${winners(seen)} won.`;
    if (result?.winners.length) return `${winners(seen)} lasted longest.`;
    if (result && crashed.length > 1) return "The last snakes crashed together: a tie.";
    if (result) return `The round is over, with ${Math.max(0, ...Object.values(scores ?? {}))} eaten.`;
    if (crashed.includes(seen.me)) return "You are out. The round goes on until it is decided.";
    if (phase === "playing")
      return role === "watcher" ? "The snakes are on their way." : `You are snake ${seen.letter(seen.me)}.`;
    if (!seen.isAsked) return undefined;
    return `${clock ? "The round was cut off, and waits" : "Eat, grow, and hit nothing"}. Are you ready?`;
  },
};
