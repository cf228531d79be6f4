// The page's membership of one room, from the first request until it ends.

/** @import { Received, Disconnect, Refusal } from "../net/link.js" */
/** @import { Action, ClientMessage } from "../protocol.js" */
/** @import { Seat } from "../net/seats.js" */
/** @import { Snapshot } from "../net/room-view.js" */

import { isMuted, showChat, unreadOf } from "../panels/chat.js";
import { ROOT, byId } from "../dom.js";
import { showNotice } from "../panels/notice.js";
import { cancelQuestion } from "../panels/questions.js";
import { PHRASES } from "../phrases.js";
import { setPublicUrl, showInvite } from "../panels/invite.js";
import { Link } from "../net/link.js";
import { showReplay } from "./replay.js";
import { Room } from "./room.js";
import { keep, keepName, release } from "../net/seats.js";
import { RoomView } from "../net/room-view.js";
import { cellName, count, heading } from "../text.js";

/** @typedef {{ code: Refusal["code"], message: string }} Ending */

/** Applies the server's messages to the room's view, and keeps the saved seat up to date. */
export class Session {
  /** @type {Room | undefined} */
  #room;
  /** @type {Extract<Received, { type: "welcome" }> | undefined} */
  #welcome;
  /** @type {number | undefined} */
  #leaving;

  /** The moves that were under way when the connection was lost. @type {Action[]} */
  #unanswered = [];
  #seat;
  #link;
  #options;

  /**
   * @param {Seat} seat
   * @param {ClientMessage} entry
   * @param {{ then?: ClientMessage, waiting: () => void, ended: (ending: Ending) => void }} options
   */
  constructor(seat, entry, options) {
    this.#seat = seat;
    this.#options = options;
    this.#link = new Link(seat, entry, {
      heard: (message) => this.#hear(message),
      lost: (disconnect) => this.#lose(disconnect),
      ended: (refusal) => this.#end(refusal),
    });
  }

  /** @param {Received} message */
  #hear(message) {
    const room = this.#room;
    const asked = room?.view.pending.get(message.id ?? 0);
    room?.view.pending.delete(message.id ?? 0);
    if (message.type === "welcome") {
      this.#welcome = message;
      setPublicUrl(message.public_url);

      // Save the token before taking the seat, so that a reload in between cannot lock us out of it.
      if (this.#seat.room) keep(this.#seat);
    } else if (message.type === "snapshot") {
      this.#replace(message);
    } else if (!room) {
      // Nothing else comes before the first snapshot.
    } else if (message.type === "diff") {
      if (room.view.apply(message)) room.draw();
      else this.#link.reconnect();
    } else if (message.type === "cursor") {
      room.view.cursors.set(message.player, room.view.cell([message.x, message.y]));
      room.drawCursors();
    } else if (message.type === "chat") {
      showChat([message], false);
      unreadOf(room.view, [message]);
      if (message.from !== room.view.me && !isMuted(message.from))
        showNotice(`${message.name}: ${message.text}`);
    } else if (message.type === "history") {
      showChat(message.lines, true);
      const unread = unreadOf(room.view, message.lines);
      if (unread.length)
        showNotice(
          `${count(unread.length, "unread message")}. ${unread.at(-1)?.name}: ${unread.at(-1)?.text}`,
          "",
          true,
        );
    } else if (message.type === "replay") {
      // On a slow network, the next round may have begun since it was asked for.
      if (!room.view.isPlaying) showReplay(message.replay);
    } else if (message.type === "odds") {
      room.view.odds = message.probabilities;
      room.draw();
    } else if (message.type === "error" && message.id && !room.answers.has(message.id)) {
      if (asked?.type === "odds" && room.showsOdds) room.toggleOdds();
      room.showError(message.message);
    } else if (message.type === "ok" && message.id && message.id === this.#leaving) {
      release(this.#seat, true);
      // Replace the history entry, or the Back button would take the seat again.
      location.replace(ROOT);
    }
    if (message.id) room?.answered(message);
  }

  /** @param {Snapshot} snapshot */
  #replace(snapshot) {
    const earlier = this.#room?.view;

    if (earlier?.isOffline && earlier.state.role !== "watcher" && snapshot.state.role === "watcher") {
      return this.#end({ code: "removed", message: PHRASES.seatLost });
    }
    const view = new RoomView(this.#welcome?.player ?? "", snapshot);
    Object.assign(this.#seat, { room: view.room, summary: heading(view.guide.title) });
    // Do not save a watcher: there is nothing to resume, and the entry could shadow a real seat.
    if (view.state.role === "watcher") release(this.#seat, true);
    else keep(this.#seat);
    if (earlier?.state.role === "watcher" && view.state.role !== "watcher")
      history.replaceState(null, "", location.pathname);
    if (!this.#room) {
      const address = new URL(`r/${view.room}${location.search}`, ROOT);
      if (
        !location.pathname.startsWith(`${ROOT.pathname}r/`) &&
        !(byId("home").hidden && byId("page").hidden)
      )
        history.pushState(null, "", address);
      else history.replaceState(null, "", address);
      showInvite(view.room);
      const leave = () => (this.#leaving = this.#room?.request({ type: "leave" }));
      this.#room = new Room(view, this.#link, {
        rename: (name) => void this.#rename(name).catch((error) => this.#room?.showError(error.message)),
        leave,
      });
      if (this.#options.then) this.#room.request(this.#options.then);
    }
    view.seenRound = earlier?.seenRound ?? 0;
    for (const [id, action] of earlier?.pending ?? []) view.pending.set(id, action);
    this.#room.view = view;
    this.#room.draw();
    const lost = this.#unanswered
      .splice(0)
      .filter((action) => view.cellsOf(action).length && !view.shows(action));
    const named = lost.map(
      (action) =>
        `${action.type === "mark" && action.mark === "flag" ? "flag" : action.type} ${cellName(view.pos(view.cellsOf(action)[0]))}`,
    );
    if (lost.length && earlier?.state.round === view.state.round && !view.state.result)
      showNotice(`Connected again. Not made: ${named.join(", ")}.`, "bad", true);
  }

  /**
   * A room learns the name on entry, so a new one takes a new connection.
   * @param {string} name
   */
  async #rename(name) {
    await this.#room?.ask({ type: "set_name", name });
    keepName((this.#seat.name = name));
    this.#link.reconnect();
  }

  /** @param {Disconnect} disconnect */
  #lose(disconnect) {
    if (!this.#room) return this.#options.waiting();
    this.#room.view.isOffline = true;
    if (disconnect !== "silent")
      this.#room.view.stoppedAt = disconnect === "stopped" ? performance.now() : undefined;
    this.#unanswered.push(...this.#room.view.pending.values());
    this.#room.lost();
    this.#room.draw();
  }

  /** @param {Ending} ending */
  #end(ending) {
    this.#link.close();
    cancelQuestion();
    if (this.#room) this.#room.hasEnded = true;
    release(this.#seat, ending.code === "removed" || ending.code === "no_such_room");
    this.#options.ended(ending);
  }
}
