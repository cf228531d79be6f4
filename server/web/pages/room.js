// A game on the page.

/** @import { Link } from "../net/link.js" */
/** @import { CellInput } from "../games/index.js" */
/** @import { Action, ClientMessage, ServerMessage, State } from "../protocol.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @typedef {{ rename: (name: string) => void, leave: () => void }} Membership */

import { drawActions } from "../panels/actions.js";
import { Board } from "../board/board.js";
import { listenToChat } from "../panels/chat.js";
import { byId, cancelQuestion, setText, showSection } from "../dom.js";
import { gameNamed, tilesOf } from "../games/index.js";
import { SealWitness } from "../net/seal-check.js";
import { PHRASES } from "../phrases.js";
import { askForGame } from "./options.js";
import { copyInvite, copyWithAddress } from "../panels/invite.js";
import { listenToKeys } from "../board/keyboard.js";

import { drawNotes } from "../panels/notes.js";
import { drawPeople } from "../panels/people.js";
import { listenToPointer } from "../board/pointer.js";
import { closeReplay } from "./replay.js";
import { play } from "../sound.js";
import { listenToSwipes } from "../board/steering.js";
import { heading, lineAt, minutes, sentence } from "../text.js";

/** Throttles cursor updates, since a mouse crosses cells faster than is worth sending. */
const CURSOR_INTERVAL_MS = 40;
const NOTICE_MS = 6000;

/** The game screen: it draws the view, and turns the player's input into requests. */
export class Room {
  board = new Board(byId("board"), byId("room"));
  #rival = new Board(byId("rival"), byId("rival-card"));
  /**
   * The daily ranking, once the attempt is over.
   * @type {Extract<ServerMessage, { type: "daily" }> | undefined}
   */
  daily;
  /** What a tap or a left click does. @type {CellInput} */
  tool = "press";
  showsOdds = false;
  /** Whether the next ship is placed vertically. */
  isVertical = false;
  hasEnded = false;
  witness = new SealWitness();
  #link;
  /**
   * What was last drawn.
   * @type {{ state: State, stage: string, hint: string, isMyMove: boolean } | undefined}
   */
  #drawn;
  #cursorTimer = 0;
  #clockTimer = 0;
  #noticeTimer = 0;

  /**
   * @param {RoomView} view
   * @param {Link} link
   * @param {Membership} membership
   */
  constructor(view, link, { rename, leave }) {
    this.view = view;
    this.rename = rename;
    this.leave = leave;
    this.#link = link;
    showSection("room");
    listenToPointer(this);
    listenToKeys(this);
    listenToSwipes(this);
    listenToChat(this);
    byId("copy").onclick = () => this.copyLink();
  }

  /**
   * @param {ClientMessage} message
   * @returns {number | undefined} its id, unless it could not be sent
   */
  request(message) {
    this.showError("");
    const id = this.#link.request(message);
    if (id === undefined) this.showError(PHRASES.notSent);
    else if (message.type === "act") this.view.pending.set(id, message.action);
    return id;
  }

  get game() {
    return gameNamed(this.view.state.kind);
  }

  /** @param {Action} action */
  act(action) {
    this.request({ type: "act", action });
  }

  /**
   * @param {CellInput} input
   * @param {number} cell
   */
  input(input, cell) {
    if (input === "flag" && this.view.hasTool("ship")) return this.rotate();
    const action = this.game.action?.(this, input, cell);
    if (!action) return this.showError(this.view.guide.blocked ?? "");
    this.act(action);
    play(["open", "chord", "fire"].includes(action.type) ? "open" : "flag");
    if (input === "start" || input === "bomb") this.chooseTool("press");
  }

