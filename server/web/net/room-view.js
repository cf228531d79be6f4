// What this page knows of its room: a snapshot with the diffs since then applied.

/** @import { Action, Run, State } from "../protocol.js" */
/** @import { Guide, ToolKind } from "../guide.js" */
/** @import { Received } from "./link.js" */
/** @typedef {Extract<Received, { type: "snapshot" }>} Snapshot */

/** @typedef {[number, number]} Pos */

export const MARKS = { flag: "F", question: "?", none: "#" };
/** A click this soon after another player's flag appeared was meant to set it, not remove it. */
const SIMULTANEOUS_MS = 700;

/** The page's replica of its room, with the guide and local state such as pending moves. */
export class RoomView {
  /** Other players' cursors, by player. @type {Map<string, number>} */
  cursors = new Map();
  /** When others last flagged each cell. @type {Map<number, number>} */
  #flaggedAt = new Map();
  #guide;
  /** Moves that have been sent and not yet answered, by id. @type {Map<number, Action>} */
  pending = new Map();
  /** The last odds fetched. Cleared when a cell is opened. @type {(number | null)[] | undefined} */
  odds;
  isOffline = false;
  /** The round that this page has watched, or was asked to show. Any other may be concealed. */
  seenRound = 0;
  /** When the server announced its shutdown, which freezes the clock. @type {number | undefined} */
  stoppedAt;

  /**
   * @param {string} me
   * @param {Snapshot} snapshot
   */
  constructor(me, { room, seq, state, boards, guide }) {
    this.me = me;
    this.room = room;
    this.seq = seq;
    this.state = state;
    this.#guide = /** @type {Guide} */ (guide);
    this.width = boards[this.guide.boards[0]].width;
    this.height = boards[this.guide.boards[0]].height;
    /** One character a cell, row by row. @type {Record<string, string[]>} */
    this.boards = Object.fromEntries(
      Object.entries(boards).map(([name, { rows }]) => [name, [...rows.join("")]]),
    );
    this.snapshotAt = performance.now();
  }

  /**
   * @param {Extract<Received, { type: "diff" }>} diff
   * @returns {boolean} false if a diff was missed, and a fresh snapshot is needed
   */
  apply({ seq, state, cells, guide, id }) {
    if (seq !== ++this.seq) return false;
    this.state = /** @type {State} */ (merged(this.state, state ?? {}));
    if (guide) this.#guide = /** @type {Guide} */ (merged(this.#guide, guide));
    for (const [name, runs] of Object.entries(cells ?? {})) {
      writeRuns(this.boards[name], this.width, runs);
      for (const [x, y, run] of name === "field" ? runs : []) {
        if (/[\dX]/.test(run)) this.odds = undefined;
        if (run === "F" && !id) this.#flaggedAt.set(this.cell([x, y]), performance.now());
      }
    }
    if (this.state.phase !== "playing") this.odds = undefined;

    return true;
  }

