// A game on the page: it takes the server's news and the player's input, and draws.

/** @import { Link } from "../net/link.js" */
/** @import { Touch } from "../games/moves.js" */
/** @import { Action, ClientMessage, ServerMessage } from "../protocol.js" */
/** @import { MinesweeperState, Seen } from "../net/room-view.js" */
/** @typedef {{ rename: (name: string) => void, leave: () => void }} Membership */

import { drawActions } from "../panels/actions.js";
import { Board } from "../board/board.js";
import { listenToChat } from "../panels/chat.js";
import { byId, cancelQuestion, setText, showSection } from "../dom.js";
import { tilesOfBoard } from "../games/index.js";
import { headline } from "../panels/headline.js";
import { copyInvite, copyWithAddress } from "../panels/invite.js";
import { listenToKeys } from "../board/keyboard.js";
import { actionFor, whyNotNow } from "../games/moves.js";
import { drawNotes } from "../panels/notes.js";
import { drawPeople } from "../panels/people.js";
import { listenToPointer } from "../board/pointer.js";
import { closeReplay } from "./replay.js";
import { play } from "../sound.js";
import { listenToSwipes } from "../board/steering.js";
import { minutes, sentence, title, who } from "../text.js";
import { tileOver, tilesOf } from "../games/tiles.js";

/** A mouse crosses cells faster than is worth telling anyone. */
const CURSOR_INTERVAL_MS = 40;
const NOTICE_MS = 6000;

