// Turns gestures and keys on the board into actions, for whichever game the room plays.

/** @import { CellInput } from "../games/index.js" */
/** @import { Host } from "./gestures.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Pos } from "../net/room-view.js" */

import { bombedBy, isOpen, pressedBy } from "../games/minesweeper.js";
import { play } from "../sound.js";

/** @implements {Host} */
export class Moves {
  #room;
  /** Whether the current stroke lays mines or lifts them. */
  #lays = true;
  /** Inputs that wait for an answer which will change their meaning. @type {[CellInput, number][]} */
  #deferred = [];

  /** @param {Room} room */
  constructor(room) {
    this.#room = room;
  }

  /**
   * @param {CellInput} input
   * @param {number} cell
   */
  input(input, cell) {
    const room = this.#room;
    if (room.view.isAboutToChange) return void this.#deferred.push([input, cell]);
    if (input === "flag" && room.view.hasTool("ship")) return room.rotate();
    const action = room.game.action?.(room, input, cell);
    if (!action) return room.showError(room.view.guide.blocked ?? "");
    room.act(action);
    play(["open", "chord", "fire"].includes(action.type) ? "open" : "flag");
    if (input === "start" || input === "bomb") room.chooseTool("press");
  }

  /** Makes the deferred moves, unless the connection was lost meanwhile. */
  resume() {
    const { view } = this.#room;
    if (view.isAboutToChange) return;
    for (const [input, cell] of this.#deferred.splice(0))
      if (!view.isOffline && cell < view.field.length) this.input(input, cell);
  }

  /** @param {number} cell */
  point(cell) {
    this.#room.point(cell);
    if (this.#room.tool === "bomb") this.show(cell);
  }

  paints() {
    return this.#room.view.hasTool("lock") && this.#room.tool === "press";
  }

  hasSecondary() {
    const { view, tool } = this.#room;
    return (
      tool !== "bomb" &&
      (view.hasTool("flag") || view.hasTool("lay") || view.hasTool("ship") || view.isAboutToChange)
    );
  }

  /** @param {number} cell */
  isOpen(cell) {
    return this.#room.view.hasTool("flag") && isOpen(cell, this.#room.view);
  }

  /** @type {Host["move"]} */
  move(gesture, cell) {
    const { tool, view } = this.#room;
    const secondary = view.hasTool("lay") ? "start" : "flag";
    if (gesture === "secondary")
      this.input(tool === secondary && !matchMedia("(pointer: fine)").matches ? "press" : secondary, cell);
    else this.input(gesture === "chord" ? "chord" : tool, cell);
  }

  /** @type {Host["paint"]} */
  paint(cell, from) {
    const { view } = this.#room;
    if (from === undefined) this.#lays = !view.expectsMine(cell);
    const cells = from === undefined ? [view.pos(cell)] : line(view.pos(from), view.pos(cell));
    this.#room.act({ type: "paint", cells, mine: this.#lays, joins: from !== undefined });
  }

  /** @type {Host["show"]} */
  show(cell, look) {
    const { board, tool, view } = this.#room;
    const digs = cell !== undefined && look !== "held" && (look === "chord" || tool === "press");
    board.overlay("held", cell !== undefined && look === "held" ? [cell] : []);
    board.overlay(
      "pressed",
      tool === "bomb" ? bombedBy(board.current, view) : digs ? pressedBy(cell, view) : [],
    );
    if (look === "held") navigator.vibrate?.(10);
  }
}

/**
 * The cells on the way from one to another, without the first. A fast stroke skips them.
 * @param {Pos} from
 * @param {Pos} to
 * @returns {Pos[]}
 */
function line([x, y], [toX, toY]) {
  const length = Math.max(Math.abs(toX - x), Math.abs(toY - y));
  return Array.from({ length }, (_, step) => [
    Math.round(x + ((toX - x) * (step + 1)) / length),
    Math.round(y + ((toY - y) * (step + 1)) / length),
  ]);
}
