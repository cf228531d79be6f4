// What a player means by touching a cell. Touches toggle, but the protocol wants the end result.

/** @import { Action } from "../protocol.js" */
/** @import { Seen } from "../net/room-view.js" */
/** @typedef {"press" | "chord" | "flag" | "question" | "start" | "bomb"} Touch */

import { isNumber } from "../net/room-view.js";

const BOMB_REACH = 2;
const MARKS = { flag: "F", question: "?", none: "#" };

/**
 * @param {Touch} touch
 * @param {number} cell
 * @param {Seen} seen
 * @returns {Action | undefined} nothing where the touch can have no effect
 */
export function actionFor(touch, cell, seen) {
  const [x, y] = seen.pos(cell);
  if (seen.isLaying) {
    const hasMine = latest(seen, cell, "lay")?.mine ?? seen.layout?.[cell] === "*";
    const meansStart = touch === "press" && seen.lacksOnlyStart && seen.unanswered.size === 0 && !hasMine;
    if (touch === "start" || meansStart) return { type: "start", x, y };
    return touch === "press" ? { type: "lay", x, y, mine: !hasMine } : undefined;
  }
  if (seen.hasTurn && touch === "bomb") return { type: "bomb", x, y };
  if (seen.hasTurn && touch === "press" && seen.field[cell] === "#") return { type: "open", x, y };
  if (!seen.isSweeping || seen.isFrozen || touch === "start" || touch === "bomb") return undefined;

  // Fingers are faster than answers, so a mark on its way counts as made.
  const pending = latest(seen, cell, "mark");
  const shown = pending && !isNumber(seen.field[cell]) ? MARKS[pending.mark] : seen.field[cell];
  if (isNumber(shown)) return touch === "question" ? undefined : { type: "chord", x, y };
  if (touch === "chord") return undefined;
  if (touch === "press") return shown === "F" ? undefined : { type: "open", x, y };
  if (shown === "F" && seen.wasJustFlagged(cell)) return undefined;
  return { type: "mark", x, y, mark: shown === MARKS[touch] ? "none" : touch };
}

/**
 * What to say to a player whose touch had no effect, if the moment is to blame.
 * @param {Seen} seen
 */
export function whyNotNow(seen) {
  const { phase, role, turn } = seen.state;
  if (phase === "waiting" && seen.isAsked) return "the round has not begun; say that you are ready";
  return turn && !seen.hasTurn && role !== "watcher" ? "it is not your turn" : "";
}

/**
 * The cells that look pressed while a button is held on `cell`.
 * @param {number} cell
 * @param {Seen} seen
 */
export function pressedBy(cell, seen) {
  const cells = isNumber(seen.field[cell]) ? seen.neighbours(cell) : [cell];
  return cells.filter(
    (other) => (seen.isSweeping || (seen.hasTurn && other === cell)) && "#?".includes(seen.field[other]),
  );
}

/**
 * The hidden cells that a bomb on `cell` would open.
 * @param {number} cell
 * @param {Seen} seen
 */
export function bombedBy(cell, seen) {
  const [x, y] = seen.pos(cell);
  const isNear = (/** @type {number[]} */ [otherX, otherY]) =>
    Math.max(Math.abs(otherX - x), Math.abs(otherY - y)) <= BOMB_REACH;
  return seen.field.flatMap((shown, other) => (shown === "#" && isNear(seen.pos(other)) ? [other] : []));
}

/**
 * @template {"lay" | "mark"} Type
 * @param {Seen} seen
 * @param {number} cell
 * @param {Type} type
 */
function latest(seen, cell, type) {
  const isHere = (/** @type {Action} */ action) =>
    action.type === type && "x" in action && seen.cell([action.x, action.y]) === cell;
  return /** @type {Extract<Action, { type: Type }> | undefined} */ (
    [...seen.unanswered.values()].findLast(isHere)
  );
}
