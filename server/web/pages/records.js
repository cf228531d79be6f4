// The records dialog: the player's own results, today's daily ranking, and the server's fastest times.

/** @import { Ranking, Records } from "../protocol.js" */

import { byId, make, setText } from "../dom.js";
import { lookUp } from "../net/lookup.js";
import { showReplay } from "./replay.js";
import { duration, heading, sentence } from "../text.js";

export async function showRecords() {
  const own = await lookUp({ type: "records" });
  const [daily, board] = await Promise.all([lookUp({ type: "daily" }), lookUp({ type: "leaderboard" })]);
  const parts = [
    ...(own.type === "records" ? ownRecords(own) : []),
    ...(daily.type === "daily" ? ranking(daily.ranking, `Daily board of ${daily.ranking.title}`, false) : []),
    ...(board.type === "leaderboard" ? board.rankings : []).flatMap((it) =>
      ranking(it, `Fastest: ${it.title}`, true),
    ),
  ];
  setText(byId("sheet-error"), "");
  byId("sheet-body").replaceChildren(
    ...(parts.length ? parts : [make("p", {}, "No round has been finished yet.")]),
  );
  /** @type {HTMLDialogElement} */ (byId("sheet")).showModal();
}

/** @param {Records} records */
function ownRecords({ tallies, rivals, recent }) {
  const rates = tallies.map(
    ({ category, played, won, streak, best_streak: longest, best_ms: best, best_key: key }) => [
      category,
      `${won} of ${played} (${Math.round((100 * won) / played)}%)`,
      `${streak} (best ${longest})`,
      key ? replayButton(duration(best ?? 0), key) : "–",
    ],
  );
  const scores = rivals.map(({ name, won, lost, drawn }) => [name, `${won}`, `${lost}`, `${drawn}`]);
  const rounds = recent.map(({ title, ended_ms: ended, players, key }) => [
    new Date(ended).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" }),
    `${heading(title)}: ${players.map(({ name, feat }) => `${name} ${feat}`).join("; ")}`,
    replayButton("Replay", key),
  ]);
  return [
    ...table("Your results", ["Game", "Won", "Streak", "Best"], rates),
    ...table("Head to head", ["Against", "Won", "Lost", "Drawn"], scores),
    ...table("Your last rounds", ["When", "What", "Watch"], rounds),
  ];
}

/**
 * @param {Ranking} ranked
 * @param {string} caption
 * @param {boolean} hasReplays
 */
export function ranking({ places }, caption, hasReplays) {
  const rows = places.map(({ name, feat, key }, index) => [
    `${index + 1}`,
    name,
    hasReplays ? replayButton(feat, key) : feat,
  ]);
  return table(caption, ["Rank", "Player", "Result"], rows);
}

/**
 * @param {string} caption
 * @param {string[]} headings
 * @param {(string | Node)[][]} rows
 * @returns {HTMLElement[]} none without rows
 */
function table(caption, headings, rows) {
  const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
  const body = rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
  return rows.length
    ? [make("table", {}, make("caption", {}, caption), make("thead", {}, head), make("tbody", {}, ...body))]
    : [];
}

/**
 * @param {string} label
 * @param {string} key
 */
function replayButton(label, key) {
  const onclick = () =>
    lookUp({ type: "replay", key })
      .then((reply) => reply.type === "replay" && showReplay(reply.replay))
      .catch((error) => setText(byId("sheet-error"), sentence(error.message)));
  return make("button", { className: "plain link", onclick }, label);
}
