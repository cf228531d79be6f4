// The line under the board, for refusals and passing news.

import { byId, setText } from "../dom.js";

const NOTICE_MS = 6000;

let timer = 0;

/**
 * @param {string} text
 * @param {"" | "bad"} mood
 * @param {boolean} stays whether it waits for the player's next move
 */
export function showNotice(text, mood = "", stays = false) {
  setText(byId("notice"), text);
  byId("notice").className = text && mood;
  fit();
  clearTimeout(timer);
  if (text && !stays) timer = setTimeout(() => showNotice(""), NOTICE_MS);
}

/** A refusal is shown nowhere else, so it gets the height that it needs. The table grows by as much. */
function fit() {
  const [notice, { style }] = [byId("notice"), byId("room")];
  style.removeProperty("--notice-overflow");
  if (notice.classList.contains("bad"))
    style.setProperty("--notice-overflow", `${notice.scrollHeight - notice.clientHeight}px`);
}

addEventListener("resize", fit);
