// The card beside the board: the guide's notes, the odds, a ranking and the check of the seal.
/** @import { Note } from "../guide.js" */
/** @import { Room } from "../pages/room.js" */
import { byId, make, setChildren } from "../dom.js";
import { isInterior } from "../games/minesweeper-tiles.js";
import { drawSection } from "../pages/sheet.js";
import { PHRASES } from "../phrases.js";
import { lineAt, percent } from "../text.js";

const PLACES_SHOWN = 10;
const METER_LEVELS = 5;

let showsStats = false;

/** @param {Room} room */
export function drawNotes({ view, showsOdds, sheet, witness }) {
  const elsewhere = showsOdds && view.odds?.find((risk, cell) => risk !== null && isInterior(cell, view));
  const check = witness.check(view);
  setChildren(byId("notes"), [
    ...(sheet?.lines ?? []).map(paragraph),
    ...(sheet?.share?.text ? [paragraph(sheet.share)] : []),
    ...(sheet?.sections.slice(0, 1) ?? []).map((section) =>
      drawSection({
        ...section,
        rows: section.rows.slice(0, PLACES_SHOWN).map((row) => ({ ...row, offers: [] })),
      }),
    ),
    // Hide countdowns while offline, since the action that they announce needs a connection.
    ...view.guide.notes
      .filter((note) => !(view.isOffline && "countdown" in note))
      .flatMap((note) => draw(note, view.nowMs)),
    ...(typeof elsewhere === "number"
      ? [paragraph({ text: `${PHRASES.riskElsewhere} ${percent(elsewhere)}%.` })]
      : []),
    ...(check ? [paragraph(PHRASES.seal[check])] : []),
  ]);
}

/**
 * @param {Note} note
 * @param {number} nowMs
 * @returns {HTMLElement[]}
 */
function draw(note, nowMs) {
  switch (note.type) {
    case "line": {
      // A screen reader would otherwise read out every second of a countdown.
      const ariaLive = note.countdown && note.countdown.until_ms > nowMs ? "off" : null;
      return [Object.assign(paragraph(lineAt(note, nowMs)), { ariaLive })];
    }
    case "ranking":
      return [make("ol", {}, ...note.places.map((place) => make("li", {}, place)))];
    case "meter": {
      const bars = Array.from({ length: METER_LEVELS }, (_, index) =>
        make("span", { className: index < note.level ? "lit" : "" }),
      );
      return [make("h2", {}, `${note.label}: ${note.grade}`), make("div", { className: "meter" }, ...bars)];
    }
    case "stats": {
      const figures = note.figures.map(([name, value]) =>
        make("div", {}, make("dt", {}, name), make("dd", {}, value)),
      );
      const ontoggle = (/** @type {ToggleEvent} */ { newState }) => (showsStats = newState === "open");
      return [
        make(
          "details",
          { open: showsStats, ontoggle },
          make("summary", {}, "Statistics"),
          make("dl", { className: "stats" }, ...figures),
          paragraph({ text: PHRASES.about3bv, tone: "quiet" }),
        ),
      ];
    }
  }
}

/** @param {{ text: string, tone?: string }} line */
function paragraph({ text, tone = "" }) {
  return make("p", { className: tone }, text);
}