  /** @param {number} cell */
  point(cell) {
    this.board.moveTo(cell);
    this.#drawGhost();
    if (this.#cursorTimer) return;
    this.#cursorTimer = setTimeout(() => {
      this.#cursorTimer = 0;
      const [x, y] = this.view.pos(this.board.current);
      if (this.view.hasTool("open")) this.#link.tell({ type: "cursor", x, y });
    }, CURSOR_INTERVAL_MS);
  }

  /** @param {CellInput} tool */
  chooseTool(tool) {
    this.tool = tool;
    drawActions(this);
  }

  rotate() {
    this.isVertical = !this.isVertical;
    this.#drawGhost();
    drawActions(this);
  }

  async copyLink() {
    this.notify((await copyInvite()) ? "The link is copied." : "The link is selected, for you to copy.");
  }

  async copyResult() {
    const isCopied = await copyWithAddress(this.daily?.line ?? "");
    this.notify(isCopied ? "Your result is copied." : "This browser allows no copying.");
  }

  /** @param {string} cost what the change would lose */
  async changeGame(cost) {
    setText(byId("setup-cost"), cost);
    const game = await askForGame(this.view);
    if (game) this.request({ type: "configure", game });
  }

  drawCursors() {
    const { cursors, state, minesweeper } = this.view;
    const isShown = (/** @type {string} */ player) =>
      state.phase === "playing" && state.members[player]?.online && (state.turn ?? player) === player;
    for (const player of cursors.keys()) if (!isShown(player)) cursors.delete(player);
    for (const board of [this.board, this.#rival]) {
      const own = [...cursors].filter(
        ([player]) => (player === minesweeper?.rival) === (board === this.#rival),
      );
      board.showCursors(own.map(([player, cell]) => [cell, state.members[player].seat ?? 0]));
    }
  }

  toggleOdds() {
    this.showsOdds = !this.showsOdds;
    this.draw();
  }

  /** @param {string} clause */
  showError(clause) {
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
    const { view } = this;
    const { state, guide, minesweeper } = view;
    this.witness.observe(view);
    const drawn = this.#drawn;
    const stage = `${guide.title} ${state.round} ${state.phase}`;
    const hint = minesweeper?.hint?.cell;
    const isNewStage = drawn?.stage !== stage;
    setText(byId("title"), heading(guide.round ? `${guide.title} · round ${guide.round}` : guide.title));
    if (isNewStage) {
      this.tool = "press";
      this.showsOdds = false;
      this.daily = undefined;
    }
    this.#drawBoards();
    if (
      view.hasTool("steer") &&
      (state.scores?.[view.me] ?? 0) > (drawn?.state.scores?.[view.me] ?? Infinity)
    )
      play("flag");
    if (guide.is_my_move && drawn?.isMyMove === false) play("call");
    if (isNewStage) this.#beginStage();
    if (state.role !== "watcher" && (state.starts_ms || (isNewStage && state.phase === "playing")))
      closeReplay();
    if (hint && `${hint}` !== drawn?.hint) this.#goTo(view.cell(hint));
    this.drawCursors();
    this.#drawn = { state, stage, hint: `${hint}`, isMyMove: guide.is_my_move };
    byId("lives").hidden = minesweeper?.lives_left === undefined;
    setText(byId("lives"), `♥ ${minesweeper?.lives_left}`);
    byId("mines").hidden = !minesweeper;
    setText(byId("mines-left"), `${minesweeper?.mines_left}`);
    setText(byId("help"), this.game.help);
    setText(byId("invite-title"), `${guide.invitation}: ${view.room}`);
    drawPeople(this);
    this.#tick();

    const isAsking = [...view.pending.values()].some((action) => action.type === "odds");
    if (this.showsOdds && !view.odds && !isAsking && !view.isOffline) this.act({ type: "odds" });
  }

  #drawBoards() {
    const { view, board } = this;
    const { boards, captions, tools } = view.guide;
    const isAnimated = Boolean(view.minesweeper) && !view.hasTool("lay");
    byId("room").dataset.game = view.state.kind;
    board.element.ariaLabel = view.minesweeper ? "Minefield" : "Board";
    board.draw(view, tilesOf(this, boards[0]), isAnimated);
    board.element.classList.toggle("live", tools.length > 0);
    this.#drawGhost();
    setText(byId("caption"), heading(captions[0]));
    byId("rival-card").hidden = !boards[1];
    if (!boards[1]) return;
    setText(byId("rival-title"), heading(captions[1]));
    this.#rival.draw(view, tilesOf(this, boards[1]), isAnimated);
  }

  #drawGhost() {
    const ghost = this.game.ghost?.(this, this.board.current);
    this.board.overlay("fits", ghost?.fits ? ghost.cells : []);
    this.board.overlay("clashes", ghost?.fits === false ? ghost.cells : []);
  }

  #beginStage() {
    const { view } = this;
    const { phase, role, result } = view.state;
    const { start, daily } = view.minesweeper ?? {};
    this.showError("");
    if (phase !== "over") this.#goTo(view.cell(start ?? [(view.width - 1) >> 1, (view.height - 1) >> 1]));
    if (result) cancelQuestion();
    if (result && daily) this.#link.request({ type: "daily", day: daily.day });
    if (!this.#drawn || role === "watcher") return;
    if (result) play(result.winners.includes(view.me) ? "win" : "loss");
  }

  /** @param {number} cell */
  #goTo(cell) {
    this.point(cell);
    this.board.centre(cell);
  }

  /** Draws the clock and the countdowns, and schedules itself for when any of them next changes. */
  #tick() {
    const { elapsedMs, nowMs, state, guide, isOffline, isFrozen, stoppedAt } = this.view;
    const limit = guide.time_limit_ms;
    setText(byId("clock"), minutes(elapsedMs) + (limit ? ` / ${minutes(limit)}` : ""));
    const outage = stoppedAt ? sentence(PHRASES.serverStopped) : PHRASES.reconnecting;
    const headline = isOffline ? { text: outage, tone: "bad" } : lineAt(guide.headline, nowMs);
    setText(byId("headline"), headline.text);
    byId("headline").className = headline.tone;
    drawNotes(this);
    this.board.element.classList.toggle("stale", isOffline || isFrozen);
    drawActions(this);
    clearTimeout(this.#clockTimer);
    const ahead = [guide.headline.countdown?.until_ms, state.claim?.from_ms].map(
      (reading) => (reading ?? 0) - nowMs,
    );
    const waits = ahead.filter((leftMs) => leftMs > 0).map((leftMs) => leftMs % 1000);
    if (state.clock && state.phase === "playing") waits.push(1000 - (elapsedMs % 1000));
    if (waits.length && !isOffline && !this.hasEnded)
      this.#clockTimer = setTimeout(() => this.#tick(), Math.min(...waits) + 1);
  }
}
