// Mouse and touch. The browser pans a large board by itself, and then cancels the touch.

/** @import { Room } from "./room.js" */

import { pressedBy } from "./moves.js";

const LONG_PRESS_MS = 380;
const TAP_SLOP_PX = 10;
const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];

/** @param {Room} room */
export function listenToPointer(room) {
  const { board } = room;
  /** @type {PointerEvent | undefined} */
  let press;
  let longPress = 0;

  /** @param {number | undefined} cell */
  const showPressed = (cell) => {
    const digs = press?.button === MIDDLE || room.tool === "press";
    board.overlay("pressed", cell !== undefined && press && digs ? pressedBy(cell, room.seen) : []);
  };
  const release = () => {
    clearTimeout(longPress);
    press = undefined;
    showPressed(undefined);
  };
  /** @param {number} cell */
  const secondTouch = (cell) => {
    const second = room.seen.isLaying ? "start" : "flag";
    room.touch(room.tool === second ? "press" : second, cell);
  };

  board.element.addEventListener("pointerdown", (event) => {
    const cell = board.cellOf(event.target);
    const isSecondFinger = !event.isPrimary;
    release();
    if (cell === undefined || isSecondFinger) return;
    board.element.classList.remove("keyed");
    room.point(cell);
    // On a Mac, a click with Control is the right button.
    if (event.button === RIGHT || event.ctrlKey) return secondTouch(cell);
    press = event;
    showPressed(cell);
    if (event.pointerType === "mouse") return;
    longPress = setTimeout(() => {
      release();
      secondTouch(cell);
    }, LONG_PRESS_MS);
  });

  addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") {
      if (press && Math.hypot(event.x - press.x, event.y - press.y) > TAP_SLOP_PX) release();
      return;
    }
    const cell = board.cellOf(event.target);
    if (cell !== undefined && cell !== board.current && (event.movementX || event.movementY))
      room.point(cell);
    showPressed(cell);
  });

  addEventListener("pointerup", (event) => {
    const [cell, button] = [board.cellOf(event.target), press?.button];
    release();
    if (cell !== undefined && button === LEFT) room.touch(room.tool, cell);
    if (cell !== undefined && button === MIDDLE) room.touch("chord", cell);
  });
  addEventListener("pointercancel", release);

  board.element.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would otherwise start to scroll.
  board.element.addEventListener("mousedown", (event) => event.button === MIDDLE && event.preventDefault());
}
