// The card beside the board: verdict, hint, review, score and proof.

/** @import { Stats } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Seen } from "../net/room-view.js" */

import { GRADES, grade, hinted, percent, repaired, reviewed, stepsTaken, unfairness } from "./analysis.js";
import { byId, make, setChildren } from "../dom.js";
import { proof } from "../net/seal-check.js";
import { ranking } from "../pages/records.js";
import { cellName, duration, pair, rematch, standings, who } from "../text.js";
import { isInterior } from "../games/tiles.js";

const PROOFS = {
  "never moved": ["Checked against the seal: the mines never moved.", "good"],
  unwitnessed: ["The mines fit the seal, which you did not see before the round.", "quiet"],
  broken: ["Warning: the mines do not fit the seal. Do not trust this server.", "bad"],
};

/** @param {Room} room */
export function drawNotes({ seen, showsOdds, daily }) {
  const ranks = standings(seen).map((standing) => make("li", {}, standing));
  const { claim, hint, suggested_start: suggested, repair, review, stats, mines } = seen.state;
  const verdict = seen.isLaying ? seen.state.verdict : undefined;
  const difficulty = verdict?.difficulty ?? seen.state.difficulty;
  const elsewhere = showsOdds
    ? seen.odds?.find((risk, cell) => risk !== null && isInterior(cell, seen))
    : undefined;
  const checked = proof(seen);
  const notes = [
    claim && line(`${who(seen, claim.against)} is offline.`),
    line(rematch(seen)),
    seen.state.mode === "race" &&
      seen.state.phase === "waiting" &&
      line(mineRule(seen.state.rules.freeze_ms)),
    seen.state.given &&
      seen.state.mode !== "solo" &&
      !seen.state.result &&
      line("The host chose this board, and may know it."),
    seen.state.daily?.first === false &&
      line("You have seen this board before, so this attempt is not ranked."),
    line(daily?.line ?? undefined),
    ...(daily ? ranking(daily.ranking, "First attempts", false) : []),
    ranks.length > 0 && make("ol", {}, ...ranks),
    hint && line(hinted(hint)),
    typeof elsewhere === "number" &&
      line(`Risks are in percent. Away from the numbers it is ${percent(elsewhere)}%.`),
    suggested && line(`A good start is ${cellName(suggested)}. Choose it or another, or fill.`),
    verdict?.fair === false && line(unfairness(verdict), "bad"),
    review && line(reviewed(review)),
    line(pair(seen)),
    stats && measures(stats, seen),
    stats && line("3BV is the fewest clicks that clear the board without chords.", "quiet"),
    ...(typeof difficulty === "number" ? meter(verdict ? "Fair" : "Difficulty", difficulty, mines) : []),
    verdict?.steps && line(stepsTaken(verdict.steps), "quiet"),
    repair && line(repaired(repair)),
    checked && line(PROOFS[checked][0], PROOFS[checked][1]),
  ];
  setChildren(
    byId("notes"),
    notes.filter((note) => note instanceof HTMLElement),
  );
}

/**
 * @param {string | undefined} text
 * @param {string} className
 */
function line(text, className = "") {
  return text ? make("p", { className }, text) : undefined;
}

/** @param {number | null | undefined} freezeMs */
function mineRule(freezeMs) {
  return freezeMs ? `A mine freezes you for ${freezeMs / 1000} s.` : "A mine puts you out.";
}

/**
 * @param {string} label
 * @param {number} difficulty
 * @param {number} mines
 */
function meter(label, difficulty, mines) {
  const reached = grade(difficulty, mines);
  const bars = GRADES.map((_, index) => make("span", { className: index <= reached ? "lit" : "" }));
  return [
    make("h2", {}, `${label}: ${GRADES[reached]} (${difficulty})`),
    make("div", { className: "meter" }, ...bars),
  ];
}

/**
 * @param {Stats} stats
 * @param {Seen} seen
 */
function measures({ bv3, bv3_solved: solved, clicks }, seen) {
  const figures = {
    Time: duration(seen.sweepMs),
    "3BV": solved === bv3 ? bv3 : `${solved}/${bv3}`,
    "3BV/s": seen.sweepMs ? ((solved * 1000) / seen.sweepMs).toFixed(2) : "–",
    Clicks: clicks,
    Efficiency: clicks ? `${Math.floor((100 * solved) / clicks)}%` : "–",
    Hints: seen.state.hinted ? "used" : "none",
  };
  const entries = Object.entries(figures).map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, `${value}`)),
  );
  return make("dl", { className: "stats" }, ...entries);
}
