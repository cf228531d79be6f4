// Chooses the page from the address: `r/CODE` joins that room, `p/CODE` shows that puzzle, and anything
// else starts a game.

/** @import { Entry } from "./pages/entry.js" */
/** @import { ClientMessage } from "./protocol.js" */
/** @import { Ending } from "./pages/session.js" */

import { ROOT, byId, setText, showSection } from "./dom.js";
import { showHome, showHomeError } from "./pages/home.js";
import { setUpEntry } from "./pages/entry.js";
import { showSheet } from "./pages/sheet.js";
import { setUpPreferences } from "./panels/preferences.js";
import { importIdentity } from "./pages/identity.js";
import { setHelp } from "./panels/help.js";
import { ask } from "./panels/questions.js";
import { newSeat, seatFor } from "./net/seats.js";
import { lookUp } from "./net/lookup.js";
import { showReplay } from "./pages/replay.js";
import { Session } from "./pages/session.js";
import { sentence } from "./text.js";

const SECOND_TAB = "You have this room open in another tab. Continue here, or join as a second player?";
const UNREACHABLE = "The server does not answer. This page keeps trying.";

setUpPreferences();
setHelp();
// The address changes when a game starts, and relative links would then point elsewhere.
for (const link of document.querySelectorAll("a[href], link[rel=icon]")) {
  link.setAttribute("href", /** @type {HTMLAnchorElement} */ (link).href);
}
// A page holds only one session, so going back or forward reloads it.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
byId("retry").onclick = () => location.reload();
byId("by-code").onsubmit = (event) => {
  event.preventDefault();
  const code = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("code");
  const [bare] = `${code}`.split("/r/").at(-1)?.split(/[/?#]/) ?? [];
  location.assign(new URL(`r/${encodeURIComponent(bare.trim())}`, ROOT));
};

let isStarting = false;
const entry = setUpEntry(begin);
const [, route, typedCode] =
  location.pathname.slice(ROOT.pathname.length).match(/^([rp]|replay)\/([^/]*)/) ?? [];
// A chat message may have put punctuation or more words right after the link.
const code = typedCode
  ?.replace(/%20|-/g, "")
  .replace(/[^a-z\d].*/i, "")
  .toUpperCase();
if (entry) begin(entry).catch(explainError);
else if (route === "r") void join(code);
else if (route === "p") showSheet({ type: "puzzle", puzzle: code }, "page").catch(explainError);
else if (route === "replay") showSharedReplay(code.toLowerCase()).catch(explainError);
else importIdentity().then(showHome, explainError);
addEventListener("hashchange", () => location.reload());

/**
 * @param {Entry} entry
 * @returns {Promise<void>} It rejects if the room is refused.
 */
function begin({ request, then, seat = newSeat() }) {
  if (isStarting) return Promise.resolve();
  isStarting = true;
  return new Promise((_, reject) => {
    const waiting = () => (byId("home").hidden ? tell("Joining…", UNREACHABLE) : showHomeError(UNREACHABLE));
    /** @param {Ending} ending */
    const ended = (ending) => {
      isStarting = false;
      if (byId("room").hidden) reject(new Error(ending.message, { cause: ending.code }));
      else explain(ending);
    };
    new Session(seat, /** @type {ClientMessage} */ (request), {
      then: /** @type {ClientMessage} */ (then),
      waiting,
      ended,
    });
  });
}

/** @param {string} key */
async function showSharedReplay(key) {
  const answer = await lookUp({ type: "replay", key });
  showHome();
  if (answer.type === "replay") showReplay(answer.replay);
}

/** @param {Error} error */
function explainError({ message, cause }) {
  explain({ code: /** @type {Ending["code"]} */ (cause), message });
}

/** @param {string} room */ async function join(room) {
  const watch = new URLSearchParams(location.search).has("watch");
  const seat = {
    ...(await seatFor(room, watch, () =>
      ask(SECOND_TAB, "Continue here", { no: "Join as a second player" }),
    )),
    room,
  };
  new Session(
    seat,
    { type: "join", room, watch },
    { waiting: () => tell("Joining…", UNREACHABLE), ended: explain },
  );
}

/** @param {Ending} ending */
function explain({ code, message }) {
  if (code === "no_such_room") {
    tell(
      "No such room",
      "The link may be cut short, or the game may have expired. Ask your friend for a new link, or type the room's code.",
    );
  } else if (code === "no_such_puzzle") {
    tell("No such puzzle", sentence(message));
  } else if (code === "replaced") {
    tell(
      "Open somewhere else",
      "You entered this room in another tab or on another device, and the game goes on there.",
    );
  } else {
    tell(code === "removed" ? "You are out of the room" : "That did not work", sentence(message));
  }
  byId("by-code").hidden = code !== "no_such_room";
  byId("retry").hidden = ["no_such_room", "no_such_puzzle", "no_such_replay"].includes(code);
  setText(byId("retry"), code === "removed" ? "Join again" : "Try again here");
}

/**
 * @param {string} heading
 * @param {string} text
 */
function tell(heading, text) {
  setText(byId("message-title"), heading);
  setText(byId("message-text"), text);
  showSection("message");
}
