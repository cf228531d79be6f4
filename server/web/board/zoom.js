// Sizes the board's cells from the space that there is, and lets a pinch or a button change that.

/** @import { Board } from "./board.js" */

const BORDER_PX = 8;
const LARGEST_ZOOM_PX = 96;

/** The size of the main board's cells. */
export class Zoom {
  /** The size that the player has chosen, in pixels. @type {number | undefined} */
  #chosen;
  #board;
  #stage;
  #button;
  #columns = 1;
  #rows = 1;
  #cellPx = 0;

  /**
   * @param {Board} board
   * @param {HTMLElement} stage The space for the board. Its CSS gives `--smallest` and `--largest`.
   * @param {HTMLElement} button switches between the whole board and cells that are large enough to hit
   */
  constructor(board, stage, button) {
    this.#board = board;
    this.#stage = stage;
    this.#button = button;
    new ResizeObserver(() => this.#apply()).observe(stage);
    button.onclick = () => {
      this.#chosen = this.#cellPx > this.#wholePx() ? 0 : undefined;
      this.#apply();
      board.centre(board.current);
    };
    this.#listenToPinch();
  }

  /** @param {{ width: number, height: number }} size */
  fit({ width, height }) {
    if (width === this.#columns && height === this.#rows) return;
    this.#columns = width;
    this.#rows = height;
    this.#chosen = undefined;
    this.#apply();
  }

  /** The largest cells with which all of the board shows. */
  #wholePx() {
    const { clientWidth, clientHeight } = this.#stage;
    return Math.max(
      2,
      Math.floor(
        Math.min((clientWidth - BORDER_PX) / this.#columns, (clientHeight - BORDER_PX) / this.#rows),
      ),
    );
  }

  #apply() {
    const limit = (/** @type {string} */ name) =>
      parseFloat(getComputedStyle(this.#stage).getPropertyValue(name));
    const whole = Math.min(this.#wholePx(), limit("--largest"));
    this.#cellPx = Math.round(
      Math.max(whole, Math.min(LARGEST_ZOOM_PX, this.#chosen ?? limit("--smallest"))),
    );
    this.#stage.style.setProperty("--cell", `${this.#cellPx}px`);
    this.#button.hidden = whole >= limit("--smallest") && this.#cellPx === whole;
    this.#button.ariaPressed = `${this.#cellPx === whole}`;
  }

  /** The point of the board between the two fingers stays between them. */
  #listenToPinch() {
    const { element } = this.#board;
    /** @type {{ cellsApart: number, column: number, row: number } | undefined} */
    let grip;
    /** @param {TouchEvent} event */
    const pinch = (event) => {
      if (event.touches.length !== 2) return void (grip = undefined);
      if (event.cancelable) event.preventDefault();
      const [one, other] = event.touches;
      const apart = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
      const x = (one.clientX + other.clientX) / 2;
      const y = (one.clientY + other.clientY) / 2;
      const before = element.getBoundingClientRect();
      grip ??= {
        cellsApart: apart / this.#cellPx,
        column: (x - before.left) / this.#cellPx,
        row: (y - before.top) / this.#cellPx,
      };
      this.#chosen = apart / grip.cellsApart;
      this.#apply();
      const { left, top } = element.getBoundingClientRect();
      element.parentElement?.scrollBy(
        left + grip.column * this.#cellPx - x,
        top + grip.row * this.#cellPx - y,
      );
    };
    for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend"]))
      this.#stage.addEventListener(type, pinch, { passive: false });
  }
}
