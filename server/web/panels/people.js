// Draws the guide's roster, and its offers about the room.
/** @import { Offer, RosterEntry } from "../guide.js" */
/** @import { ClientMessage } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
import { askForName } from "./questions.js";
import { byId, make, setChildren, setText } from "../dom.js";
import { currentSeat } from "../net/seats.js";
import { heading } from "../text.js";
import { isMuted, toggleMute } from "./chat.js";
import { take } from "./actions.js";

/** @param {Room} room */
export function drawPeople(room) {
  const { me, state, guide, minesweeper } = room.view;
  const lead = (/** @type {RosterEntry} */ { player, score }) =>
    minesweeper?.mode !== "race"
      ? 0
      : state.phase === "playing"
        ? (minesweeper.progress?.[player] ?? -1)
        : (score ?? -1);
  const roster = guide.roster.toSorted((a, b) => lead(b) - lead(a));
  const rows = roster.map((entry) => row(room, entry));
  if (guide.watching) rows.push(make("li", { className: "quiet" }, guide.watching));
  setChildren(byId("people"), rows);
  byId("viewport").hidden = guide.shows_scoreboard;
  byId("scoreboard").hidden = !guide.shows_scoreboard;
  const racers = roster.filter(({ seat, score }) => guide.shows_scoreboard && (seat ?? score) !== undefined);
  setChildren(
    byId("scoreboard"),
    racers.map((entry) => row(room, { ...entry, remove: undefined, can_mute: false })),
  );
  setText(byId("chat-title"), guide.chat_notice ? `Chat (${guide.chat_notice})` : "Chat");

  const bots = guide.room_offers.find((offer) => offer.kind === "add_bot");
  const strengths = (bots?.choices ?? []).map(({ label, request }) => {
    const add = button(label, () => room.request(/** @type {ClientMessage} */ (request)));
    return Object.assign(add, { ariaLabel: `Add ${label} bot` });
  });
  setChildren(byId("bots"), bots ? [make("span", {}, `${heading(bots.label)}:`), ...strengths] : []);

  const rename = async () => {
    const name = await askForName(
      "What should others call you?",
      state.members[me]?.name ?? currentSeat().name,
    );
    if (name) room.rename(name);
  };
  const offers = guide.room_offers.filter((offer) => offer !== bots).map((offer) => offerButton(room, offer));
  setChildren(byId("seat-actions"), [button("Change name", rename), ...offers]);
}

/**
 * @param {Room} room
 * @param {RosterEntry} entry
 */
function row(room, { player, name, status, seat, score, remove, can_mute: canMute }) {
  const { state, field, minesweeper } = room.view;
  // All watchers share one guide, so it cannot say which of them is reading it.
  const you = player === room.view.me && seat === undefined && !status.startsWith("(you)") ? " (you)" : "";
  const who = make(
    "span",
    { className: "who" },
    make("bdi", {}, name),
    make("span", { className: "quiet" }, `${you} ${status}`),
  );
  const look = [state.members[player]?.online ? "" : "offline", seat === undefined ? "" : "seated"].join(" ");
  const item = make("li", { className: look }, who);
  item.style.setProperty("--seat", `${seat ?? 0}`);
  const opened = minesweeper?.progress?.[player];
  if (minesweeper && opened !== undefined) {
    const max = field.length - minesweeper.mines;
    const bar = make("progress", { max, value: opened, ariaLabel: `Opened by ${name}` });
    who.append(make("span", { className: "bar" }, bar, `${Math.floor((100 * opened) / max)}%`));
  }
  const mute = () => {
    toggleMute(player);
    drawPeople(room);
  };
  if (canMute && player !== room.view.me)
    item.append(
      Object.assign(button(isMuted(player) ? "Unmute" : "Mute", mute), { title: `Chat of ${name}` }),
    );
  if (remove) item.append(offerButton(room, remove));

  if (score !== undefined)
    item.append(
      make("span", { className: "score" }, make("span", { className: "unseen" }, "Points: "), `${score}`),
    );
  return item;
}

/**
 * @param {Room} room
 * @param {Offer} offer
 */
function offerButton(room, offer) {
  return button(heading(offer.label), () => take(room, offer));
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function button(label, onclick) {
  return make("button", { className: "plain", onclick }, label);
}
