// What this page knows of its room: a snapshot with the diffs since then applied.

/** @import { Action, ServerMessage, State } from "./protocol.js" */
/** @typedef {Extract<ServerMessage, { type: "snapshot" }>} Snapshot */
/** @typedef {Extract<State, { kind: "minesweeper" }>} Game */
/** @typedef {[number, number]} Pos */

export class Seen {
  /** Moves that have been sent and not yet answered, by id. @type {Map<number, Action>} */
  unanswered = new Map();
  /** The odds that were asked for, until another cell is opened. @type {(number | null)[] | undefined} */
  odds;
  /** The round's commitment as it stood before the first move that we saw. @type {string | undefined} */
  promise;
  isOffline = false;

  /**
   * @param {string} me
   * @param {Snapshot} snapshot
   * @param {Seen} [earlier]
   */
  constructor(me, { room, seq, state, boards }, earlier) {
    this.me = me;
    this.room = room;
    this.seq = seq;
    /** @type {Game} */
    this.state = /** @type {Game} */ (state);
    this.width = boards.field.width;
    this.height = boards.field.height;
    /** One character a cell, row by row. @type {Record<string, string[]>} */
    this.boards = Object.fromEntries(
      Object.entries(boards).map(([name, { rows }]) => [name, [...rows.join("")]]),
    );
    this.snapshotAt = performance.now();
    if (earlier?.state.round === state.round) this.promise = earlier.promise;
    this.#notePromise(state.round);
  }

  /**
   * @param {Extract<ServerMessage, { type: "diff" }>} diff
   * @returns {boolean} false where one was missed, and a fresh snapshot is needed
   */
  apply({ seq, state, cells }) {
    if (seq !== ++this.seq) return false;
    const { round } = this.state;
    this.state = /** @type {Game} */ (merged(this.state, state ?? {}));
    for (const [name, runs] of Object.entries(cells ?? {})) {
      for (const [x, y, run] of runs) {
        this.boards[name].splice(y * this.width + x, run.length, ...run);
        if (/\d/.test(run)) this.odds = undefined;
      }
    }
    if (this.state.phase !== "playing") this.odds = undefined;
    this.#notePromise(round);
    return true;
  }

  get field() {
    return this.boards.field;
  }

  /** @returns {string[] | undefined} */
  get layout() {
    return this.boards.layout;
  }

  get isLaying() {
    return this.state.phase === "laying" && this.state.role === "layer";
  }

  get isSweeping() {
    return this.state.phase === "playing" && this.state.role === "sweeper";
  }

  get hasFreeSeat() {
    return this.state.mode === "duel" && !(this.seated("layer") && this.seated("sweeper"));
  }

  /** The server's clock, run on from the last snapshot. */
  get nowMs() {
    return this.state.now_ms + performance.now() - this.snapshotAt;
  }

  get elapsedMs() {
    const { clock } = this.state;
    return clock ? Math.max(0, (clock.stopped_ms ?? this.nowMs) - clock.started_ms) : 0;
  }

  /** @param {string} role */
  seated(role) {
    return Object.values(this.state.members).find((member) => member.role === role);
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
