// The lesson, in a dialog. It has a connection of its own, so the page keeps its seat meanwhile.

/** @import { Host } from "../board/gestures.js" */
/** @import { CellInput } from "../games/index.js" */
/** @import { Received } from "../net/link.js" */

import { Board } from "../board/board.js";
import { listenToPointer } from "../board/pointer.js";
import { byId, setText } from "../dom.js";
import { actionFor, isOpen } from "../games/minesweeper.js";
import { tilesOf } from "../games/minesweeper-tiles.js";
import { Link } from "../net/link.js";
import { RoomView } from "../net/room-view.js";
import { PHRASES } from "../phrases.js";
import { sentence } from "../text.js";

/** @type {Lesson | undefined} */
let lesson;

export function showLesson() {
  (lesson ??= new Lesson()).open();
}

/** @implements {Host} */
class Lesson {
  #board = new Board(byId("lesson-board"), byId("lesson-frame"));
  #dialog = /** @type {HTMLDialogElement} */ (byId("lesson"));
  /** @type {Link | undefined} */
  #link;
  /** @type {RoomView | undefined} */
  #view;

  constructor() {
    listenToPointer(this.#board, this);
    byId("lesson-step").onclick = () => this.#takeStep();
    this.#dialog.onclose = () => this.#link?.close();
  }

  open() {
    const tell = (/** @type {string} */ text) => setText(byId("lesson-text"), text);
    this.#link = new Link(
      { name: "learner" },
      { type: "create", game: PHRASES.lesson, public: false },
      {
        heard: (message) => this.#hear(message),
        lost: () => tell(PHRASES.reconnecting),
        ended: ({ message }) => tell(sentence(message)),
      },
    );
    this.#dialog.showModal();
  }

  paints = () => false;
  hasSecondary = () => true;
  paint() {}
  point() {}

  /** @param {number} cell */
  isOpen(cell) {
    return this.#view !== undefined && isOpen(cell, this.#view);
  }

  /** @type {Host["move"]} */
  move(gesture, cell) {
    this.#input(
      /** @type {const} */ ({ primary: "press", secondary: "flag", chord: "chord" })[gesture],
      cell,
    );
  }

  /** @type {Host["show"]} */
  show(cell, look) {
    this.#board.overlay("held", cell !== undefined && look === "held" ? [cell] : []);
  }

  /**
   * @param {CellInput} input
   * @param {number} cell
   */
  #input(input, cell) {
    const action = this.#view && actionFor(input, cell, this.#view);
    if (action) this.#link?.request({ type: "act", action });
  }

  #takeStep() {
    const view = this.#view;
    const step = view?.guide.lesson;
    if (step) this.#input(step.action === "flag" ? "flag" : "press", view.cell(step.cell));
    else if (view?.state.result?.outcome === "cleared") this.#dialog.close();
    else this.#link?.request({ type: "act", action: { type: "again" } });
  }

  /** @param {Received} message */
  #hear(message) {
    if (message.type === "snapshot") this.#view = new RoomView("", message);
    else if (message.type !== "diff" || !this.#view?.apply(message)) return;
    const { guide, state } = this.#view;
    this.#board.draw(this.#view, tilesOf(this.#view, false), true);
    setText(byId("lesson-text"), guide.headline.text);
    setText(
      byId("lesson-step"),
      guide.lesson ? "Show me" : state.result?.outcome === "cleared" ? "Done" : "Begin again",
    );
  }
}
