// What this page knows of its room: a snapshot with the diffs since then applied.

/** @import { Action, Member, Run, ServerMessage, State } from "../protocol.js" */
/** @typedef {Extract<ServerMessage, { type: "snapshot" }>} Snapshot */
/** @typedef {Extract<State, { kind: "minesweeper" }>} MinesweeperState */
/** @typedef {[number, number]} Pos */

import { GAMES } from "../games/index.js";

/** A click this soon after someone else's flag appeared was meant to set that flag too. */
const SIMULTANEOUS_MS = 700;

export class Seen {
  /** Where others point, by player. @type {Map<string, number>} */
  cursors = new Map();
  /** When others last flagged each cell. @type {Map<number, number>} */
  #flaggedAt = new Map();
  /** Moves that have been sent and not yet answered, by id. @type {Map<number, Action>} */
  unanswered = new Map();
  /** The odds that were asked for, until another cell is opened. @type {(number | null)[] | undefined} */
  odds;
  /** The round's commitment as it stood before the first move that we saw. @type {string | undefined} */
  promise;
  isOffline = false;
  /** When the server said that it stops, and its clock with it. @type {number | undefined} */
  stoppedAt;

  /**
   * @param {string} me
   * @param {Snapshot} snapshot
   * @param {Seen} [earlier]
   */
  constructor(me, { room, seq, state, boards }, earlier) {
    this.me = me;
    this.room = room;
    this.seq = seq;
    /** The state, of whichever game. */
    this.whole = state;
    /** Nothing for Minesweeper. A change of game comes as a snapshot. */
    this.game = GAMES.get(state.kind);
    this.width = boards[this.boardNames[0]].width;
    this.height = boards[this.boardNames[0]].height;
    /** One character a cell, row by row. @type {Record<string, string[]>} */
    this.boards = Object.fromEntries(
      Object.entries(boards).map(([name, { rows }]) => [name, [...rows.join("")]]),
    );
    this.snapshotAt = performance.now();
    if (earlier?.state.round === state.round) this.promise = earlier.promise;
    this.#notePromise(state.round);
  }

  /**
   * @param {Extract<ServerMessage, { type: "diff" }> & { id?: number }} diff
   * @returns {boolean} false where one was missed, and a fresh snapshot is needed
   */
  apply({ seq, state, cells, id }) {
    if (seq !== ++this.seq) return false;
    const { round } = this.state;
    this.whole = /** @type {State} */ (merged(this.whole, state ?? {}));
    for (const [name, runs] of Object.entries(cells ?? {})) {
      writeRuns(this.boards[name], this.width, runs);
      for (const [x, y, run] of name === "field" ? runs : []) {
        if (/[\dX]/.test(run)) this.odds = undefined;
        if (run === "F" && !id) this.#flaggedAt.set(this.cell([x, y]), performance.now());
      }
    }
    if (this.state.phase !== "playing") this.odds = undefined;
    this.#notePromise(round);
    return true;
  }

  /** The state as Minesweeper has it. In another game, only the keys that all games share are there. */
  get state() {
    return /** @type {MinesweeperState} */ (this.whole);
  }

  /** The board that is played on, and the one that may stand beside it. */
  get boardNames() {
    return this.game?.boards(this.whole.phase) ?? ["field", "rival"];
  }

  get field() {
    return this.boards[this.boardNames[0]];
  }

  /** @returns {string[] | undefined} */
  get layout() {
    return this.boards.layout;
  }

  get isLaying() {
    return this.state.phase === "laying" && this.state.role === "layer";
  }

  /** Whether nothing but the start is left to choose. */
  get lacksOnlyStart() {
    return this.isLaying && this.state.mines_left === 0 && this.state.rules.fair && !this.state.start;
  }

  get isSweeping() {
    return (
      this.state.phase === "playing" && this.state.role === "sweeper" && !this.state.out && !this.state.paused
    );
  }

  get isFrozen() {
    return this.secondsTo(this.state.frozen_until_ms ?? 0) > 0;
  }

  get isSteering() {
    return "heading" in this.whole && !this.whole.result;
  }

  get hasTurn() {
    return this.state.turn === this.me;
  }

  get mayBomb() {
    const { scores, bombs } = this.state;
    const isBehind = Object.values(scores ?? {}).some((score) => score > (scores?.[this.me] ?? 0));
    return this.hasTurn && isBehind && Boolean(bombs?.includes(this.me));
  }

  /** Whether the next round or phase waits for our word. */
  get isAsked() {
    return this.state.role !== "watcher" && !this.state.members[this.me].ready;
  }

  get hasFreeSeat() {
    return Boolean(this.state.free_seat);
  }

  /** The server's clock, run on from the last snapshot. */
  get nowMs() {
    return this.state.now_ms + (this.stoppedAt ?? performance.now()) - this.snapshotAt;
  }

  get elapsedMs() {
    const { clock } = this.state;
    return clock ? Math.max(0, (clock.stopped_ms ?? this.nowMs) - clock.started_ms) : 0;
  }

  /** How long the field was swept. A racer's sweep may have ended before the round did. */
  get sweepMs() {
    return (
      this.state.standings?.find(({ player }) => player === this.state.swept_by)?.time_ms ?? this.elapsedMs
    );
  }

  /** @param {number} readingMs of the server's clock */
  secondsTo(readingMs) {
    return Math.ceil((readingMs - this.nowMs) / 1000);
  }

  /** @param {(member: Member) => boolean} isWanted */
  names(isWanted) {
    return Object.values(this.state.members)
      .filter(isWanted)
      .map((member) => member.name);
  }

  /** @param {string} player */
  letter(player) {
    return (this.game?.letters ?? (this.game ? "" : "AB"))[this.state.members[player].seat ?? 0];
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

  /**
   * Before play a layer may still leave, and the next one seals another board.
   * @param {number} earlierRound
   */
  #notePromise(earlierRound) {
    const { phase, round, commitment } = this.state;
    if (round !== earlierRound || phase === "laying" || phase === "waiting") this.promise = undefined;
    if (phase !== "over") this.promise ??= commitment ?? undefined;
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
 * RFC 7396.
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
