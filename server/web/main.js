// Chooses the page from the address: `r/CODE` joins that room, and anything else starts a game.

/** @import { Ending } from "./pages/session.js" */

import { ROOT, byId, setText, showSection } from "./dom.js";
import { showHome, showHomeError } from "./pages/home.js";
import { setUpPreferences } from "./panels/preferences.js";
import { newSeat, seatFor } from "./net/seats.js";
import { Session } from "./pages/session.js";
import { sentence } from "./text.js";

const UNREACHABLE = "The server does not answer. This page keeps trying.";

setUpPreferences();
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

const [, typedCode] = location.pathname.slice(ROOT.pathname.length).match(/^r\/([^/]*)/) ?? [];
if (typedCode === undefined) offerGames();
else void join(typedCode.replace(/%20|-/g, "").toUpperCase());

function offerGames() {
  let isStarting = false;
  showHome((entry, bot) => {
    if (isStarting) return;
    isStarting = true;
    const waiting = () => showHomeError(UNREACHABLE);
    /** @param {Ending} ending */
    const ended = (ending) => {
      isStarting = false;
      if (byId("home").hidden) explain(ending);
      else showHomeError(sentence(ending.message));
    };
    new Session(newSeat(), entry, { bot, waiting, ended });
  });
}

/** @param {string} room */
async function join(room) {
  const watch = new URLSearchParams(location.search).has("watch");
  const seat = { ...(await seatFor(room, watch)), room };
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
  } else if (code === "replaced") {
    tell("Open somewhere else", "You entered this room in another tab, and the game goes on there.");
  } else {
    tell(code === "removed" ? "You are out of the room" : "That did not work", sentence(message));
  }
  byId("by-code").hidden = code !== "no_such_room";
  byId("retry").hidden = code === "no_such_room" || code === "removed";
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
