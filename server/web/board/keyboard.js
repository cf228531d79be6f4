// The keys of a game.

/** @import { CellInput } from "../games/index.js" */
/** @import { Room } from "../pages/room.js" */

import { actionsOf } from "../panels/actions.js";
import { byId } from "../dom.js";
import { DIRECTIONS } from "./steering.js";

const FAR = 1000;

/** Cursor movements, by direction or key name. @type {Record<string, [number, number] | undefined>} */
const STEPS = {
  left: [-1, 0],
  down: [0, 1],
  up: [0, -1],
  right: [1, 0],
  home: [-FAR, 0],
  end: [FAR, 0],
  pageup: [0, -FAR],
  pagedown: [0, FAR],
};

/** @type {Record<string, CellInput | undefined>} */
const INPUT_KEYS = { " ": "press", enter: "press", f: "flag", m: "question", t: "start", b: "bomb" };

/** @param {Room} room */
export function listenToKeys(room) {
  const { board } = room;
  board.element.addEventListener("focus", () =>
    board.element.classList.toggle("keyed", board.element.matches(":focus-visible")),
  );
  addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const within = (/** @type {string} */ selector) =>
      event.target instanceof Element && event.target.closest(selector);
    const pressesButton = (key === " " || key === "enter") && within("button, a, summary");
    if (
      room.hasEnded ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      pressesButton ||
      within("input, textarea, select") ||
      document.querySelector("dialog[open]")
    )
      return;

    if (key === "/") {
      event.preventDefault();
      return byId("chat-input").focus();
    }
    const { view } = room;
    const to = view.hasTool("steer") && DIRECTIONS.get(key);
    if (to) {
      event.preventDefault();
      return event.repeat || room.act({ type: "steer", to });
    }
    const [step, input, action] = [
      STEPS[DIRECTIONS.get(key) ?? key],
      INPUT_KEYS[key],
      actionsOf(room).find((action) =>
        ["f2", "backspace"].includes(key)
          ? !view.guide.round && ["restart", "again"].includes(action.kind)
          : action.key === key,
      ),
    ];
    if (!step && !input && !action) return;
    event.preventDefault();
    board.element.focus({ preventScroll: true });
    board.element.classList.add("keyed");
    if (step) {
      const inside = (/** @type {number} */ at, /** @type {number} */ length) =>
        Math.max(0, Math.min(length - 1, at));
      const [x, y] = view.pos(board.current);
      room.point(view.cell([inside(x + step[0], view.width), inside(y + step[1], view.height)]));
      board.reveal(board.current);
    } else if (event.repeat) {
      // A held key must not flip a flag back and forth.
    } else if (action) {
      if (!action.isDisabled) void action.run();
    } else if (input) {
      room.moves.input(input === "question" && view.hasTool("lock") ? "lock" : input, board.current);
    }
  });
}

/**
 * In a script other than Latin, a letter counts as the Latin one on the same key.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  const isForeign = /^(?!\p{Script=Latin})[\p{Letter}\p{Mark}]$/u.test(key) && code.startsWith("Key");
  return (isForeign ? code.slice(-1) : key)?.toLowerCase();
}
