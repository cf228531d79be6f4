// Mouse and touch. The browser pans a large board by itself, and then cancels the touch.

/** @import { Room } from "../pages/room.js" */

import { bombedBy, pressedBy } from "../games/minesweeper.js";

const LONG_PRESS_MS = 380;
const TAP_SLOP_PX = 10;
const BOTH_BUTTONS = 3;
const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];

/** @param {Room} room */
export function listenToPointer(room) {
  const { board } = room;
  /** @type {PointerEvent | undefined} */
  let press;
  let longPress = 0;
  let isChording = false;

  /** @param {number | undefined} cell */
  const showPressed = (cell) => {
    if (room.tool === "bomb")
      return board.overlay("pressed", cell === undefined ? [] : bombedBy(cell, room.view));
    const digs = isChording || room.tool === "press";
    board.overlay("pressed", cell !== undefined && press && digs ? pressedBy(cell, room.view) : []);
  };
  const release = () => {
    clearTimeout(longPress);
    press = undefined;
    showPressed(undefined);
  };
  const secondaryInput = () => (room.view.hasTool("lay") ? "start" : "flag");

  board.element.addEventListener("pointerdown", (event) => {
    const cell = board.cellOf(event.target);
    const isSecondFinger = !event.isPrimary;
    release();
    if (cell === undefined || isSecondFinger) return;
    board.element.classList.remove("keyed");
    room.point(cell);
    // On a Mac, a click with Control is the right button.
    if (event.button === RIGHT || event.ctrlKey) return room.input(secondaryInput(), cell);
    press = event;
    isChording = event.button === MIDDLE;
    showPressed(cell);
    if (event.pointerType === "mouse") return;
    longPress = setTimeout(() => {
      release();
      room.input(room.tool === secondaryInput() ? "press" : secondaryInput(), cell);
    }, LONG_PRESS_MS);
  });

  addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") {
      if (press && Math.hypot(event.x - press.x, event.y - press.y) > TAP_SLOP_PX) release();
      return;
    }
    // A second button fires no event of its own. Both together are the classic chord.
    isChording ||= event.buttons === BOTH_BUTTONS;
    const cell = board.cellOf(event.target);
    if (cell !== undefined && cell !== board.current && (event.movementX || event.movementY))
      room.point(cell);
    showPressed(cell);
  });

  addEventListener("pointerup", (event) => {
    const [cell, wasPressed] = [board.cellOf(event.target), press?.button === LEFT || (isChording && press)];
    release();
    if (cell !== undefined && wasPressed) room.input(isChording ? "chord" : room.tool, cell);
  });
  addEventListener("pointercancel", release);

  board.element.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would otherwise start to scroll.
  board.element.addEventListener("mousedown", (event) => event.button === MIDDLE && event.preventDefault());
}
