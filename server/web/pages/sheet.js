// Draws the guide's sheets, such as a puzzle's page or a list, and takes their offers.

/** @import { Offer, Picture, Plot, Section, Share, Sheet } from "../guide.js" */
/** @import { ClientMessage } from "../protocol.js" */
/** @import { Received } from "../net/link.js" */
/** @typedef {{ show: (request: ClientMessage) => Promise<unknown>, refresh: () => Promise<unknown>, error: HTMLElement }} Frame Where a sheet is shown. */

import { ROOT, byId, copy, make, selectableField, setText, showSection } from "../dom.js";
import { lookUp } from "../net/lookup.js";
import { primerCard } from "../panels/help.js";
import { linkTo } from "../panels/invite.js";
import { ask } from "../panels/questions.js";
import { cellName, heading, sentence, sizes } from "../text.js";
import { enter } from "./entry.js";
import { showReplay } from "./replay.js";

/**
 * Shows the answer to `request` in a dialog, or as the whole page.
 * @param {ClientMessage} request
 * @param {"sheet" | "page"} place
 * @param {Sheet} [answer] if it has come already
 */
export async function showSheet(request, place = "sheet", answer) {
  const sheet = answer ?? sheetOf(await lookUp(request));
  /** @type {Frame} */
  const frame = {
    show: (next) => showSheet(next, place),
    refresh: () => showSheet(request, place),
    error: byId(`${place}-error`),
  };
  setText(byId(`${place}-title`), sheet.title);
  setText(frame.error, "");
  byId(`${place}-body`).replaceChildren(...drawSheet(sheet, frame));
  if (place === "page") showSection("page");
  else if (!byId("sheet").hasAttribute("open")) /** @type {HTMLDialogElement} */ (byId("sheet")).showModal();
}

/** @param {Received} answer */
export function sheetOf({ guide }) {
  if (!guide) throw new Error("the server is being upgraded; try again in a moment");
  return /** @type {Sheet} */ (guide);
}

/**
 * @param {Sheet} sheet
 * @param {Frame} frame
 */
function drawSheet({ lines, primer, picture, plots = [], share, offers, sections }, frame) {
  const paragraphs = lines.map(({ text, tone }) => make("p", { className: tone, dir: "auto" }, sizes(text)));
  const figure = picture ? [drawPicture(picture)] : [];
  // The picture is the reward of someone who has a result to share. Its author needs the link first.
  const isReward = Boolean(share?.text);
  return [
    ...paragraphs.slice(0, 1),
    ...(isReward ? figure : []),
    ...paragraphs.slice(1),
    ...primerCard(primer),
    ...(share ? [drawShare(share)] : []),
    make(
      "div",
      { className: "row" },
      ...offers.map((offer) => offerButton(offer, offer.is_primary ? "primary" : "", frame)),
    ),
    ...(isReward ? [] : figure),
    ...plots.map(drawPlot),
    ...sections.map((section) => drawSection(section, frame)),
  ];
}

/** @param {Share} share */
export function shareLine({ text, path }) {
  return `${text} ${linkTo(path)}`.trim();
}

/** @param {Share} share */
function drawShare(share) {
  const field = selectableField("input", shareLine(share), "To paste to your friends");
  const onclick = async () => setText(button, (await copy(field.value)) ? "Copied" : "Select it, and copy");
  const button = make("button", { className: share.text ? "" : "primary", onclick }, heading(share.label));
  return make("div", { className: "row share" }, field, button);
}

/** @param {Plot} plot */
function drawPlot({ caption, bars }) {
  const columns = bars.map((percent) => {
    const bar = make("span", {});
    bar.style.height = `${percent}%`;
    return bar;
  });
  return make(
    "figure",
    {},
    make("div", { className: "plot", role: "img", ariaLabel: caption }, ...columns),
    make("figcaption", { className: "quiet" }, caption),
  );
}

