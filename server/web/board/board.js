// A board on the page.

/** @import { Tile } from "../games/index.js" */

import { make } from "../dom.js";
import { cellName } from "../text.js";

const OVERLAYS = /** @type {const} */ ([
  "current",
  "pointed",
  "pressed",
  "held",
  "pending",
  "fits",
  "clashes",
]);

/** A larger cascade appears at once: animating it would stutter. */
const MAX_ANIMATED = 500;
const DELAY_PER_CELL_MS = 18;
const LONGEST_DELAY_MS = 300;

/** An ARIA grid of cells. Each draw updates only the cells that have changed. */
export class Board {
  /** The cell that keys act on. */
  current = 0;
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {(Tile | undefined)[]} */
  #tiles = [];
  /** @type {Record<typeof OVERLAYS[number], number[]>} */
  #overlays = { current: [], pointed: [], pressed: [], held: [], pending: [], fits: [], clashes: [] };
  #width = 0;

  /**
   * @param {HTMLElement} element Its parent scrolls it.
   * @param {HTMLElement} frame receives the number of columns and rows as CSS variables
   */
  constructor(element, frame) {
    this.element = element;
    this.frame = frame;
  }

  /**
   * @param {{ width: number, height: number }} size
   * @param {(cell: number) => Tile} tileAt
   * @param {boolean} isAnimated
   */
  draw({ width, height }, tileAt, isAnimated) {
    if (this.#width !== width || this.#cells.length !== width * height) this.#build(width, height);
    /** @type {number[]} */
    const uncovered = [];
    this.#cells.forEach((element, cell) => {
      const [old, tile] = [this.#tiles[cell], tileAt(cell)];
      if (old === tile || (old && old.join() === tile.join())) return;
      this.#tiles[cell] = tile;
      const overlays = OVERLAYS.filter((name) => this.#overlays[name].includes(cell));
      element.className = ["cell", tile[0], ...overlays].join(" ");
      element.textContent = tile[1];
      element.ariaLabel = `${(element.dataset.name ??= cellName(this.#pos(cell)))}, ${tile[2]}`;
      if (old && !old[0].includes("open") && tile[0].includes("open") && isAnimated) uncovered.push(cell);
    });
    if (uncovered.length <= MAX_ANIMATED) this.#ripple(uncovered);
  }

  /** @param {[cell: number, seat: number][]} cursors */
  showCursors(cursors) {
    for (const [cell, seat] of cursors) this.#cells[cell]?.style.setProperty("--pointer", `${seat}`);
    this.overlay(
      "pointed",
      cursors.map(([cell]) => cell),
    );
  }

  /**
   * @param {typeof OVERLAYS[number]} name
   * @param {number[]} cells
   */
  overlay(name, cells) {
    for (const cell of this.#overlays[name])
      if (!cells.includes(cell)) this.#cells[cell]?.classList.remove(name);
    for (const cell of cells)
      if (!this.#overlays[name].includes(cell)) this.#cells[cell]?.classList.add(name);
    this.#overlays[name] = cells;
  }

  /** @param {number} cell */
  moveTo(cell) {
    this.current = cell;
    this.overlay("current", [cell]);
    this.element.setAttribute("aria-activedescendant", this.#cells[cell].id);
  }

  /**
   * Scrolls the board, and not the page, until `cell` is in sight.
   * @param {number} cell
   */
  reveal(cell) {
    const viewport = this.element.parentElement ?? this.element;
    const [outer, inner] = [viewport.getBoundingClientRect(), this.#cells[cell].getBoundingClientRect()];
    const past = (/** @type {number} */ before, /** @type {number} */ after) =>
      Math.min(0, before - inner.width) || Math.max(0, after + inner.width);
    viewport.scrollBy(
      past(inner.left - outer.left, inner.right - outer.right),
      past(inner.top - outer.top, inner.bottom - outer.bottom),
    );
  }

  /** @param {number} cell */
  centre(cell) {
    const viewport = this.element.parentElement ?? this.element;
    const [outer, inner] = [viewport.getBoundingClientRect(), this.#cells[cell].getBoundingClientRect()];
    viewport.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
    );
  }

  /** @param {EventTarget | null} target */
  cellOf(target) {
    const isCell = target instanceof HTMLElement && target.parentElement?.parentElement === this.element;
    return isCell ? Number(target.id.split("-").at(-1)) : undefined;
  }

  /**
   * @param {number} cell
   * @returns {[number, number]}
   */
  #pos(cell) {
    return [cell % this.#width, Math.floor(cell / this.#width)];
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #build(width, height) {
    this.#width = width;
    this.#tiles = [];
    this.current = 0;
    const cellAt = (/** @type {number} */ cell) =>
      make("div", { id: `${this.element.id}-${cell}`, role: "gridcell" });
    this.#cells = Array.from({ length: width * height }, (_, cell) => cellAt(cell));
    // For the games that write the names of the columns and rows along the edges.
    for (let x = 0; x < width; x++) this.#cells[x].dataset.column = cellName([x, 0]).slice(0, -1);
    for (let y = 0; y < height; y++) this.#cells[y * width].dataset.row = `${y + 1}`;
    const row = (/** @type {number} */ y) =>
      make("div", { role: "row" }, ...this.#cells.slice(y * width, (y + 1) * width));
    this.element.replaceChildren(...Array.from({ length: height }, (_, y) => row(y)));
    this.frame.style.setProperty("--columns", `${width}`);
    this.frame.style.setProperty("--rows", `${height}`);
  }

  /** @param {number[]} cells */
  #ripple(cells) {
    const [originX, originY] = this.#pos(this.#overlays.pointed[0] ?? this.current);
    for (const cell of cells) {
      const [x, y] = this.#pos(cell);
      const delayMs = Math.min(LONGEST_DELAY_MS, Math.hypot(x - originX, y - originY) * DELAY_PER_CELL_MS);
      this.#cells[cell].style.setProperty("--delay", `${Math.round(delayMs)}ms`);
      this.#cells[cell].classList.add("fresh");
    }
  }
}
