// Says in the tab's title and icon, and if wanted in a system notification, that it is the player's move.

/** @import { Guide } from "../guide.js" */

import { ROOT, byId } from "../dom.js";
import { recall, remember } from "../storage.js";
import { heading } from "../text.js";

/** Browsers offer notifications on https only. */
const CAN_NOTIFY = isSecureContext && "Notification" in window;

const isWanted = () =>
  CAN_NOTIFY && Notification.permission === "granted" && recall("localStorage", "notify") === true;

/**
 * @param {Guide} guide
 * @param {boolean} wasWaiting whether it was not the player's move before
 */
export function showAttention({ is_my_move: isMyMove, title, headline, round }, wasWaiting) {
  document.title = `${isMyMove ? "● Your move · " : ""}${heading(title)} · Sapper`;
  const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]"));
  const href = new URL(`assets/${isMyMove ? "styles/your-move" : "icon"}.svg`, ROOT).href;
  if (icon.href !== href) icon.href = href;

  const button = byId("notify");
  button.hidden = !CAN_NOTIFY || !round;
  button.ariaPressed = `${isWanted()}`;
  button.onclick = async () => {
    remember("localStorage", "notify", !isWanted() && (await Notification.requestPermission()) === "granted");
    button.ariaPressed = `${isWanted()}`;
  };
  if (isMyMove && wasWaiting && isWanted() && !document.hasFocus()) notify(headline.text);
}

/** @param {string} body */
function notify(body) {
  try {
    new Notification("Your move in Sapper", { body, tag: location.pathname }).onclick = () => focus();
  } catch {
    // Chrome on Android lets only a service worker notify. The title and the icon still show.
  }
}
