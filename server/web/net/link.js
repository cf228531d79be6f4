// The page's WebSocket connection to its room.

/** @import { ClientMessage, ServerMessage } from "../protocol.js" */
/** @import { Seat } from "./seats.js" */
/** @typedef {ServerMessage & { id?: number, guide?: unknown }} Received */
/** @typedef {Extract<ServerMessage, { type: "error" }>} Refusal */
/** @typedef {"stopped" | "silent" | "answered"} Disconnect How the server behaved when a connection ended. */
/**
 * @typedef {object} Listener
 * @property {(message: Received) => void} heard
 * @property {(disconnect: Disconnect) => void} lost It is reconnecting. A welcome and a snapshot come next.
 * @property {(refusal: Refusal) => void} ended Reconnecting would not help.
 */

import { ROOT } from "../dom.js";

export const SOCKET_URL = new URL("ws", ROOT).href.replace(/^http/, "ws");

/** @param {Seat} seat */
export const hello = ({ name, token }) => JSON.stringify({ type: "hello", protocol: 1, name, token });

const PING_AFTER_MS = 10_000;
const ANSWER_WITHIN_MS = 10_000;
const ANSWER_AFTER_WAKING_MS = 3_000;
const MOVE_ANSWERED_WITHIN_MS = 2_000;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 4_000;
const GOING_AWAY = 1001;
const PREFER_ID = -1;
const TRANSIENT_ERRORS = ["server_full", "store_failed", "internal", "rate_limited"];

/** Asks over HTTP, since Firefox delays a WebSocket by up to a minute after a few have failed. */
export async function isReachable() {
  const options = { method: "HEAD", signal: AbortSignal.timeout(ANSWER_AFTER_WAKING_MS) };
  const response = await fetch(new URL("assets/icon.svg", ROOT), options).catch(() => undefined);
  // A proxy answers these two in place of a server that is down.
  return response !== undefined && ![502, 504].includes(response.status);
}

/** Keeps the page in its room: pings the server, and reconnects with backoff when the connection drops. */
export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #seat;
  /** @type {ClientMessage} */
  #entry;
  #listener;
  #isIn = false;
  #hasBeenIn = false;
  #lastId = 0;
  #pauseMs = FIRST_PAUSE_MS;
  #timer = 0;
  /** The last quick request that has not been answered, or 0. */
  #awaited = 0;
  #ending = new AbortController();

  /**
   * @param {Seat} seat gets its token from the server
   * @param {ClientMessage} entry a `create` or a `join`
   * @param {Listener} listener
   */
  constructor(seat, entry, listener) {
    this.#seat = seat;
    this.#entry = entry;
    this.#listener = listener;
    // After a phone has slept, its socket may look open but be dead.
    const wake = () => {
      this.#pauseMs = FIRST_PAUSE_MS;
      if (this.#isIn) this.#ping(ANSWER_AFTER_WAKING_MS);
      else if (!this.#socket) this.#retry();
    };
    const { signal } = this.#ending;
    document.addEventListener("visibilitychange", () => document.hidden || wake(), { signal });
    addEventListener("online", wake, { signal });
    this.reconnect();
  }

  /**
   * @param {ClientMessage} message
   * @param {boolean} isQuick whether a late answer means that the connection is dead
   * @returns {number | undefined} its id, or nothing if it cannot be sent now. It is not queued for later.
   */
  request(message, isQuick = false) {
    if (!this.tell({ ...message, id: ++this.#lastId })) return undefined;
    if (isQuick && !this.#awaited) this.#after(MOVE_ANSWERED_WITHIN_MS, () => this.#retry());
    if (isQuick) this.#awaited = this.#lastId;
    return this.#lastId;
  }

  /** @param {ClientMessage & { id?: number }} message */
  tell(message) {
    if (this.#isIn) this.#socket?.send(JSON.stringify(message));
    return this.#isIn;
  }

  reconnect() {
    this.#drop();
    const socket = (this.#socket = new WebSocket(SOCKET_URL));
    socket.onopen = () => socket.send(hello(this.#seat));
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = ({ code }) => this.#retry(code === GOING_AWAY ? "stopped" : "silent");
    this.#after(ANSWER_WITHIN_MS, () => this.#retry());
  }

  close() {
    this.#drop();
    this.#ending.abort();
  }

  /** @param {Received} message */
  #hear(message) {
    if (message.id === this.#awaited) this.#awaited = 0;
    if (this.#awaited) this.#after(MOVE_ANSWERED_WITHIN_MS, () => this.#retry());
    else this.#after(PING_AFTER_MS, () => this.#ping(ANSWER_WITHIN_MS));
    // During a rolling upgrade, an older node may refuse to send the guide. Reconnect to try another.
    if (message.id === PREFER_ID) return message.type === "error" ? this.#retry("answered") : undefined;
    if (
      message.type === "error" &&
      (!this.#isIn || ["replaced", "removed", "banned"].includes(message.code))
    ) {
      if (this.#hasBeenIn && TRANSIENT_ERRORS.includes(message.code)) return this.#retry("answered");
      this.#drop();
      return this.#listener.ended(message);
    }
    if (message.type === "welcome") {
      this.#seat.token = message.token;
      this.#socket?.send(
        JSON.stringify({ type: "prefer", guide: true, watchers: "few", stored_name: true, id: PREFER_ID }),
      );
      this.#socket?.send(JSON.stringify(this.#entry));
    } else if (message.type === "snapshot") {
      // Rejoin with `watch`: it returns us to our seat, but takes no new one if we have lost it.
      this.#entry = { type: "join", room: message.room, watch: true };
      this.#isIn = true;
      this.#hasBeenIn = true;
      this.#pauseMs = FIRST_PAUSE_MS;
    }
    this.#listener.heard(message);
  }

  /** @param {number} timeoutMs */
  #ping(timeoutMs) {
    this.tell({ type: "ping" });
    this.#after(timeoutMs, () => this.#retry());
  }

  /** @param {Disconnect} disconnect */
  #retry(disconnect = "silent") {
    this.#drop();
    this.#after(this.#pauseMs * (0.5 + Math.random() / 2), async () => {
      const isUp = await isReachable();
      if (this.#socket || this.#ending.signal.aborted) return;
      if (isUp) this.reconnect();
      else this.#retry();
    });
    this.#pauseMs = Math.min(this.#pauseMs * 1.5, LONGEST_PAUSE_MS);
    this.#listener.lost(disconnect);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
    this.#isIn = false;
    this.#awaited = 0;
  }

  /**
   * @param {number} delayMs
   * @param {() => void} then
   */
  #after(delayMs, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delayMs);
  }
}
