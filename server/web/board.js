// The board on the page: an ARIA grid in which only changed cells are touched.

/** @import { Seen } from "./seen.js" */
/** @import { Tile } from "./tiles.js" */

import { byId, make } from "./dom.js";
import { cellName } from "./story.js";

const OVERLAYS = /** @type {const} */ (["current", "pointed", "pressed"]);

/** A larger cascade appears at once: animating it would stutter. */
const MAX_ANIMATED = 500;
const DELAY_PER_CELL_MS = 18;
const LONGEST_DELAY_MS = 300;

export class Board {
  element = byId("board");
  /** The cell that keys act on. */
  current = 0;
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {(Tile | undefined)[]} */
  #tiles = [];
  /** @type {Record<typeof OVERLAYS[number], number[]>} */
  #overlays = { current: [], pointed: [], pressed: [] };
  #width = 0;

  /**
   * @param {Seen} seen
   * @param {(cell: number) => Tile} tileAt
   */
  draw(seen, tileAt) {
    if (this.#width !== seen.width || this.#cells.length !== seen.field.length) this.#build(seen);
    this.element.classList.toggle("live", seen.isLaying || seen.isSweeping);
    this.element.classList.toggle("stale", seen.isOffline);
    /** @type {number[]} */
    const uncovered = [];
    this.#cells.forEach((element, cell) => {
      const [old, tile] = [this.#tiles[cell], tileAt(cell)];
      if (old === tile || (old && old.join() === tile.join())) return;
      this.#tiles[cell] = tile;
      const overlays = OVERLAYS.filter((name) => this.#overlays[name].includes(cell));
      element.className = ["cell", tile[0], ...overlays].join(" ");
      element.textContent = tile[1];
      element.ariaLabel = `${(element.dataset.name ??= cellName(seen.pos(cell)))}, ${tile[2]}`;
      if (old && !old[0].includes("open") && tile[0].includes("open") && !seen.isLaying) uncovered.push(cell);
    });
    if (uncovered.length <= MAX_ANIMATED) this.#ripple(uncovered, seen);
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
    const viewport = byId("viewport");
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
    const viewport = byId("viewport");
    const [outer, inner] = [viewport.getBoundingClientRect(), this.#cells[cell].getBoundingClientRect()];
    viewport.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
    );
  }

  /** @param {EventTarget | null} target */
  cellOf(target) {
    const isCell = target instanceof HTMLElement && target.classList.contains("cell");
    return isCell ? Number(target.id.slice("cell-".length)) : undefined;
  }

  /** @param {Seen} seen */
  #build({ width, height, field }) {
    this.#width = width;
    this.#tiles = [];
    this.#cells = field.map((_, cell) => make("div", { id: `cell-${cell}`, role: "gridcell" }));
    const row = (/** @type {number} */ y) =>
      make("div", { role: "row" }, ...this.#cells.slice(y * width, (y + 1) * width));
    this.element.replaceChildren(...Array.from({ length: height }, (_, y) => row(y)));
    byId("room").style.setProperty("--columns", `${width}`);
    byId("room").style.setProperty("--rows", `${height}`);
  }

  /**
   * @param {number[]} cells
   * @param {Seen} seen
   */
  #ripple(cells, seen) {
    const [originX, originY] = seen.pos(this.#overlays.pointed[0] ?? this.current);
    for (const cell of cells) {
      const [x, y] = seen.pos(cell);
      const delayMs = Math.min(LONGEST_DELAY_MS, Math.hypot(x - originX, y - originY) * DELAY_PER_CELL_MS);
      this.#cells[cell].style.setProperty("--delay", `${Math.round(delayMs)}ms`);
      this.#cells[cell].classList.add("fresh");
    }
  }
}
