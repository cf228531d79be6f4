// Battleship.
/** @import { Game, Tile } from "./index.js" */
/** @import { RoomView } from "../net/room-view.js" */

/** @type {Record<string, Tile | undefined>} */
const TILES = {
  S: ["ship", "", "ship"],
  o: ["open miss", "•", "miss"],
  x: ["hit", "✕", "hit"],
  X: ["sunk", "✕", "sunk"],
};

/** @type {Game} */
export const battleship = {
  help: {
    touch:
      "Tap to place a ship, to take it back, or to fire. Hold your finger on the board to turn the next ship.",
    mouse: "Click to place a ship, to take it back, or to fire. Right-click to turn the next ship.",
    keys: "The arrows move, Space acts, and r turns the next ship.",
  },
  tile: (shown) => TILES[shown] ?? ["", "", "water"],
  replayCaption: (name) => `${name}'s shots`,

  highlights({ state }, board) {
    if (state.kind !== "battleship" || !state.last_shot) return [];
    return board === (state.last_shot.by === state.own_player ? "enemy" : "own")
      ? [state.last_shot.cell]
      : [];
  },

  action({ view, isVertical: vertical }, input, cell) {
    if (input !== "press") return undefined;
    const [x, y] = view.pos(cell);
    const length = nextLength(view, cell);
    if (length) return { type: "ship", x, y, length, vertical };
    if (view.hasTool("ship")) return { type: "lift", x, y };
    return view.hasTool("fire") ? { type: "fire", x, y } : undefined;
  },

  ghost({ view, isVertical }, bow) {
    const length = nextLength(view, bow);
    if (!length) return undefined;
    const [x, y] = view.pos(bow);
    const cells = Array.from({ length }, (_, step) => (isVertical ? [x, y + step] : [x + step, y]))
      .filter(([column, row]) => column < view.width && row < view.height)
      .map(([column, row]) => view.cell([column, row]));
    const isClear = (/** @type {number} */ cell) =>
      [cell, ...view.neighbours(cell)].every((near) => view.field[near] !== "S");
    return { cells, fits: cells.length === length && cells.every(isClear) };
  },
};

/**
 * The length of the ship that a press on `bow` would place. Pending placements count as done.
 * @param {RoomView} view
 * @param {number} bow
 * @returns {number | undefined}
 */
function nextLength(view, bow) {
  if (view.state.kind !== "battleship" || !view.hasTool("ship") || view.field[bow] === "S") return undefined;
  return view.state.to_place[[...view.pending.values()].filter((action) => action.type === "ship").length];
}