/** @param {Picture} picture */
function drawPicture({ rows, deaths, caption }) {
  const hits = new Map(deaths.map(([pos, count]) => [`${pos}`, count]));
  const cells = rows.flatMap((row, y) =>
    [...row].map((shown, x) => {
      const count = hits.get(`${x},${y}`);
      return make(
        "span",
        { className: count ? "death" : ({ "*": "ink", "+": "filler" }[shown] ?? "") },
        `${count ?? ""}`,
      );
    }),
  );
  const ariaLabel = [caption, ...deaths.map(([pos, count]) => `${cellName(pos)}: ${count}`)].join(". ");
  const figure = make(
    "figure",
    { className: "mini" },
    make("div", { className: "picture", role: "img", ariaLabel }, ...cells),
    make("figcaption", { className: "quiet" }, caption),
  );
  figure.style.setProperty("--columns", `${rows[0].length}`);
  figure.style.setProperty("--rows", `${rows.length}`);
  return figure;
}

/**
 * A row that opens something is a link by its first cell. Its other offers are buttons at its end.
 * @param {Section} section
 * @param {Frame} frame
 */
export function drawSection(
  { heading: caption, columns, rows },
  frame = { show: showSheet, refresh: async () => {}, error: byId("notice") },
) {
  const isLink = (/** @type {Offer} */ { kind }) => kind === "open" || kind === "begin";
  const hasButtons = rows.some(({ offers }) => !offers.every(isLink));
  const body = rows.map(({ cells, offers }) => {
    const link = offers.find(isLink);
    const buttons = offers
      .filter((offer) => offer !== link)
      .map((offer) => offerButton(offer, "plain link", frame));
    const [first, ...rest] = cells.map((text) => make("bdi", {}, sizes(text)));
    const content = [link ? rowLink(link, first, frame) : first, ...rest];
    return make(
      "tr",
      {},
      ...content.map((cell) => make("td", {}, cell)),
      hasButtons ? make("td", {}, ...buttons) : "",
    );
  });
  const head = columns.map((name) => make("th", { scope: "col" }, name));
  if (hasButtons) head.push(make("th", { scope: "col" }, make("span", { className: "unseen" }, "Actions")));
  return make(
    "table",
    {},
    caption ? make("caption", {}, caption) : "",
    make("thead", {}, make("tr", {}, ...head)),
    make("tbody", {}, ...body),
  );
}

/**
 * @param {Offer} offer
 * @param {Node} label
 * @param {Frame} frame
 */
function rowLink(offer, label, frame) {
  const request = /** @type {ClientMessage} */ (offer.request);
  const path =
    request.type === "puzzle" ? `p/${request.puzzle}` : request.type === "join" ? `r/${request.room}` : "";
  return path
    ? make("a", { href: new URL(path, ROOT).href }, label)
    : make("button", { className: "plain link", onclick: () => take(offer, frame) }, label);
}

/**
 * @param {Offer} offer
 * @param {string} className
 * @param {Frame} frame
 */
function offerButton(offer, className, frame) {
  return make("button", { className, onclick: () => take(offer, frame) }, heading(offer.label));
}

/**
 * @param {Offer} offer
 * @param {Frame} frame
 */
async function take(offer, frame) {
  const { kind, confirm } = offer;
  const request = /** @type {ClientMessage} */ (offer.request);
  if (confirm && !(await ask(confirm.text, heading(confirm.yes)))) return;
  try {
    if (kind === "refresh") return await frame.refresh();
    if (["create", "join", "quick_match"].includes(request.type)) return await enter(offer);
    if (kind === "open") return await frame.show(request);
    const answer = await lookUp(request);
    if (answer.type === "replay") showReplay(answer.replay);
    else
      await (answer.type === "puzzles"
        ? frame.show({ type: "puzzles", list: answer.list })
        : frame.refresh());
  } catch (error) {
    setText(frame.error, sentence(/** @type {Error} */ (error).message));
    frame.error.scrollIntoView({ block: "nearest" });
  }
}
