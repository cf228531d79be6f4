// The room's chat.

/** @import { ChatLine } from "../protocol.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @import { Room } from "../pages/room.js" */

import { byId, make } from "../dom.js";
import { recall, remember } from "../storage.js";

const LINES_KEPT = 500;
const ROOMS_REMEMBERED = 50;
const MUTED_REMEMBERED = 200;

const muted = new Set([recall("localStorage", "muted") ?? []].flat().map(String));

/** @param {string} player */
export function isMuted(player) {
  return muted.has(player);
}

/** @param {string} player */
export function toggleMute(player) {
  if (!muted.delete(player)) muted.add(player);
  remember("localStorage", "muted", [...muted].slice(-MUTED_REMEMBERED));
  for (const row of byId("chat-log").querySelectorAll("p")) row.hidden = isMuted(row.dataset.from ?? "");
}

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
  const rows = lines.map(({ from, name, text, aside }) => {
    const row = make(
      "p",
      { className: aside ? "quiet" : "", hidden: isMuted(from) },
      make("bdi", {}, name),
      aside ? " (watching): " : ": ",
      make("span", { dir: "auto" }, text),
    );
    row.dataset.from = from;
    return row;
  });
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
  if (lines.length) lastRead.set(room, key(lines[lines.length - 1]));
  remember("localStorage", "read", Object.fromEntries([...lastRead].slice(-ROOMS_REMEMBERED)));
  return unread.filter((line) => !isMuted(line.from));
}
