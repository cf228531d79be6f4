// A game on the page: it takes the server's news and the player's input, and draws.

/** @import { Link } from "./link.js" */
/** @import { Touch } from "./moves.js" */
/** @import { Action, ClientMessage } from "./protocol.js" */
/** @import { Game, Seen } from "./seen.js" */
/** @typedef {{ rename: (name: string) => void, leave: () => void }} Membership */

import { drawActions } from "./actions.js";
import { Board } from "./board.js";
import { byId, cancelQuestion, setText, showSection } from "./dom.js";
import { copyInvite } from "./invite.js";
import { listenToKeys } from "./keyboard.js";
import { actionFor } from "./moves.js";
import { drawNotes } from "./notes.js";
import { drawPeople } from "./people.js";
import { listenToPointer } from "./pointer.js";
import { play } from "./sound.js";
import { headline, minutes, sentence, title } from "./story.js";
import { tilesOf } from "./tiles.js";

/** A mouse crosses cells faster than is worth telling anyone. */
const CURSOR_INTERVAL_MS = 40;
const NOTICE_MS = 6000;

export class Room {
  board = new Board();
  /** What a tap or a left click does. @type {Touch} */
  tool = "press";
  showsOdds = false;
  hasEnded = false;
  #link;
  /** The state as it was last drawn. @type {Game | undefined} */
  #drawn;
  #cursorTimer = 0;
  #clockTimer = 0;
  #noticeTimer = 0;

  /**
   * @param {Seen} seen
   * @param {Link} link
   * @param {Membership} membership
   */
  constructor(seen, link, { rename, leave }) {
    this.seen = seen;
    this.rename = rename;
    this.leave = leave;
    this.#link = link;
    showSection("room");
    listenToPointer(this);
    listenToKeys(this);
    byId("copy").onclick = () => this.copyLink();
  }

  /**
   * @param {ClientMessage} message
   * @returns {number | undefined} its id, unless it could not be sent
   */
  request(message) {
    this.complain("");
    const id = this.#link.request(message);
    if (id === undefined) this.complain("not connected, so that was not sent");
    else if (message.type === "act") this.seen.unanswered.set(id, message.action);
    return id;
  }

  /** @param {Action} action */
  act(action) {
    this.request({ type: "act", action });
  }

  /**
   * @param {Touch} touch
   * @param {number} cell
   */
  touch(touch, cell) {
    const action = actionFor(touch, cell, this.seen);
    if (!action) return;
    this.act(action);
    play(action.type === "open" || action.type === "chord" ? "open" : "flag");
    if (touch === "start") this.chooseTool("press");
  }

  /** @param {number} cell */
  point(cell) {
    this.board.moveTo(cell);
    if (this.#cursorTimer) return;
    this.#cursorTimer = setTimeout(() => {
      this.#cursorTimer = 0;
      const [x, y] = this.seen.pos(this.board.current);
      if (this.seen.isSweeping) this.#link.tell({ type: "cursor", x, y });
    }, CURSOR_INTERVAL_MS);
  }

  /** @param {Touch} tool */
  chooseTool(tool) {
    this.tool = tool;
    drawActions(this);
  }

  async copyLink() {
    this.notify((await copyInvite()) ? "The link is copied." : "The link is selected, for you to copy.");
  }

  toggleOdds() {
    this.showsOdds = !this.showsOdds;
    this.draw();
  }

  /** @param {string} clause */
  complain(clause) {
    this.notify(clause && sentence(clause), "bad");
  }

  /**
   * @param {string} text
   * @param {string} mood
   */
  notify(text, mood = "") {
    setText(byId("notice"), text);
    byId("notice").className = mood;
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => this.notify(""), NOTICE_MS);
  }

  draw() {
    const { seen, board } = this;
    const { state } = seen;
    const isNewStage = this.#drawn?.phase !== state.phase || this.#drawn.round !== state.round;
    if (isNewStage) [this.tool, this.showsOdds] = ["press", false];
    board.draw(seen, tilesOf(seen, this.showsOdds));
    if (isNewStage) this.#beginStage();
    if (state.hint && `${state.hint.cell}` !== `${this.#drawn?.hint?.cell}`)
      this.#goTo(seen.cell(state.hint.cell));
    if (state.phase !== "playing" || state.claim) board.overlay("pointed", []);
    this.#drawn = state;

    const isDecided = state.result && state.role !== "watcher";
    byId("headline").className = seen.isOffline
      ? "bad"
      : isDecided
        ? state.result?.winners.includes(seen.me)
          ? "good"
          : "bad"
        : "";
    setText(byId("headline"), headline(seen));
    setText(byId("title"), state.mode === "duel" ? `${title(seen)} · round ${state.round}` : title(seen));
    setText(byId("mines-left"), `${state.mines_left}`);
    setText(
      byId("invite-title"),
      `${seen.hasFreeSeat ? "Invite a friend" : "Invite a watcher"}: ${seen.room}`,
    );
    drawNotes(seen, this.showsOdds);
    drawPeople(this);
    this.#tick();

    const isAsking = [...seen.unanswered.values()].some((action) => action.type === "odds");
    if (this.showsOdds && !seen.odds && !isAsking && !seen.isOffline) this.act({ type: "odds" });
  }

  #beginStage() {
    const { seen } = this;
    const { phase, role, start, result } = seen.state;
    this.complain("");
    if (phase !== "over") this.#goTo(seen.cell(start ?? [(seen.width - 1) >> 1, (seen.height - 1) >> 1]));
    if (result) cancelQuestion();
    if (!this.#drawn || role === "watcher") return;
    if (result) play(result.winners.includes(seen.me) ? "win" : "loss");
    else if (phase === "waiting" && role === "sweeper") play("call");
  }

  /** @param {number} cell */
  #goTo(cell) {
    this.point(cell);
    this.board.centre(cell);
  }

  /** Draws what changes with the time, and again when the clock shows another second. */
  #tick() {
    const { elapsedMs, state, isOffline } = this.seen;
    const limit = state.rules.time_limit_ms;
    setText(byId("clock"), minutes(elapsedMs) + (limit ? ` / ${minutes(limit)}` : ""));
    drawActions(this);
    clearTimeout(this.#clockTimer);
    const isRunning = state.clock && state.phase === "playing" && !isOffline && !this.hasEnded;
    if (isRunning) this.#clockTimer = setTimeout(() => this.#tick(), 1000 - (elapsedMs % 1000));
  }
}
