// The solver's findings, in words.

/** @import { Hint, Repair, Review, Steps, Verdict } from "../protocol.js" */
/** @import { Pos } from "../net/room-view.js" */

import { cellName, count, list } from "../text.js";

export const GRADES = ["easy", "moderate", "tricky", "hard", "devious"];

/** The least difficulty for ten mines that earns each grade. */
const THRESHOLDS = [0, 8, 16, 30, 50];
const CELLS_NAMED = 8;

/**
 * @param {number} difficulty
 * @param {number} mines
 * @returns {number} an index into `GRADES`
 */
export function grade(difficulty, mines) {
  return THRESHOLDS.findLastIndex((least) => least <= (difficulty * 10) / Math.max(mines, 10));
}

/** @param {Verdict} verdict */
export function unfairness({ too_hard: isTooHard, undecided }) {
  return isTooHard
    ? "Too hard to judge: the solver gave up on this layout."
    : `Needs a guess: nothing decides ${cells(undecided ?? [])}.`;
}

/** @param {Steps} steps */
export function stepsTaken({ single, pair, chain, count }) {
  const kinds = {
    "one number": single,
    "two numbers": pair,
    "a longer chain": chain,
    "the mine count": count,
  };
  const taken = Object.entries(kinds).flatMap(([kind, times]) => (times ? [`${times} with ${kind}`] : []));
  return taken.length ? `Steps: ${taken.join(", ")}.` : "The start opens all of it.";
}

/** @param {Repair} repair */
export function repaired({ lifted, laid, moved_start: movedStart }) {
  if (lifted.length === 0) return movedStart ? "Repaired by moving the start." : "Nothing needed repair.";
  const start = movedStart ? ", and the start" : "";
  return `Repaired by moving ${count(lifted.length, "mine")} from ${cells(lifted)} to ${cells(laid)}${start}.`;
}

/** @param {Hint} hint */
export function hinted(hint) {
  const name = cellName(hint.cell);
  return hint.reasoning
    ? `${name} is safe: ${why(hint)}.`
    : `No cell is sure. The least risk is ${hint.risk_permille / 10}%, at ${name}.`;
}

/** @param {Review} review */
export function reviewed({ best, risk_taken_permille: taken }) {
  if (!best) return undefined;
  const [name, least] = [cellName(best.cell), `${best.risk_permille / 10}%`];
  if (typeof taken !== "number") {
    return best.reasoning
      ? `There was a way on: ${name} was safe, as ${why(best)}.`
      : "The next move would have been a guess.";
  }
  const risk =
    taken === 1000 ? "The cell hit was provably a mine." : `The cell hit had a risk of ${taken / 10}%.`;
  if (best.reasoning) return `A mistake. ${risk} Instead, ${name} was safe, as ${why(best)}.`;
  if (taken === 1000) return `A mistake. ${risk} No cell was safe, but ${name} was a risk of only ${least}.`;
  return taken <= best.risk_permille
    ? `A forced guess, and the best one: a risk of ${least}.`
    : `A forced guess. ${risk} At ${name} it was ${least}.`;
}

/**
 * A whole percentage. Only what is certain comes out as 0 or 100.
 * @param {number} probability
 */
export function percent(probability) {
  return probability % 1 === 0 ? probability * 100 : Math.min(99, Math.max(1, Math.round(probability * 100)));
}

/** @param {Hint} hint */
function why({ reasoning, clues }) {
  const names = cells(clues);
  if (reasoning === "count")
    return clues.length ? `a mine there cannot fit both the mine count and ${names}` : "no mines are left";
  if (clues.length === 1) return `the number at ${names} has no mine left`;
  if (reasoning === "single") return `counting around ${names} accounts for the mines`;
  return reasoning === "pair"
    ? `comparing ${names} puts the mines elsewhere`
    : `a mine there cannot fit ${names} together`;
}

/** @param {Pos[]} all */
function cells(all) {
  const more = all.length > CELLS_NAMED ? [`${all.length - CELLS_NAMED} more`] : [];
  return list([...all.slice(0, CELLS_NAMED).map(cellName), ...more]);
}
