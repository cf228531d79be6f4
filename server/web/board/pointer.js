// Feeds the browser's mouse and touch events to the gestures. The browser pans a large board by itself.

/** @import { Board } from "./board.js" */
/** @import { Host, Pointer } from "./gestures.js" */

import { MouseGestures, TouchGestures } from "./gestures.js";

const LONG_PRESS_MS = 380;
/** A touch this soon after the board has scrolled is meant to stop it. */
const GLIDE_MS = 150;
/** A press this soon after one on a button, and this near, is the second half of a double tap. */
const DOUBLE_TAP = { ms: 400, px: 30 };
const BUTTONS = /** @type {const} */ (["left", "middle", "right"]);

/** The last press outside a board. It is watched from the start, since a button may open the room. @type {PointerEvent | undefined} */
let outside;
addEventListener(
  "pointerdown",
  (event) => {
    if (event.target instanceof Element && event.target.closest("button, a")) outside = event;
  },
  { capture: true },
);

/** @param {MouseEvent} event */
function isSecondTap({ timeStamp, x, y }) {
  return (
    outside &&
    timeStamp - outside.timeStamp < DOUBLE_TAP.ms &&
    Math.hypot(x - outside.x, y - outside.y) < DOUBLE_TAP.px
  );
}

/**
 * @param {Board} board
 * @param {Host & { point: (cell: number) => void }} host
 */
export function listenToPointer(board, host) {
  /**
   * @param {Pointer["type"]} type
   * @param {MouseEvent} event
   * @returns {Pointer}
   */
  const read = (type, event) => {
    const { x, y, shiftKey: shift } = event;
    // A touch keeps the target on which it began.
    const cell = board.cellOf(event instanceof PointerEvent ? document.elementFromPoint(x, y) : event.target);
    if (
      cell !== undefined &&
      (type === "down" || (cell !== board.current && (event.movementX || event.movementY)))
    )
      host.point(cell);
    if (type === "down") board.element.classList.remove("keyed");
    // On a Mac, a click with Control is the right button.
    return { type, cell, x, y, shift, button: event.ctrlKey ? "right" : BUTTONS[event.button] };
  };
  listenToMouse(board, new MouseGestures(host), read);
  listenToTouch(board, new TouchGestures(host), read);
  board.element.addEventListener("contextmenu", (event) => event.preventDefault());
}

/**
 * Mouse events come for each button, where pointer events come only for the first.
 * @param {Board} board
 * @param {MouseGestures} mouse
 * @param {(type: Pointer["type"], event: MouseEvent) => Pointer} read
 */
function listenToMouse(board, mouse, read) {
  board.element.addEventListener("mousedown", (event) => {
    // The middle button would otherwise start to scroll.
    if (BUTTONS[event.button] === "middle") event.preventDefault();
    if (event.button < BUTTONS.length && !(event.detail > 1 && isSecondTap(event)))
      mouse.handle(read("down", event));
  });
  addEventListener("mousemove", (event) => mouse.handle(read("move", event)));
  addEventListener("mouseup", (event) => mouse.handle(read("up", event)));
  addEventListener("blur", () => mouse.cancel());
}

/**
 * @param {Board} board
 * @param {TouchGestures} touch
 * @param {(type: Pointer["type"], event: MouseEvent) => Pointer} read
 */
function listenToTouch(board, touch, read) {
  let longPress = 0;
  let scrolledAt = -Infinity;
  let isPanning = false;
  // Only a finger's own pan glides on. The page scrolls too, to show a hint.
  addEventListener("scroll", ({ timeStamp }) => isPanning && (scrolledAt = timeStamp), { capture: true });
  addEventListener("scrollend", () => (isPanning = false), { capture: true });
  board.element.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    // This keeps the browser from repeating the touch as mouse events.
    event.preventDefault();
    clearTimeout(longPress);
    if (!event.isPrimary || event.timeStamp - scrolledAt < GLIDE_MS || isSecondTap(event))
      return touch.cancel();
    touch.handle(read("down", event));
    longPress = setTimeout(() => touch.hold(), LONG_PRESS_MS);
  });
  for (const type of /** @type {const} */ (["move", "up"]))
    addEventListener(
      `pointer${type}`,
      (event) => event.pointerType !== "mouse" && touch.handle(read(type, event)),
    );
  addEventListener("pointercancel", () => {
    isPanning = true;
    touch.cancel();
  });
}
