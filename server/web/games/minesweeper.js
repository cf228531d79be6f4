// Minesweeper. A click toggles a mark or a mine, but the protocol takes the new state,
// which is computed here.

/** @import { Action } from "../protocol.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @import { CellInput, Game } from "./index.js" */

import { MARKS, isNumber } from "../net/room-view.js";
import { PHRASES } from "../phrases.js";
import { tileOver, tilesOf } from "./minesweeper-tiles.js";

/** @type {Game} */
export const minesweeper = {
  help: {
    touch: "Tap a cell to open it. Hold your finger on it to set a flag.",
    mouse: "Click a cell to open it. Right-click it to set a flag.",
    keys: "Arrows, w a s d or h j k l move. Space opens, f flags, m marks, t sets the start, and / goes to the chat.",
  },
  hasLesson: true,
  tile: tileOver,
  tiles: ({ view, showsOdds }, board) =>
    board === "rival"
      ? (cell) => tileOver(view.boards.rival[cell], view.boards.rival_layout?.[cell])
      : tilesOf(view, showsOdds),
  highlights: ({ minesweeper: state }) => (state?.last_move ? [state.last_move] : []),
  action: ({ view }, input, cell) => actionFor(input, cell, view),
};

/**
 * The mode in which players hunt for the mines. Nobody sets a flag in it.
 * @type {Game}
 */
export const flags = {
  ...minesweeper,
  help: {
    touch: "Tap a cell to open it.",
    mouse: "Click a cell to open it.",
    keys: "Arrows, w a s d or h j k l move. Space opens, b throws a bomb, and / goes to the chat.",
  },
};

/**
 * @param {CellInput} input
 * @param {number} cell
 * @param {RoomView} view
 * @returns {Action | undefined} nothing where the input can have no effect
 */
export function actionFor(input, cell, view) {
  const [x, y] = view.pos(cell);
  if (view.hasTool("lay")) {
    const hasMine = view.expectsMine(cell);
    if (input === "lock")
      return {
        type: "lock",
        x,
        y,
        locked: (view.minesweeper?.unlocked ?? []).some((pos) => view.cell(pos) === cell),
      };
    const meansStart = input === "press" && view.guide.needs_start && view.pending.size === 0 && !hasMine;
    if (input === "start" || meansStart) return { type: "start", x, y };
    return input === "press" ? { type: "lay", x, y, mine: !hasMine } : undefined;
  }
  if (input === "bomb") return view.hasTool("bomb") ? { type: "bomb", x, y } : undefined;
  if (view.hasTool("open") && !view.hasTool("flag"))
    return input === "press" && view.field[cell] === "#" ? { type: "open", x, y } : undefined;
  if (!view.hasTool("flag") || view.isFrozen || input === "start" || input === "lock") return undefined;

  // Count a pending mark as made, since the player can click faster than the server replies.
  const pending = latest(view, cell, "mark");
  const shown = pending && !isNumber(view.field[cell]) ? MARKS[pending.mark] : view.field[cell];
  if (isOpen(cell, view)) return input === "question" ? undefined : { type: "chord", x, y };
  if (input === "chord") return undefined;
  if (input === "press") return shown === "F" ? undefined : { type: "open", x, y };
  if (shown === "F" && view.wasJustFlagged(cell)) return undefined;
  return { type: "mark", x, y, mark: shown === MARKS[input] ? "none" : input };
}

/**
 * Whether the cell shows a number, or will once an unanswered `open` has succeeded.
 * @param {number} cell
 * @param {RoomView} view
 */
export function isOpen(cell, view) {
  return isNumber(view.field[cell]) || Boolean(latest(view, cell, "open"));
}

/**
 * The cells that look pressed while a button is held on `cell`.
 * @param {number} cell
 * @param {RoomView} view
 */
export function pressedBy(cell, view) {
  const cells = isNumber(view.field[cell]) ? view.neighbours(cell) : [cell];
  return cells.filter(
    (other) =>
      (view.hasTool("flag") || (view.hasTool("open") && other === cell)) && "#?".includes(view.field[other]),
  );
}

/**
 * The hidden cells that a bomb on `cell` would open.
 * @param {number} cell
 * @param {RoomView} view
 */
export function bombedBy(cell, view) {
  const [x, y] = view.pos(cell);
  const isNear = (/** @type {number[]} */ [otherX, otherY]) =>
    Math.max(Math.abs(otherX - x), Math.abs(otherY - y)) <= PHRASES.bombReach;
  return view.field.flatMap((shown, other) => (shown === "#" && isNear(view.pos(other)) ? [other] : []));
}

/**
 * @template {"open" | "mark"} Type
 * @param {RoomView} view
 * @param {number} cell
 * @param {Type} type
 */
function latest(view, cell, type) {
  const isHere = (/** @type {Action} */ action) =>
    action.type === type && "x" in action && view.cell([action.x, action.y]) === cell;
  return /** @type {Extract<Action, { type: Type }> | undefined} */ (
    [...view.pending.values()].findLast(isHere)
  );
}
