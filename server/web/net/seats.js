// Decides which player this tab is. It takes back a closed tab's seat, but never an open tab's. The browser
// has one identity, which owns its records. A second tab in the same room gets another.

import { recall, remember } from "../storage.js";

/** @typedef {{ name: string, token?: string, room?: string, summary?: string, since?: number }} Seat */

/** @typedef {{ name: string, token: string }} Identity */

/** Stands in for a storage that is blocked. @type {Partial<Identity>} */
const unstored = {};
const SEATS_KEPT = 50;
const ROLL_CALL_MS = 300;
const MOODS = [
  "Brave",
  "Calm",
  "Clever",
  "Eager",
  "Gentle",
  "Jolly",
  "Keen",
  "Lucky",
  "Nimble",
  "Quiet",
  "Sly",
];
const ANIMALS = [
  "Badger",
  "Crane",
  "Ferret",
  "Fox",
  "Gecko",
  "Heron",
  "Lynx",
  "Mole",
  "Newt",
  "Otter",
  "Wren",
];

// Tabs ask each other which seats they hold. Web Locks would do, but are unavailable on plain http.
const tabs = new BroadcastChannel("sapper");
/** @type {Seat | undefined} */
let held;
tabs.addEventListener("message", ({ data }) => {
  if (data === "who" && held?.token) tabs.postMessage({ holds: held.token, room: held.room });
});

/** @returns {Seat[]} the latest first */
export function savedSeats() {
  const seats = recall("localStorage", "seats");
  return Array.isArray(seats) ? seats : [];
}

/** @returns {Seat} */
export function newSeat() {
  const [name, token] = [recall("localStorage", "name"), recall("localStorage", "token")];
  // Both are stored before any connection, so that tabs which are opened at once end up as one player.
  if (typeof name !== "string") keepName((unstored.name ??= madeUpName()));
  if (typeof token !== "string") remember("localStorage", "token", (unstored.token ??= newToken()));
  return { name: `${name ?? unstored.name}`, token: `${token ?? unstored.token}` };
}

/** The player that this tab is: the one in its room, if it is in one. */
export function currentSeat() {
  return held ?? newSeat();
}

/** @returns {Identity[]} those that a personal link has replaced */
export function earlierIdentities() {
  const earlier = recall("localStorage", "earlier");
  return Array.isArray(earlier) ? earlier : [];
}

/** Whether this browser is a player yet. The first call of `newSeat` makes it one. */
export function hasIdentity() {
  return typeof recall("localStorage", "token") === "string";
}

/** @param {Identity} identity */
export function switchIdentity({ name, token }) {
  const before = hasIdentity() ? [newSeat()] : [];
  remember(
    "localStorage",
    "earlier",
    [...before, ...earlierIdentities()].filter((other) => other.token !== token),
  );
  becomePlayer({ name, token });
}

/** Starts afresh, as a new player. */
export function forgetIdentity() {
  becomePlayer({ name: madeUpName(), token: newToken() });
}

/** @param {Identity} identity */
function becomePlayer({ name, token }) {
  const before = newSeat();
  remember(
    "localStorage",
    "seats",
    savedSeats().filter((seat) => seat.token !== before.token),
  );
  remember("localStorage", "token", token);
  keepName(name);
  Object.assign(unstored, { name, token });
}

/**
 * @param {string} room
 * @param {boolean} isWatching
 * @param {() => Promise<boolean>} wantsOwnSeat asked where another tab holds this browser's seat
 * @returns {Promise<Seat>}
 */
export async function seatFor(room, isWatching, wantsOwnSeat) {
  const own = recall("sessionStorage", room);
  const earlier = savedSeats().filter((seat) => seat.room === room);
  if (earlier.length === 0) return newSeat();
  // A watcher sends no token: one that holds a seat would take it back, and might show a layer's mines.
  if (isWatching) return { name: newSeat().name };
  const taken = await rollCall(room);
  // Prefer the oldest seat. A later one is probably from this person testing their own invite link.
  earlier.sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  const free = earlier.filter((seat) => !taken.has(seat.token));
  const seat =
    free.find((seat) => seat.token === own) ??
    free[0] ??
    ((await wantsOwnSeat()) ? earlier[0] : { name: madeUpName() });
  return seat.token === newSeat().token ? { ...seat, ...newSeat() } : seat;
}

/** @param {Seat} seat */
export function keep(seat) {
  held = seat;
  seat.since ??= Date.now();
  remember("sessionStorage", seat.room ?? "", seat.token);
  remember("localStorage", "seats", [seat, ...othersThan(seat)].slice(0, SEATS_KEPT));
}

/** @param {string} name */
export function keepName(name) {
  remember("localStorage", "name", name);
}

/**
 * @param {Seat} seat
 * @param {boolean} isGone whether it is lost for good, and not just to another tab
 */
export function release(seat, isGone) {
  held = undefined;
  if (isGone) remember("localStorage", "seats", othersThan(seat));
}

/** @param {Seat} seat */
function othersThan(seat) {
  return savedSeats().filter((other) => other.token !== seat.token || other.room !== seat.room);
}

/**
 * The tokens that other tabs are playing with.
 * @param {string} room
 */
async function rollCall(room) {
  const taken = new Set();
  const note = (/** @type {MessageEvent} */ { data }) => data.room === room && taken.add(data.holds);
  tabs.addEventListener("message", note);
  tabs.postMessage("who");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MS));
  tabs.removeEventListener("message", note);
  return taken;
}

/** A random UUID without its dashes. `crypto.randomUUID` is missing on plain http. */
function newToken() {
  const digits = [...crypto.getRandomValues(new Uint8Array(32))].map((byte) => (byte % 16).toString(16));
  return digits.with(12, "4").with(16, "8").join("");
}

function madeUpName() {
  return [MOODS, ANIMALS].map((words) => words[Math.floor(Math.random() * words.length)]).join(" ");
}
