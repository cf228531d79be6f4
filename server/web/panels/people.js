// Who is in the room, how they are doing, and what can be done about seats and the game.

/** @import { Member, Strength } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Seen } from "../net/room-view.js" */

import { ask, byId, make, setChildren, setText } from "../dom.js";
import { askForGame } from "../pages/options.js";
import { count } from "../text.js";

/** During the round, and after it. */
const PARTS = new Map([
  ["layer", ["lays", "laid"]],
  ["sweeper", ["sweeps", "swept"]],
  ["player", ["plays", "played"]],
]);
const PEOPLE_LISTED = 20;

/** @type {Strength[]} */
const STRENGTHS = ["easy", "medium", "hard"];

/** @param {Room} room */
export function drawPeople(room) {
  const { me, state, hasFreeSeat } = room.seen;
  const lead = (/** @type {string} */ player) => (state.mode === "race" && state.progress?.[player]) || 0;
  const place = (/** @type {[string, Member]} */ [player, { seat }]) => seat ?? (player === me ? 98 : 99);
  // A watcher could coach by changing their name.
  const isPlaying = state.phase === "playing" && state.role !== "watcher";
  const members = Object.entries(state.members).sort(
    (a, b) => lead(b[0]) - lead(a[0]) || place(a) - place(b),
  );
  const listed = members.filter(([, { role }]) => !isPlaying || role !== "watcher").slice(0, PEOPLE_LISTED);
  const rows = listed.map(([player, member]) => row(room, player, member));
  const others = members.length - listed.length;
  if (others) rows.push(make("li", {}, `and ${count(others, isPlaying ? "watcher" : "other")}`));
  const isAside = state.phase === "playing" && state.role === "watcher";
  setText(byId("chat-title"), isAside ? "Chat (players hear you after the round)" : "Chat");
  setChildren(byId("people"), rows);

  const rename = async () => {
    const name = await ask("What should others call you?", "Save", room.seen.state.members[me].name);
    if (name) room.rename(name);
  };
  const leave = async () => {
    const { phase, role, mode } = room.seen.state;
    const cost = phase === "playing" && mode !== "coop" ? " You lose this round." : "";
    if (await ask(role === "watcher" ? "Stop watching?" : `Give up your seat?${cost}`, "Leave")) room.leave();
  };
  const addBot = (/** @type {Strength} */ strength) => {
    const add = button(strength, () => room.request({ type: "add_bot", strength }));
    return Object.assign(add, { ariaLabel: `Add ${strength} bot` });
  };
  const changeGame = async () => {
    const game = await askForGame(room.seen);
    if (game) room.request({ type: "configure", game });
  };
  const isHost = state.host === me;
  const isBetweenRounds = state.phase !== "playing" || !state.clock;
  setChildren(
    byId("bots"),
    hasFreeSeat && isHost ? [make("span", {}, "Add a bot:"), ...STRENGTHS.map(addBot)] : [],
  );
  const hosting = [
    ...(isBetweenRounds ? [button("Change game", changeGame)] : []),
    button(state.public ? "Make private" : "Make public", () =>
      room.request({ type: "set_public", public: !state.public }),
    ),
  ];
  setChildren(byId("seat-actions"), [
    ...(isHost ? hosting : []),
    button("Change name", rename),
    button("Leave", leave),
  ]);
}

/**
 * @param {Room} room
 * @param {string} player
 * @param {Member} member
 */
function row(room, player, member) {
  const { me, state, field } = room.seen;
  const { name, role, online, seat } = member;
  const part = `${player === me ? " (you)" : ""} ${status(room.seen, player, member)}${player === state.host ? ", hosts" : ""}${online ? "" : ", offline"}`;
  const who = make(
    "span",
    { className: "who" },
    make("bdi", {}, name),
    make("span", { className: "quiet" }, part),
  );
  const look = [online ? "" : "offline", seat === undefined ? "" : "seated"].join(" ");
  const item = make("li", { id: `member-${player}`, className: look }, who);
  item.style.setProperty("--seat", `${seat ?? 0}`);

  const opened = state.progress?.[player];
  if (opened !== undefined) {
    const max = field.length - state.mines;
    const percent = `${Math.floor((100 * opened) / max)}%`;
    who.append(
      make(
        "span",
        { className: "bar" },
        make("progress", { max, value: opened, ariaLabel: `Opened by ${name}` }),
        percent,
      ),
    );
  }
  const isRemovable = role === "watcher" || state.phase !== "playing" || state.mode === "coop";
  if (state.host === me && player !== me && isRemovable) {
    const remove = async () =>
      (await ask(`Remove ${name}?`, "Remove")) && room.request({ type: "remove", player });
    item.append(button("Remove", remove));
  }
  const score = state.scores?.[player];
  if (score !== undefined)
    item.append(
      make("span", { className: "score" }, make("span", { className: "unseen" }, "Points: "), `${score}`),
    );
  return item;
}

/**
 * @param {Seen} seen
 * @param {string} player
 * @param {Member} member
 */
function status(seen, player, { role, ready }) {
  const { state } = seen;
  if (role === "player" && state.phase === "laying") return ready ? "has sealed" : "places ships";
  if (role === "player" && state.phase !== "waiting" && seen.letter(player))
    return `is ${seen.letter(player)}${state.bombs?.includes(player) ? ", has a bomb" : ""}`;
  if (role !== "watcher" && state.phase === "waiting" && state.mode !== "duel")
    return ready ? "is ready" : "is not ready";
  if (player === seen.me && state.out) return "is out";
  return PARTS.get(role)?.[state.phase === "over" ? 1 : 0] ?? "watches";
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function button(label, onclick) {
  return make("button", { className: "plain", onclick }, label);
}
