// The rules of the game, and the few lines that a first-timer reads before their clock starts.

/** @import { Game } from "../games/index.js" */

import { byId, make } from "../dom.js";
import { minesweeper } from "../games/minesweeper.js";
import { showLesson } from "../pages/lesson.js";
import { PHRASES } from "../phrases.js";
import { recall, remember } from "../storage.js";

let hasRead = recall("localStorage", "primed") === true;

const device = () => (matchMedia("(pointer: coarse)").matches ? "touch" : "mouse");
const paragraph = (/** @type {string} */ text) => make("p", {}, text);
const lessonButton = () => make("button", { onclick: showLesson }, "Learn in a minute");

/**
 * Makes the header's button explain this game.
 * @param {string[]} rules
 * @param {Game} game
 */
export function setHelp(rules = PHRASES.rules, game = minesweeper) {
  byId("help-button").onclick = () => {
    const texts = [...rules, game.help[device()], ...(device() === "mouse" ? [game.help.keys] : [])];
    const lesson = game.hasLesson ? [make("div", { className: "row" }, lessonButton())] : [];
    byId("help-body").replaceChildren(...texts.map(paragraph), ...lesson);
    /** @type {HTMLDialogElement} */ (byId("help")).showModal();
  };
}

/** From now on this browser is not taken for a first-timer's. */
export function markPrimed() {
  if (!hasRead) remember("localStorage", "primed", (hasRead = true));
}

/**
 * @param {string[] | undefined} lines
 * @param {Game} game
 * @returns {HTMLElement[]} nothing for someone who has played here before
 */
export function primerCard(lines, game = minesweeper) {
  if (!lines || hasRead) return [];
  const onclick = (/** @type {Event} */ { target }) => {
    markPrimed();
    if (target instanceof Element) target.closest(".primer")?.remove();
  };
  const buttons = make("div", { className: "row" }, lessonButton(), make("button", { onclick }, "Got it"));
  return [
    make("div", { className: "card primer" }, ...[...lines, game.help[device()]].map(paragraph), buttons),
  ];
}
