// Formats cells, times and titles. What is said about a room comes from the server, in its guide.
/** @import { Line } from "./guide.js" */

/**
 * What a line of the guide says when the server's clock reads `nowMs`.
 * @param {Line} line
 * @param {number} nowMs
 */
export function lineAt({ text, tone, countdown }, nowMs) {
  if (!countdown || countdown.until_ms <= nowMs) return { text, tone };
  const seconds = Math.ceil((countdown.until_ms - nowMs) / 1000);
  return { text: `${countdown.before}${seconds}${countdown.after}`, tone: countdown.tone };
}

/**
 * Formats a title or a label from the server for display.
 * @param {string} text
 */
export function heading(text) {
  return sizes(text)
    .replace(/^coop/, "co-op")
    .replace(/^./, (letter) => letter.toUpperCase());
}

/** @param {string} text */
export function sizes(text) {
  return text.replace(/\b(\d+)x(\d+)\b/, "$1×$2");
}

/** @param {string[]} items */
export function list(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/**
 * Such as `c4`.
 * @param {[number, number]} pos
 */
export function cellName([x, y]) {
  const letter = (/** @type {number} */ index) => String.fromCharCode(97 + index);
  return `${x < 26 ? "" : letter(Math.floor(x / 26) - 1)}${letter(x % 26)}${y + 1}`;
}

/** @param {number} timeMs */
export function duration(timeMs) {
  const tenths = Math.floor(timeMs / 100) % 10;
  return timeMs < 60_000 ? `${Math.floor(timeMs / 1000)}.${tenths}\u00a0s` : `${minutes(timeMs)}.${tenths}`;
}

/** @param {number} timeMs */
export function minutes(timeMs) {
  return `${Math.floor(timeMs / 60_000)}:${String(Math.floor(timeMs / 1000) % 60).padStart(2, "0")}`;
}

/**
 * @param {number} number
 * @param {string} thing
 */
export function count(number, thing) {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}

/**
 * Turns a refusal's clause into a sentence. A leading cell name is not capitalised.
 * @param {string} clause
 */
export function sentence(clause) {
  return `${clause.replace(/^[a-z](?![a-z]?\d)/, (letter) => letter.toUpperCase())}.`;
}

/**
 * A whole percentage. Only what is certain comes out as 0 or 100.
 * @param {number} probability
 */
export function percent(probability) {
  return probability % 1 === 0 ? probability * 100 : Math.min(99, Math.max(1, Math.round(probability * 100)));
}
