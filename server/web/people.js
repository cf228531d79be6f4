// Who is in the room, their score, and what can be done about seats.

/** @import { Member, Strength } from "./protocol.js" */
/** @import { Room } from "./room.js" */

import { ask, byId, make, setChildren } from "./dom.js";

const PARTS = new Map([
  ["layer", "lays"],
  ["sweeper", "sweeps"],
]);
const PEOPLE_LISTED = 20;

/** @type {Strength[]} */
const STRENGTHS = ["easy", "medium", "hard"];

/** @param {Room} room */
export function drawPeople(room) {
  const { me, state, hasFreeSeat } = room.seen;
  const rank = (/** @type {[string, Member]} */ [player, { role }]) =>
    ({ layer: 0, sweeper: 1, watcher: player === me ? 2 : 3, unknown: 3 })[role];
  const members = Object.entries(state.members).sort((a, b) => rank(a) - rank(b));
  const rows = members.slice(0, PEOPLE_LISTED).map(([player, member]) => row(room, player, member));
  if (members.length > PEOPLE_LISTED) rows.push(make("li", {}, `and ${members.length - PEOPLE_LISTED} more`));
  setChildren(byId("people"), rows);

  const rename = async () => {
    const name = await ask("What should others call you?", "Save", room.seen.state.members[me].name);
    if (name) room.rename(name);
  };
  const leave = async () =>
    (await ask("Give up your place? A round in play is lost.", "Leave")) && room.leave();
  const addBot = (/** @type {Strength} */ strength) => {
    const add = button(strength, () => room.request({ type: "add_bot", strength }));
    return Object.assign(add, { ariaLabel: `Add ${strength} bot` });
  };
  const offersBots = hasFreeSeat && state.host === me;
  setChildren(byId("bots"), offersBots ? [make("span", {}, "Add a bot:"), ...STRENGTHS.map(addBot)] : []);
  setChildren(byId("seat-actions"), [button("Change name", rename), button("Leave", leave)]);
}

/**
 * @param {Room} room
 * @param {string} player
 * @param {Member} member
 */
function row(room, player, { name, role, online }) {
  const { me, state } = room.seen;
  const part = `${player === me ? " (you)" : ""} ${PARTS.get(role) ?? "watches"}${online ? "" : ", offline"}`;
  const who = make(
    "span",
    { className: "who" },
    make("bdi", {}, name),
    make("span", { className: "quiet" }, part),
  );
  const item = make("li", { id: `member-${player}`, className: online ? "" : "offline" }, who);
  if (state.host === me && player !== me && (role === "watcher" || state.phase !== "playing")) {
    item.append(
      button(
        "Remove",
        async () => (await ask(`Remove ${name}?`, "Remove")) && room.request({ type: "remove", player }),
      ),
    );
  }
  const score = state.scores?.[player];
  if (score !== undefined)
    item.append(
      make("span", { className: "score" }, make("span", { className: "unseen" }, "Points: "), `${score}`),
    );
  return item;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function button(label, onclick) {
  return make("button", { className: "plain", onclick }, label);
}
