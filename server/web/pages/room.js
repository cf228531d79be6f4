// A game on the page.

/** @import { Link, Received } from "../net/link.js" */
/** @import { CellInput } from "../games/index.js" */
/** @import { Action, ClientMessage, State } from "../protocol.js" */
/** @import { Sheet } from "../guide.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @typedef {{ rename: (name: string) => void, leave: () => void }} Membership */

import { drawActions } from "../panels/actions.js";
import { Board } from "../board/board.js";
import { listenToChat } from "../panels/chat.js";
import { byId, copy, setChildren, setText, showSection } from "../dom.js";
import { gameNamed, tilesOf } from "../games/index.js";
import { SealWitness } from "../net/seal-check.js";
import { PHRASES } from "../phrases.js";
import { askForGame } from "./options.js";
import { markPrimed, primerCard, setHelp } from "../panels/help.js";
import { copyInvite } from "../panels/invite.js";
import { cancelQuestion } from "../panels/questions.js";
import { listenToPaste } from "../panels/editor.js";
import { Moves } from "../board/moves.js";
import { Zoom } from "../board/zoom.js";
import { shareLine, sheetOf, showSheet } from "./sheet.js";
import { listenToKeys } from "../board/keyboard.js";

import { showAttention } from "../panels/attention.js";
import { showNotice } from "../panels/notice.js";
import { drawNotes } from "../panels/notes.js";
import { drawPeople } from "../panels/people.js";
import { listenToPointer } from "../board/pointer.js";
import { play } from "../sound.js";
import { listenToSwipes } from "../board/steering.js";
import { heading, lineAt, minutes, sentence } from "../text.js";

/** Throttles cursor updates, since a mouse crosses cells faster than is worth sending. */
const CURSOR_INTERVAL_MS = 40;

