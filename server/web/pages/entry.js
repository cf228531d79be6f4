// Enters a room. A page holds one room at most, so going from one to another loads it anew.

/** @import { Seat } from "../net/seats.js" */
/** @typedef {{ request?: unknown, then?: unknown, seat?: Seat }} Entry A request that enters a room, and what to send once it has. */

import { ROOT, byId } from "../dom.js";
import { currentSeat } from "../net/seats.js";

/** @type {(entry: Entry) => Promise<void>} */
let begin;

/**
 * @param {typeof begin} beginSession rejects if the room is refused
 * @returns {Entry | undefined} the entry that the page was loaded for
 */
export function setUpEntry(beginSession) {
  begin = beginSession;
  const entry = history.state?.entry;
  if (entry) history.replaceState(null, "");
  return entry;
}

/** @param {Entry} entry */
export async function enter({ request, then }) {
  if (byId("room").hidden) return begin({ request, then });
  const { name, token } = currentSeat();
  history.pushState({ entry: { request, then, seat: { name, token } } }, "", ROOT);
  location.reload();
}
