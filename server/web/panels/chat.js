// The room's chat.

/** @import { ChatLine } from "../protocol.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @import { Room } from "../pages/room.js" */

import { byId, make } from "../dom.js";
import { recall, remember } from "../storage.js";

const LINES_KEPT = 500;
const ROOMS_REMEMBERED = 50;

/** @param {Room} room */
export function listenToChat(room) {
  const input = /** @type {HTMLInputElement} */ (byId("chat-input"));
  byId("chat-form").onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim() && room.request({ type: "chat", text: input.value })) input.value = "";
  };
  input.addEventListener("keydown", ({ key }) => key === "Escape" && room.board.element.focus());
}

/**
 * @param {ChatLine[]} lines
 * @param {boolean} isHistory whether they replace all earlier lines
 */
export function showChat(lines, isHistory) {
  const log = byId("chat-log");
  const rows = lines.map(({ name, text, aside }) =>
    make(
      "p",
      { className: aside ? "quiet" : "" },
      make("bdi", {}, name),
      aside ? " (watching): " : ": ",
      make("span", { dir: "auto" }, text),
    ),
  );
  if (isHistory) log.replaceChildren();
  log.append(...rows);
  while (log.children.length > LINES_KEPT) log.firstChild?.remove();
  log.scrollTop = log.scrollHeight;
}

/**
 * The lines of others that this browser has not shown yet. They then count as read.
 * @param {RoomView} view
 * @param {ChatLine[]} lines
 */
export function unreadOf({ room, me }, lines) {
  const lastRead = new Map(Object.entries(recall("localStorage", "read") ?? {}));
  const key = (/** @type {ChatLine} */ { from, text }) => `${from} ${text}`;
  const unread = lines.slice(
    lines.findLastIndex((line) => line.from === me || key(line) === lastRead.get(room)) + 1,
  );
  lastRead.delete(room);
  lastRead.set(room, key(lines[lines.length - 1]));
  remember("localStorage", "read", Object.fromEntries([...lastRead].slice(-ROOMS_REMEMBERED)));
  return unread;
}