  get isConcealed() {
    return Boolean(this.#guide.concealed) && this.seenRound !== this.state.round;
  }

  /** @returns {Guide} */
  get guide() {
    return this.isConcealed ? { ...this.#guide, ...this.#guide.concealed, notes: [] } : this.#guide;
  }

  /** Minesweeper's own state, if that is the game and it may be shown. */
  get minesweeper() {
    return this.state.kind === "minesweeper" && !this.isConcealed ? this.state : undefined;
  }

  /** The main board, on which moves are made. */
  get field() {
    const field = this.boards[this.#guide.boards[0]];
    return this.isConcealed ? field.map(() => "#") : field;
  }

  /** @returns {string[] | undefined} */
  get layout() {
    return this.boards.layout;
  }

  /** The layout as rows of `*` and `.`, without any other mark. */
  get mineRows() {
    const cells = (this.layout ?? []).map((shown) => (shown === "*" ? "*" : ".")).join("");
    return Array.from({ length: this.height }, (_, y) => cells.slice(y * this.width, (y + 1) * this.width));
  }

  /** @param {ToolKind} kind */
  hasTool(kind) {
    return this.guide.tools.some((tool) => tool.kind === kind);
  }

  /** Whether an unanswered request will change what a press on a cell means. */
  get isAboutToChange() {
    const pending = [...this.pending.values()];
    const laid = pending.filter((action) => action.type === "lay" && action.mine).length;
    const laysLastMine = laid > 0 && !this.hasTool("lock") && laid >= (this.minesweeper?.mines_left ?? 0);
    return (
      laysLastMine ||
      pending.some(({ type }) => ["again", "ready", "resign", "test_play", "unseal"].includes(type))
    );
  }

  /**
   * Whether the draft has a mine there, once the unanswered edits are made.
   * @param {number} cell
   */
  expectsMine(cell) {
    const edit = [...this.pending.values()].findLast(
      (action) => "mine" in action && this.cellsOf(action).includes(cell),
    );
    return edit && "mine" in edit ? edit.mine : this.layout?.[cell] === "*";
  }

  /** @param {Action} action */
  cellsOf(action) {
    if (action.type === "paint") return action.cells.map((pos) => this.cell(pos));
    return "x" in action ? [this.cell([action.x, action.y])] : [];
  }

  /**
   * Whether the server answers it at once. A first move may wait for a board, and later requests wait behind it.
   * @param {Action} action
   */
  expectsQuickAnswer(action) {
    const isQuick = (/** @type {Action} */ it) =>
      this.cellsOf(it).length > 0 && (it.type !== "open" || Boolean(this.state.clock));
    return [action, ...this.pending.values()].every(isQuick);
  }

  /**
   * Whether the board shows that the move has been made.
   * @param {Action} action
   */
  shows(action) {
    const [cell] = this.cellsOf(action);
    const isCovered = (/** @type {number} */ at) => "#?".includes(this.field[at]);
    if (action.type === "mark") return isNumber(this.field[cell]) || this.field[cell] === MARKS[action.mark];
    if (action.type === "chord") return !this.neighbours(cell).some(isCovered);
    if ("mine" in action) return (this.layout?.[cell] === "*") === action.mine;
    if (action.type === "start") return `${this.minesweeper?.start}` === `${this.pos(cell)}`;
    return (isCovered(cell) || this.field[cell] === ".") === (action.type === "lift");
  }

  get isFrozen() {
    return (this.minesweeper?.frozen_until_ms ?? 0) > this.nowMs;
  }

  /** Whether this player has a board to play on, now or after a countdown. */
  get isPlaying() {
    const { role, phase, starts_ms: starts } = this.state;
    return role !== "watcher" && !this.guide.shows_scoreboard && (phase === "playing" || Boolean(starts));
  }

  /** The server's clock, extrapolated from the last snapshot. */
  get nowMs() {
    return this.state.now_ms + (this.stoppedAt ?? performance.now()) - this.snapshotAt;
  }

  get elapsedMs() {
    const { clock } = this.state;
    return clock ? Math.max(0, (clock.stopped_ms ?? this.nowMs) - clock.started_ms) : 0;
  }

  /** @param {number} cell */
  wasJustFlagged(cell) {
    return performance.now() - (this.#flaggedAt.get(cell) ?? -Infinity) < SIMULTANEOUS_MS;
  }

  /** @param {Pos} pos */
  cell([x, y]) {
    return y * this.width + x;
  }

  /**
   * @param {number} cell
   * @returns {Pos}
   */
  pos(cell) {
    return [cell % this.width, Math.floor(cell / this.width)];
  }

  /** @param {number} cell */
  neighbours(cell) {
    const [x, y] = this.pos(cell);
    const near = (/** @type {number} */ at, /** @type {number} */ length) =>
      [at - 1, at, at + 1].filter((it) => it >= 0 && it < length);
    return near(y, this.height)
      .flatMap((row) => near(x, this.width).map((column) => this.cell([column, row])))
      .filter((other) => other !== cell);
  }
}

/**
 * @param {string[]} cells
 * @param {number} width
 * @param {Run[]} runs
 */
export function writeRuns(cells, width, runs) {
  for (const [x, y, run] of runs) cells.splice(y * width + x, run.length, ...run);
}

/** @param {string} shown */
export function isNumber(shown) {
  return shown >= "0" && shown <= "8";
}

/**
 * Applies a JSON Merge Patch (RFC 7396).
 * @param {unknown} target
 * @param {unknown} patch
 * @returns {unknown}
 */
function merged(target, patch) {
  if (!isObject(patch)) return patch;
  const result = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) result.delete(key);
    else result.set(key, merged(result.get(key), value));
  }
  return Object.fromEntries(result);
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
