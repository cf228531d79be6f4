// Brings boards into the editor, and saves them.

/** @import { Room } from "../pages/room.js" */

import { download, make, selectableField } from "../dom.js";
import { readBoard, writeBoard } from "../net/board-files.js";
import { PHRASES } from "../phrases.js";
import { sentence } from "../text.js";
import { showNotice } from "./notice.js";
import { ask, offerToCopy } from "./questions.js";

/** @param {Room} room */
export function listenToPaste(room) {
  addEventListener("paste", ({ clipboardData, target }) => {
    if (!room.view.hasTool("lock") || (target instanceof Element && target.closest("dialog, input"))) return;
    const board = clipboardData?.files[0] ?? new Blob([clipboardData?.getData("text") ?? ""]);
    load(room, board).catch((error) => room.showError(`${PHRASES.pasteRefused}: ${error.message}`));
  });
}

/** @param {Room} room */
export function askForBoard(room) {
  const file = make("input", { type: "file" });
  const text = make("textarea", { rows: 6, spellcheck: false });
  const controls = [
    make("label", {}, "A board file", file),
    make("label", {}, "Or paste a board, its ID or its link", text),
  ];
  return ask("Load a board in place of this draft", "Load", {
    controls,
    submit: () => load(room, file.files?.[0] ?? new Blob([text.value])),
  });
}

/** @param {Room} room */
export async function saveBoard({ view }) {
  download(`sapper-${view.room}-${view.state.round}.txt`, await writeBoard(view, "file"));
}

/** @param {Room} room */
export async function showSpoilers({ view }) {
  const { text, warning } = JSON.parse(await writeBoard(view, "spoilers"));
  const field = Object.assign(selectableField("textarea", text, "The board as spoilers"), { rows: 6 });
  const controls = [field, ...(warning ? [make("p", { className: "bad" }, sentence(warning))] : [])];
  if (await offerToCopy(PHRASES.spoilers, text, controls)) showNotice("The board is copied.");
}

/**
 * @param {Room} room
 * @param {Blob} board
 */
async function load(room, board) {
  const { action, warning } = await readBoard(board);
  await room.ask({ type: "act", action });
  if (warning) showNotice(sentence(warning), "bad", true);
}
