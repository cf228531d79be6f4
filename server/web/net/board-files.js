// Board files. The server reads and writes them, so that every format has one implementation.

/** @import { Action } from "../protocol.js" */
/** @import { RoomView } from "./room-view.js" */

import { ROOT } from "../dom.js";

const MAX_BYTES = 1 << 20;

/**
 * @param {Blob} file
 * @returns {Promise<{ action: Action, warning?: string }>} It rejects with the cause, as a clause.
 */
export async function readBoard(file) {
  if (file.size > MAX_BYTES) throw new Error("that is longer than 1 MiB, so it is no board");
  const { warning, ...board } = JSON.parse(await post("boards/read", file));
  return { action: { type: "import", ...board }, warning };
}

/**
 * The view's layout and start, as text. For spoilers that is JSON, with their `text` and any `warning`.
 * @param {RoomView} view
 * @param {"file" | "spoilers"} format
 */
export function writeBoard({ mineRows: rows, minesweeper }, format) {
  return post(`boards/write/${format}`, JSON.stringify({ rows, start: minesweeper?.start }));
}

/**
 * @param {string} route
 * @param {BodyInit} body
 */
async function post(route, body) {
  const response = await fetch(new URL(route, ROOT), { method: "POST", body }).catch(() => undefined);
  if (!response) throw new Error("the server does not answer");
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}
