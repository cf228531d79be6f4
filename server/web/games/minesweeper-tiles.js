// What each Minesweeper cell looks like, and what a screen reader calls it.

/** @import { Pos, RoomView } from "../net/room-view.js" */
/** @import { Tile } from "./index.js" */

import { isNumber } from "../net/room-view.js";
import { count, percent } from "../text.js";

/**
 * Tiles without a highlight are shared, so an unchanged cell is recognised by identity.
 * @type {Record<string, Tile>}
 */
const PLAIN = {
  "#": ["", "", "hidden"],
  F: ["flag", "", "flag"],
  "?": ["", "?", "question mark"],
  "*": ["mine", "", "mine"],
  X: ["exploded", "", "exploded mine"],
  "!": ["open wrong", "✕", "wrong flag"],
  "F*": ["mine flag", "", "flag on a mine"],
  A: ["found first", "A", "mine found by A"],
  B: ["found second", "B", "mine found by B"],
  0: ["open", "", "empty"],
};
for (let number = 1; number <= 8; number++)
  PLAIN[number] = [`open n${number}`, `${number}`, `${count(number, "mine")} around`];

/**
 * @param {RoomView} view
 * @param {boolean} showsOdds
 * @returns {(cell: number) => Tile}
 */
export function tilesOf(view, showsOdds) {
  const { start, suggested_start: suggested, verdict, hint, review, path, unlocked } = view.minesweeper ?? {};
  const { field, guide } = view;
  const draft = guide.mines === "draft" ? view.layout : undefined;
  const advice = hint ?? review?.best;

  /** @type {Map<number, [string, string]>} */
  const highlights = new Map();
  for (const pos of (view.hasTool("lay") && verdict?.undecided) || [])
    highlights.set(view.cell(pos), ["undecided", "undecided"]);
  for (const pos of advice?.clues ?? []) highlights.set(view.cell(pos), ["clue", "part of the proof"]);
  if (advice)
    highlights.set(
      view.cell(advice.cell),
      advice.reasoning ? ["advised safe", "proven safe"] : ["advised", "least risk"],
    );
  /** @type {[Pos[] | undefined, string, string][]} */
  const marks = [
    [draft && unlocked, "unlocked", "unlocked"],
    [guide.lesson?.clue ? [guide.lesson.clue] : [], "clue", "part of the proof"],
    [guide.lesson ? [guide.lesson.cell] : [], "advised", "next"],
    [view.minesweeper?.wrong_flags, "undecided", "misled the chord"],
    [path?.clues, "clue", "part of the proof"],
    [path?.safe, "advised safe", "proven safe"],
    [path?.mines, "advised deadly", "a mine for sure"],
    [path?.stuck, "undecided", "undecided"],
  ];
  for (const [cells, look, label] of marks)
    for (const pos of cells ?? []) highlights.set(view.cell(pos), [look, label]);
  if (suggested && draft) highlights.set(view.cell(suggested), ["suggested", "suggested start"]);

  const startCell = draft && start ? view.cell(start) : -1;

  return (cell) => {
    if (cell === startCell) return ["start", "", "start"];
    const tile =
      (showsOdds && oddsTile(cell, view)) ||
      tileOver((draft ?? field)[cell], guide.mines === "underneath" ? view.layout?.[cell] : undefined);
    const highlight = highlights.get(cell);
    return highlight ? [`${tile[0]} ${highlight[0]}`, tile[1], `${tile[2]}, ${highlight[1]}`] : tile;
  };
}

/**
 * Whether the cell has no number beside it. All such cells have the same risk.
 * @param {number} cell
 * @param {RoomView} view
 */
export function isInterior(cell, view) {
  return !view.neighbours(cell).some((other) => isNumber(view.field[other]));
}

/**
 * The tile for `shown`. If `under` is a mine, it shows through a covered cell.
 * @param {string} shown
 * @param {string} [under]
 * @returns {Tile}
 */
export function tileOver(shown, under) {
  const covered = under === "*" ? { "#": "*", "?": "*", F: "F*" }[shown] : undefined;
  return PLAIN[covered ?? shown] ?? PLAIN["#"];
}

/**
 * @param {number} cell
 * @param {RoomView} view
 * @returns {Tile | undefined}
 */
function oddsTile(cell, view) {
  const risk = view.odds?.[cell];
  if (typeof risk !== "number" || "FX".includes(view.field[cell])) return undefined;
  if (risk === 0) return ["risk safe", "0", "hidden, 0% risk"];
  if (risk === 1) return ["deadly", "", "hidden, a mine for sure"];
  return isInterior(cell, view) ? undefined : ["risk", `${percent(risk)}`, `hidden, ${percent(risk)}% risk`];
}
