// The room's chat.

/** @import { ChatLine } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */

import { byId, make } from "../dom.js";

const LINES_KEPT = 100;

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