/** The game screen: it draws the view, and turns the player's input into requests. */
export class Room {
  board = new Board(byId("board"), byId("room"));
  #rival = new Board(byId("rival"), byId("rival-card"));
  #zoom = new Zoom(this.board, byId("stage"), byId("zoom"));
  moves = new Moves(this);
  /** The answer to the guide's look-up, such as a ranking. @type {Sheet | undefined} */
  sheet;
  /** Who waits for the answer to each request. @type {Map<number, (answer: Received | undefined) => void>} */
  answers = new Map();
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
  #sheetTimer = 0;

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
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    listenToPointer(this.board, this.moves);
    listenToPaste(this);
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
    const id = this.#link.request(
      message,
      message.type === "act" && this.view.expectsQuickAnswer(message.action),
    );
    if (id === undefined) this.showError(PHRASES.notSent);
    else if (message.type === "act") this.view.pending.set(id, message.action);
    this.#drawPending();
    return id;
  }

  /**
   * @param {ClientMessage} message
   * @returns {Promise<Received>} It rejects with the cause, as a clause.
   */
  async ask(message) {
    const id = this.request(message);
    /** @type {Received | undefined} */
    const answer =
      id === undefined ? undefined : await new Promise((resolve) => this.answers.set(id, resolve));
    if (!answer || answer.type === "error") throw new Error(answer?.message ?? PHRASES.notSent);
    return answer;
  }

  /** @param {Received} answer */
  answered(answer) {
    this.answers.get(answer.id ?? 0)?.(answer);
    this.answers.delete(answer.id ?? 0);
    this.moves.resume();
    this.#drawPending();
  }

  /** Gives up on the requests that have not been answered. */
  lost() {
    this.view.pending.clear();
    for (const resolve of this.answers.values()) resolve(undefined);
    this.answers.clear();
    this.moves.resume();
  }

  #drawPending() {
    this.board.overlay(
      "pending",
      [...this.view.pending.values()].flatMap((action) => this.view.cellsOf(action)),
    );
  }

  get game() {
    return gameNamed(this.view.minesweeper?.mode ?? this.view.state.kind);
  }

  /** @param {Action} action */
  act(action) {
    this.request({ type: "act", action });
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
    showNotice((await copyInvite()) ? "The link is copied." : "The link is selected, for you to copy.");
  }

  async copyResult() {
    // Others may have finished since, and changed the rank.
    await this.#lookUp(/** @type {ClientMessage} */ (this.view.guide.look_up), false);
    if (!this.sheet?.share) return;
    const isCopied = await copy(shareLine(this.sheet.share));
    showNotice(isCopied ? "Your result is copied." : "This browser allows no copying.");
  }

  /** @param {string} cost what the change would lose */
  changeGame(cost) {
    askForGame((game) => this.ask({ type: "configure", game }), { view: this.view, cost });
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

  reveal() {
    this.view.seenRound = this.view.state.round;
    this.draw();
  }

  toggleOdds() {
    this.showsOdds = !this.showsOdds;
    this.draw();
  }

  /** @param {string} clause */
  showError(clause) {
    showNotice(clause && sentence(clause), "bad");
  }

  draw() {
    const { view } = this;
    if (view.state.phase === "playing") view.seenRound = view.state.round;
    const { state, guide, minesweeper } = view;
    this.witness.observe(view);
    const drawn = this.#drawn;
    const stage = `${guide.title} ${state.round} ${state.phase} ${view.hasTool("lay")}`;
    const { path, review } = minesweeper ?? {};
    const hint =
      minesweeper?.hint?.cell ??
      review?.best?.cell ??
      (path && [...path.safe, ...path.mines, ...path.stuck][0]);
    const isNewStage = drawn?.stage !== stage;
    setText(byId("title"), heading(guide.round ? `${guide.title} · round ${guide.round}` : guide.title));
    if (isNewStage) {
      this.tool = "press";
      this.showsOdds = false;
      this.sheet = undefined;
    }
    this.#drawBoards();
    if (
      view.hasTool("steer") &&
      (state.scores?.[view.me] ?? 0) > (drawn?.state.scores?.[view.me] ?? Infinity)
    )
      play("flag");
    if (guide.is_my_move && drawn?.isMyMove === false) play("call");
    showAttention(guide, drawn?.isMyMove === false);
    if (isNewStage) this.#beginStage();
    if (isNewStage && drawn && state.phase !== "over" && !byId("chat").contains(document.activeElement))
      scrollTo(0, 0);
    byId("notice").dataset.lead = guide.lead ?? this.sheet?.lines[0]?.text ?? "";
    if (view.isPlaying && (state.starts_ms || isNewStage))
      for (const id of ["replay", "help", "lesson"]) /** @type {HTMLDialogElement} */ (byId(id)).close();
    if (hint && `${hint}` !== drawn?.hint) this.#goTo(view.cell(hint));
    this.drawCursors();
    this.#drawn = { state, stage, hint: `${hint}`, isMyMove: guide.is_my_move };
    byId("lives").hidden = minesweeper?.lives_left === undefined;
    setText(byId("lives"), `♥ ${minesweeper?.lives_left}`);
    byId("mines").hidden = !minesweeper;
    setText(byId("mines-left"), `${view.hasTool("lock") ? minesweeper?.mines : minesweeper?.mines_left}`);
    byId("clock").hidden = minesweeper?.mode === "editor";
    setText(byId("score"), guide.shows_scoreboard ? "" : (guide.score ?? ""));
    byId("room").classList.toggle("solitary", !guide.invitation);
    setHelp(guide.rules, this.game);
    if (view.hasTool("flag") && state.clock && !guide.primer) markPrimed();
    setChildren(byId("primer"), primerCard(guide.primer, this.game));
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
    byId("room").dataset.phase = view.state.phase;
    board.element.ariaLabel = view.minesweeper ? "Minefield" : "Board";
    board.draw(view, tilesOf(this, boards[0]), isAnimated);
    this.#zoom.fit(view);
    board.element.classList.toggle("live", tools.length > 0);
    board.element.classList.toggle("painted", view.hasTool("lock"));
    this.#drawPending();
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
    const { start } = view.minesweeper ?? {};
    this.showError("");
    clearTimeout(this.#sheetTimer);
    if (phase !== "over") this.#goTo(view.cell(start ?? [(view.width - 1) >> 1, (view.height - 1) >> 1]));
    if (result) cancelQuestion();
    if (view.guide.look_up)
      this.#lookUp(/** @type {ClientMessage} */ (view.guide.look_up), Boolean(this.#drawn)).catch(() => {});
    if (!this.#drawn || role === "watcher" || view.isAboutToChange) return;
    const { tone } = view.guide.headline;
    if (result && tone !== "neutral") play(tone === "good" ? "win" : "loss");
  }

  /**
   * @param {ClientMessage} question
   * @param {boolean} isNews whether the round has just ended, so that a cleared puzzle's reward is shown at once
   */
  async #lookUp(question, isNews) {
    const answer = await this.ask(question);
    // The round may have begun while the answer was on its way.
    if (!this.view.guide.look_up) return;
    this.sheet = sheetOf(answer);
    clearTimeout(this.#sheetTimer);
    if (this.sheet.expires_in_ms)
      this.#sheetTimer = setTimeout(() => this.#beginStage(), this.sheet.expires_in_ms);
    this.draw();
    if (isNews && this.view.state.result?.outcome === "cleared" && this.sheet.picture)
      await showSheet(question, "sheet", this.sheet);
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
    const ahead = [
      guide.headline.countdown?.until_ms,
      ...[state.claim, ...(state.claims ?? [])].map((claim) => claim?.from_ms),
      state.unused_seat?.from_ms,
    ].map((reading) => (reading ?? 0) - nowMs);
    const waits = ahead.filter((leftMs) => leftMs > 0).map((leftMs) => leftMs % 1000);
    if (state.clock && state.phase === "playing") waits.push(1000 - (elapsedMs % 1000));
    if (waits.length && !isOffline && !this.hasEnded)
      this.#clockTimer = setTimeout(() => this.#tick(), Math.min(...waits) + 1);
  }
}
