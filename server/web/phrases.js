// Phrases that the server embeds in the page, so that its wording matches the terminal client's.
/** @import { Line } from "./guide.js" */
import { byId } from "./dom.js";

/**
 * @type {Record<"reconnecting" | "serverStopped" | "notSent" | "seatLost" | "personalLink" | "eraseQuestion" | "erased" | "spoilers" | "about3bv" | "riskElsewhere" | "replayCut" | "timePasses" | "roundEnds" | "nameQuestion" | "noRooms" | "pasteRefused", string> & {
 *   bombReach: number,
 *   seal: Record<"neverMoved" | "unwitnessed" | "broken", Line>,
 *   blankDraft: import("./protocol.js").GameSettings,
 *   lesson: import("./protocol.js").GameSettings,
 *   rules: string[],
 *   verbs: Record<string, string | undefined>,
 *   judgements: Record<string, string | undefined>,
 * }}
 */
export const PHRASES = JSON.parse(byId("phrases").textContent ?? "");
