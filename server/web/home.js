// The page that starts a game.

/** @import { GameSettings, Level, Strength } from "./protocol.js" */

import { ROOT, byId, make, showSection } from "./dom.js";
import { savedSeats } from "./seats.js";

const GAMES_LISTED = 6;

/** @param {(game: GameSettings, bot?: Strength) => void} start */
export function showHome(start) {
  showSection("home");
  byId("host").onclick = () => start(settings("duel"));
  byId("custom").onclick = () => start(settings("solo"));
  byId("options").onsubmit = (event) => event.preventDefault();
  for (const button of byId("home").querySelectorAll("button")) {
    const { bot, level } = /** @type {{ bot?: Strength, level?: Level }} */ (button.dataset);
    if (bot) button.onclick = () => start({ ...settings("duel"), hints: true }, bot);
    if (level)
      button.onclick = () =>
        start({ ...settings("solo"), level, width: undefined, height: undefined, mines: undefined });
  }

  const rooms = new Map(savedSeats().flatMap(({ room, summary }) => (summary ? [[room, summary]] : [])));
  const links = [...rooms]
    .slice(0, GAMES_LISTED)
    .map(([room, summary]) => make("a", { href: new URL(`r/${room}`, ROOT).href }, `${summary} · ${room}`));
  byId("recent-list").replaceChildren(...links.map((link) => make("li", {}, link)));
  byId("recent").hidden = links.length === 0;
}

/**
 * What is left out takes the server's default, and the server names what is impossible.
 * @param {"solo" | "duel"} mode
 * @returns {GameSettings}
 */
function settings(mode) {
  const form = new FormData(/** @type {HTMLFormElement} */ (byId("options")));
  const number = (/** @type {string} */ name, unit = 1) =>
    form.get(name) ? Number(form.get(name)) * unit : undefined;
  return {
    kind: "minesweeper",
    mode,
    width: number("width"),
    height: number("height"),
    mines: number("mines"),
    time_limit_ms: number("seconds", 1000),
    no_guess: mode === "solo" && form.has("no_guess"),
    hints: mode === "solo" || form.has("hints"),
    win_by_flags: form.has("win_by_flags"),
    fair: !form.has("any_layout") && !form.has("classic"),
    cascade: !form.has("classic"),
  };
}