export class Room {
  board = new Board(byId("board"), byId("room"));
  #rival = new Board(byId("rival"), byId("rival-card"));
  /** How the daily board stands, once the attempt is over. @type {Extract<ServerMessage, { type: "daily" }> | undefined} */
  daily;
  /** What a tap or a left click does. @type {Touch} */
  tool = "press";
  showsOdds = false;
  /** How the next ship will lie. */
  isVertical = false;
  hasEnded = false;
  #link;
  /** The state as it was last drawn. @type {MinesweeperState | undefined} */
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
    listenToSwipes(this);
    listenToChat(this);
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
    const { seen } = this;
    if (seen.game && touch === "flag") return this.rotate();
    const action = seen.game
      ? touch === "press" && seen.game.press?.(this, seen.pos(cell))
      : actionFor(touch, cell, seen);
    if (!action) return this.complain(whyNotNow(seen));
    this.act(action);
    play(["open", "chord", "fire"].includes(action.type) ? "open" : "flag");
    if (touch === "start" || touch === "bomb") this.chooseTool("press");
  }

  /** @param {number} cell */
  point(cell) {
    this.board.moveTo(cell);
    this.#drawGhost();
    if (this.#cursorTimer) return;
    this.#cursorTimer = setTimeout(() => {
      this.#cursorTimer = 0;
      const [x, y] = this.seen.pos(this.board.current);
      if (this.seen.isSweeping || (this.seen.hasTurn && !this.seen.game))
        this.#link.tell({ type: "cursor", x, y });
    }, CURSOR_INTERVAL_MS);
  }

  /** @param {Touch} tool */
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

  replay() {
    this.request({ type: "replay", round: this.seen.state.round });
  }

  drawCursors() {
    const { cursors, state } = this.seen;
    const isShown = (/** @type {string} */ player) =>
      state.phase === "playing" && state.members[player]?.online && (state.turn ?? player) === player;
    for (const player of cursors.keys()) if (!isShown(player)) cursors.delete(player);
    for (const board of [this.board, this.#rival]) {
      const own = [...cursors].filter(([player]) => (player === state.rival) === (board === this.#rival));
      board.showCursors(own.map(([player, cell]) => [cell, state.members[player].seat ?? 0]));
    }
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
    const { seen } = this;
    const { state } = seen;
    const [drawn, earlierTitle] = [this.#drawn, byId("title").textContent];
    const hasRounds = state.mode !== "solo" && state.mode !== "daily";
    setText(byId("title"), hasRounds ? `${title(seen)} · round ${state.round}` : title(seen));
    const isNewStage =
      drawn?.phase !== state.phase ||
      drawn.round !== state.round ||
      earlierTitle !== byId("title").textContent;
    if (isNewStage) [this.tool, this.showsOdds, this.daily] = ["press", false, undefined];
    this.#drawBoards();
    if (seen.isSteering && (state.scores?.[seen.me] ?? 0) > (drawn?.scores?.[seen.me] ?? Infinity))
      play("flag");
    if (seen.hasTurn && drawn && drawn.turn !== state.turn) play("call");
    if (isNewStage) this.#beginStage();
    if (state.role !== "watcher" && (state.starts_ms || (isNewStage && state.phase === "playing")))
      closeReplay();
    if (state.hint && `${state.hint.cell}` !== `${this.#drawn?.hint?.cell}`)
      this.#goTo(seen.cell(state.hint.cell));
    this.drawCursors();
    this.#drawn = state;

    const isDecided = state.result && state.role !== "watcher";
    byId("headline").className = seen.isOffline
      ? "bad"
      : isDecided
        ? state.result?.winners.includes(seen.me)
          ? "good"
          : "bad"
        : "";
    byId("lives").hidden = state.lives_left === undefined;
    setText(byId("lives"), `♥ ${state.lives_left}`);
    byId("mines").hidden = Boolean(seen.game);
    setText(byId("mines-left"), `${state.mines_left}`);
    byId("help").hidden = !seen.game;
    byId("sweeping-help").hidden = Boolean(seen.game);
    setText(byId("help"), seen.game?.help ?? "");
    setText(
      byId("invite-title"),
      `${seen.hasFreeSeat ? "Invite a friend" : "Invite a watcher"}: ${seen.room}`,
    );
    drawNotes(this);
    drawPeople(this);
    this.#tick();

    const isAsking = [...seen.unanswered.values()].some((action) => action.type === "odds");
    if (this.showsOdds && !seen.odds && !isAsking && !seen.isOffline) this.act({ type: "odds" });
  }

  #drawBoards() {
    const { seen, board } = this;
    const { game, boards, state, me } = seen;
    const [first, second] = seen.boardNames;
    const rival = state.rival ? who(seen, state.rival) : "Your opponent";
    const captions = game?.captions?.(seen) ?? ["", state.swept_by === me ? `${rival} on your mines` : rival];
    byId("room").dataset.game = state.kind;
    board.element.ariaLabel = game ? "Board" : "Minefield";
    board.draw(
      seen,
      game ? tilesOfBoard(game, seen, first) : tilesOf(seen, this.showsOdds),
      !game && !seen.isLaying,
    );
    board.element.classList.toggle("live", seen.isLaying || seen.isSweeping || seen.hasTurn);
    this.#drawGhost();
    setText(byId("caption"), captions[0]);
    byId("rival-card").hidden = !boards[second];
    if (!boards[second]) return;
    setText(byId("rival-title"), captions[1]);
    const overMines = (/** @type {number} */ cell) =>
      tileOver(boards.rival[cell], boards.rival_layout?.[cell]);
    this.#rival.draw(seen, game ? tilesOfBoard(game, seen, second) : overMines, !game);
  }

  #drawGhost() {
    const ghost = this.seen.game?.ghost?.(this, this.seen.pos(this.board.current));
    this.board.overlay("fits", ghost?.fits ? ghost.cells : []);
    this.board.overlay("clashes", ghost?.fits === false ? ghost.cells : []);
  }

  #beginStage() {
    const { seen } = this;
    const { phase, role, start, result } = seen.state;
    this.complain("");
    if (phase !== "over") this.#goTo(seen.cell(start ?? [(seen.width - 1) >> 1, (seen.height - 1) >> 1]));
    if (result) cancelQuestion();
    if (result && seen.state.daily) this.#link.request({ type: "daily", day: seen.state.daily.day });
    if (!this.#drawn || role === "watcher") return;
    if (result) play(result.winners.includes(seen.me) ? "win" : "loss");
    else if (phase === "waiting" && seen.isAsked) play("call");
  }

  /** @param {number} cell */
  #goTo(cell) {
    this.point(cell);
    this.board.centre(cell);
  }

  /** Draws what changes with the time, and again when any count of seconds does. */
  #tick() {
    const { elapsedMs, nowMs, state, isOffline, isFrozen } = this.seen;
    const limit = state.mode !== "daily" && state.rules?.time_limit_ms;
    setText(byId("clock"), minutes(elapsedMs) + (limit ? ` / ${minutes(limit)}` : ""));
    setText(byId("headline"), headline(this.seen));
    this.board.element.classList.toggle("stale", isOffline || isFrozen);
    drawActions(this);
    clearTimeout(this.#clockTimer);
    const ahead = [state.starts_ms, state.frozen_until_ms, state.claim?.from_ms].map(
      (reading) => (reading ?? 0) - nowMs,
    );
    const waits = ahead.filter((leftMs) => leftMs > 0).map((leftMs) => leftMs % 1000);
    if (state.clock && state.phase === "playing") waits.push(1000 - (elapsedMs % 1000));
    if (waits.length && !isOffline && !this.hasEnded)
      this.#clockTimer = setTimeout(() => this.#tick(), Math.min(...waits) + 1);
  }
}
