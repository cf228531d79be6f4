// The words that the server has put into the page, so that it says the same as the terminal client.
/** @import { Line } from "./guide.js" */
import { byId } from "./dom.js";

/**
 * @type {Record<"reconnecting" | "serverStopped" | "notSent" | "seatLost" | "about3bv" | "riskElsewhere" | "replayCut", string> & {
 *   seal: Record<"neverMoved" | "unwitnessed" | "broken", Line>,
 *   verbs: Record<string, string | undefined>,
 *   judgements: Record<string, string | undefined>,
 * }}
 */
export const PHRASES = JSON.parse(byId("phrases").textContent ?? "");
