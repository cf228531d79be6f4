// Turns presses and movements into moves. It is a state machine without a DOM or a clock of its own.

/**
 * @typedef {object} Pointer One event of a mouse or a finger.
 * @property {"down" | "move" | "up"} type
 * @property {number | undefined} cell The cell under it.
 * @property {number} x
 * @property {number} y
 * @property {"left" | "middle" | "right"} [button]
 * @property {boolean} [shift]
 */
/**
 * @typedef {object} Host
 * @property {() => boolean} paints Whether a drag paints.
 * @property {() => boolean} hasSecondary Whether a long press means something else than a tap.
 * @property {(cell: number) => boolean} isOpen Whether the cell shows a number, or soon will.
 * @property {(gesture: "primary" | "secondary" | "chord", cell: number) => void} move
 * @property {(cell: number, from: number | undefined) => void} paint `from` is absent as a stroke begins.
 * @property {(cell: number | undefined, look?: "pressed" | "chord" | "held") => void} show
 */

/** A finger that strays further than this is panning or painting. */
const TAP_SLOP_PX = 10;

/** A flag is set as the right button goes down. Everything else happens as a button comes up. */
export class MouseGestures {
  #host;
  /** The cell on which the left or middle button went down, until that press has made its move. @type {number | undefined} */
  #pressed;
  #isChord = false;
  /** The right button went down on a number, and has made no move yet. */
  #isRightChord = false;
  /** The cell that was painted last. @type {number | undefined} */
  #stroke;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {Pointer} pointer */
  handle({ type, cell, button, shift = false }) {
    if (type === "up") this.#release(cell, button === "right");
    else if (cell !== undefined && type === "move") this.#paint(cell);
    else if (cell !== undefined && button === "right") this.#pressRight(cell);
    else if (cell !== undefined) this.#pressLeft(cell, shift || button === "middle");
    const isHeld = this.#pressed !== undefined || this.#isRightChord;
    this.#host.show(isHeld ? cell : undefined, this.#isChord || this.#isRightChord ? "chord" : "pressed");
  }

  cancel() {
    this.#pressed = this.#stroke = undefined;
    this.#isChord = this.#isRightChord = false;
    this.#host.show(undefined);
  }

  /**
   * @param {number} cell
   * @param {boolean} isChord
   */
  #pressLeft(cell, isChord) {
    if (this.#host.paints()) return this.#host.paint((this.#stroke = cell), undefined);
    this.#pressed = cell;
    this.#isChord = isChord;
  }

  /** @param {number} cell */
  #pressRight(cell) {
    if (this.#host.isOpen(cell)) {
      this.#isRightChord = true;
      return;
    }
    // A fast player is already flagging the next cell while the left button is still on its way up.
    if (this.#pressed !== undefined && this.#pressed !== cell) this.#host.move("primary", this.#pressed);
    this.#pressed = undefined;
    this.#host.move("secondary", cell);
  }

  /** @param {number} cell */
  #paint(cell) {
    const from = this.#stroke;
    if (from !== undefined && from !== cell) this.#host.paint((this.#stroke = cell), from);
  }

  /**
   * @param {number | undefined} cell
   * @param {boolean} isRight
   */
  #release(cell, isRight) {
    const isLeftHeld = this.#pressed !== undefined;
    const isOnNumber = cell !== undefined && this.#host.isOpen(cell);
    if (isRight && !(isOnNumber && (isLeftHeld || this.#isRightChord))) {
      this.#isRightChord = false;
      return;
    }
    if (cell !== undefined && (isRight || isLeftHeld))
      this.#host.move(isRight || this.#isChord ? "chord" : "primary", cell);
    this.cancel();
  }
}

/** A finger makes its move as it lifts, so it can always change its mind by sliding away. */
export class TouchGestures {
  #host;
  /** @type {{ name: "idle" } | { name: "pressing" | "held" | "painting", cell: number, x: number, y: number }} */
  #state = { name: "idle" };

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {Pointer} pointer */
  handle({ type, cell, x, y }) {
    const state = this.#state;
    if (type === "down" && cell !== undefined) {
      this.#state = { name: "pressing", cell, x, y };
      this.#host.show(cell, "pressed");
    } else if (state.name === "idle") {
      // This finger has panned, or was never meant for the board.
    } else if (type === "up") {
      this.cancel();
      if (state.name === "held") this.#host.move("secondary", state.cell);
      else if (state.name === "pressing" && this.#host.paints()) this.#host.paint(state.cell, undefined);
      else if (state.name === "pressing") this.#host.move("primary", state.cell);
    } else if (state.name === "painting" || Math.hypot(x - state.x, y - state.y) > TAP_SLOP_PX) {
      if (!this.#host.paints()) return this.cancel();
      if (state.name !== "painting") this.#host.paint(state.cell, undefined);
      if (cell !== undefined && cell !== state.cell) this.#host.paint(cell, state.cell);
      this.#state = { ...state, name: "painting", cell: cell ?? state.cell };
      this.#host.show(undefined);
    }
  }

  /** The finger has rested for long enough to be a long press. */
  hold() {
    if (this.#state.name !== "pressing" || !this.#host.hasSecondary()) return;
    this.#state.name = "held";
    this.#host.show(this.#state.cell, "held");
  }

  /** The browser pans, or a second finger has come. */
  cancel() {
    this.#state = { name: "idle" };
    this.#host.show(undefined);
  }
}
