// Keys and swipes, for a game that is steered.

/** @import { Direction } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */

const SWIPE_PX = 18;

/** @type {Map<string, Direction>} */
export const DIRECTIONS = new Map(
  /** @type {const} */ ([
    ["up", "k", "w"],
    ["down", "j", "s"],
    ["left", "h", "a"],
    ["right", "l", "d"],
  ]).flatMap(([to, ...letters]) => [`arrow${to}`, ...letters].map((key) => /** @type {const} */ ([key, to]))),
);

/**
 * Steers by swiping. The finger need not be lifted between turns.
 * @param {Room} room
 */
export function listenToSwipes(room) {
  /** @type {{ x: number, y: number, to?: Direction } | undefined} */
  let from;
  room.board.element.addEventListener("pointerdown", ({ x, y }) => (from = { x, y }));
  addEventListener("pointerup", () => (from = undefined));
  addEventListener("pointermove", ({ x, y }) => {
    if (!from || !room.view.hasTool("steer") || Math.hypot(x - from.x, y - from.y) < SWIPE_PX) return;
    const [across, down] = [x - from.x, y - from.y];
    const to = Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up";
    if (to !== from.to) room.act({ type: "steer", to });
    from = { x, y, to };
  });
}
