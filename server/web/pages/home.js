// The page that starts a game, and lists those that are under way.

/** @import { Received } from "../net/link.js" */
/** @import { Choice } from "./options.js" */
/** @import { Level, Listing, Strength } from "../protocol.js" */

import { ROOT, byId, make, setChildren, setText, showSection } from "../dom.js";
import { isReachable } from "../net/link.js";
import { lookUp } from "../net/lookup.js";
import { USUAL_SERIES, askForGame, usualSettings } from "./options.js";
import { setUpIdentity } from "./identity.js";
import { enter } from "./entry.js";
import { drawSection, sheetOf, showSheet } from "./sheet.js";
import { openReplayFile } from "./replay-file.js";
import { showReplay } from "./replay.js";
import { newSeat, savedSeats } from "../net/seats.js";
import { PHRASES } from "../phrases.js";
import { heading, list, sentence } from "../text.js";

const GAMES_LISTED = 5;
const PUZZLES_LISTED = 4;
const REFRESH_MS = 10_000;

export function showHome() {
  showSection("home");

  for (const button of byId("home").querySelectorAll("button")) {
    const { mode, bot, level } = /** @type {{ mode?: Choice, bot?: Strength, level?: Level }} */ (
      button.dataset
    );
    if (!mode) continue;
    const game = { ...usualSettings(mode), ...(mode === "race" && USUAL_SERIES), level, hints: bot && true };
    button.onclick = () =>
      enter({ request: { type: "create", game }, then: bot && { type: "add_bot", strength: bot } }).catch(
        showError,
      );
  }
  byId("daily").onclick = () => playDaily().catch(showError);
  byId("custom").onclick = () =>
    askForGame((game, isPublic) => enter({ request: { type: "create", game, public: isPublic } }));
  byId("home").addEventListener("click", () => showHomeError(""), { capture: true });
  byId("quick").onclick = () => enter({ request: { type: "quick_match" } }).catch(showError);
  for (const list of /** @type {const} */ (["newest", "popular", "mine"]))
    byId(`puzzles-${list}`).onclick = () => showSheet({ type: "puzzles", list }).catch(showError);
  byId("records").onclick = () => showSheet({ type: "records" }).catch(showError);
  const file = /** @type {HTMLInputElement} */ (byId("replay-file"));
  byId("open-replay").onclick = () => file.click();
  file.onchange = async () => {
    if (file.files?.length)
      await openReplayFile(file.files[0])
        .then((replay) => showReplay(replay, false))
        .catch(showError);
    file.value = "";
  };

  setUpIdentity(showError);
  byId("more-games").onclick = () => showSheet({ type: "my_games" }).catch(showError);
  void refresh();
  drawPuzzles().catch(() => {});
  setInterval(refresh, REFRESH_MS);
  document.addEventListener("visibilitychange", refresh);
}

/** Goes back to an attempt that is running, or else begins one. */
async function playDaily() {
  const { offers } = sheetOf(await lookUp({ type: "daily" }));
  await enter(
    offers.find(({ kind }) => kind === "begin") ?? {
      request: { type: "create", game: usualSettings("daily") },
    },
  );
}

/** @param {string} text */
export function showHomeError(text) {
  setText(byId("home-error"), text);
  if (text) byId("home-error").scrollIntoView({ block: "nearest" });
}

/** @param {Error} error */
function showError(error) {
  showHomeError(sentence(error.message));
}

/** Reloads the lists. On failure they are left as they are, and starting a game reports the problem. */
async function refresh() {
  if (document.hidden || byId("home").hidden || !(await isReachable())) return;
  const games = await lookUp({ type: "my_games" }).catch(() => undefined);
  if (games?.type !== "my_games") return;
  drawGames(games);
  const rooms = await lookUp({ type: "rooms" }).catch(() => undefined);
  if (rooms?.type !== "rooms") return;
  const rows = rooms.rooms.map((room) => row(room, room.free_seat ? "A seat is free." : "You would watch."));
  setChildren(byId("rooms"), rows.length ? rows : [make("li", { className: "quiet" }, PHRASES.noRooms)]);
}

async function drawPuzzles() {
  const frame = { show: showSheet, refresh: drawPuzzles, error: byId("home-error") };
  const { sections } = sheetOf(await lookUp({ type: "puzzles", list: "newest" }));
  setChildren(
    byId("puzzles"),
    sections.map((section) =>
      drawSection({ ...section, rows: section.rows.slice(0, PUZZLES_LISTED) }, frame),
    ),
  );
  const own = await lookUp({ type: "puzzles", list: "mine" });
  const news = own.type === "puzzles" ? own.puzzles.reduce((sum, puzzle) => sum + (puzzle.news ?? 0), 0) : 0;
  setText(byId("puzzles-news"), news ? `${news} new` : "");
}

/** @param {Extract<Received, { type: "my_games" }>} answer */
function drawGames(answer) {
  const frame = { show: showSheet, refresh, error: byId("home-error") };
  const own = sheetOf(answer).sections.map((section) =>
    drawSection({ ...section, rows: section.rows.slice(0, GAMES_LISTED) }, frame),
  );
  // The server knows only the seats of this browser's own identity, not those of a second tab.
  const others = savedSeats().flatMap(({ room, summary, token }) =>
    room && summary && token !== newSeat().token && !answer.games.some((game) => game.room === room)
      ? [row({ room, title: summary, players: [] }, "")]
      : [],
  );
  setChildren(byId("recent-list"), [...own, make("ul", {}, ...others.slice(0, GAMES_LISTED))]);
  byId("recent").hidden = own.length + others.length === 0;
  byId("more-games").hidden = answer.games.length <= GAMES_LISTED;
}

/**
 * @param {Pick<Listing, "room" | "title" | "players">} listing
 * @param {string} news
 */ function row({ room, title, players }, news) {
  return make(
    "li",
    {},
    make("a", { href: new URL(`r/${room}`, ROOT).href }, `${heading(title)} · ${room}`),

    make("p", { className: "quiet" }, players.length ? `${list(players)}. ${news}` : news),
  );
}
