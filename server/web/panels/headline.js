// The one sentence that says what is going on, and what is ours to do.

/** @import { Seen } from "../net/room-view.js" */

import { duration, list, who, winners as winnersOf } from "../text.js";

/** @type {Record<string, string | undefined>} */
const INVITATIONS = {
  race: "The same board for everyone, and the first to clear it wins. Are you ready?",
  flags: "Take turns to find the mines. More than half of them wins. Are you ready?",
  crossfire: "Both boards are sealed, and the first to clear one wins. Are you ready?",
  daily: "One board a day for everyone, and only a first attempt is ranked. Are you ready?",
};

/** @type {Record<string, string | undefined>} */
const SIGHTS = {
  race: "The race is on. The board stays hidden until it is over.",
  crossfire: "Each is sweeping the other's board.",
  coop: "They are sweeping together.",
  daily: "Today's board is being swept, and stays hidden from watchers.",
};

/** @param {Seen} seen */
export function headline(seen) {
  const { phase, starts_ms: starts } = seen.state;
  if (seen.stoppedAt)
    return "The server has stopped, or its host has quit. The game goes on when it is back.";
  if (seen.isOffline) return "Reconnecting… your game is safe.";
  const part = seen.isSteering ? `, snake ${seen.letter(seen.me)}` : "";
  if (starts) return `Get set${part}: ${Math.max(1, seen.secondsTo(starts))}…`;
  const own = seen.game?.headline(seen);
  if (own) return own;
  if (phase === "over") return ending(seen);
  if (phase === "laying") return laying(seen);
  return phase === "waiting" ? waiting(seen) : playing(seen);
}

/** @param {Seen} seen */
function laying(seen) {
  const { rules, mines, mines_left: left, verdict, mode, role } = seen.state;
  const layers = seen.names((member) => member.role === "layer");
  if (!seen.isLaying) {
    if (layers.length) return `${list(layers)} ${layers.length > 1 ? "are" : "is"} laying the mines.`;
    return mode === "crossfire" && role !== "watcher"
      ? "Sealed. Waiting for a friend to join."
      : "Waiting for someone to lay the mines.";
  }
  if (left > 0) return `Hide your mines: ${left} of ${mines} to go.`;
  if (seen.lacksOnlyStart) return "All mines are laid. Choose where the sweeper starts.";
  if (rules.fair && verdict?.fair === false)
    return "Only a fair board can be sealed. Move some mines, or repair.";
  return "All mines are laid. Seal the board when you like it.";
}

/** @param {Seen} seen */
function waiting(seen) {
  const { mode, rules } = seen.state;
  if (seen.isAsked)
    return (
      INVITATIONS[mode] ??
      `Sealed${rules.fair ? ", and proven fair" : ""}. Your clock starts when you are ready.`
    );
  const unready = seen.names((member) => member.role !== "watcher" && !member.ready);
  const awaited = unready.length ? `${list(unready)} to be ready` : "a friend to join";
  return `${mode === "duel" ? "Sealed. " : ""}Waiting for ${awaited}.`;
}

/** @param {Seen} seen */
function playing(seen) {
  const { mode, role, rules, turn, out, check_again: checkAgain, frozen_until_ms: thaws } = seen.state;
  if (turn) return turn === seen.me ? "Your turn: find a mine." : `It is ${who(seen, turn)}'s turn.`;
  if (seen.state.paused) return "Paused. The clock stands, and this round sets no record.";
  if (role !== "sweeper")
    return (
      SIGHTS[mode] ?? `${seen.names((member) => member.role === "sweeper")[0] ?? "Someone"} is sweeping.`
    );
  if (out) return "You are out, but stay: if nobody clears the board, the most open cells win.";
  if (seen.isFrozen) return `A mine! You are frozen for ${seen.secondsTo(thaws ?? 0)} s.`;
  if (checkAgain) return "As many flags as mines, but some are wrong: check again.";
  if (mode === "race" || mode === "crossfire")
    return rivalOut(seen) ?? "Be the first to open every safe cell.";
  return rules.win_by_flags
    ? "Open every safe cell, or flag every mine."
    : "Open every cell that holds no mine.";
}

/**
 * In crossfire each sees the other hit a mine.
 * @param {Seen} seen
 */
function rivalOut(seen) {
  const { rival, rules, progress } = seen.state;
  if (!rival || !progress || rules.freeze_ms || !seen.boards.rival.includes("X")) return undefined;
  const wayOn =
    progress[seen.me] > progress[rival]
      ? "You are ahead, and will win however far you get."
      : "Open more cells than they did, and you win.";
  return `${who(seen, rival)} is out. ${wayOn}`;
}

/** @param {Seen} seen */
function ending(seen) {
  const { result, swept_by: sweptBy, mode, role, scores } = seen.state;
  const [sweeper, time, winner] = [who(seen, sweptBy, "You"), duration(seen.elapsedMs), result?.winners[0]];
  const winners = winnersOf(seen);
  const unfinished = winner
    ? `Nobody cleared the board. ${winners} got furthest.`
    : "Nobody cleared the board: a tie.";
  /** @type {Record<string, string | undefined>} */
  const contested = {
    cleared: `${winners} cleared the board first, in ${time}.`,
    exploded: unfinished,
    timeout: unfinished,
    resigned: `${winners} won by resignation.`,
    majority: `${winners} won, ${Object.values(scores ?? {})
      .sort((a, b) => b - a)
      .join(" to ")}.`,
    draw: seen.game ? "A draw." : "A draw: each found half of the mines.",
  };
  /** @type {Record<string, string | undefined>} */
  const alone = {
    cleared: mode === "coop" ? `Cleared together in ${time}.` : `${sweeper} cleared the board in ${time}.`,
    exploded: `${sweeper} hit a mine after ${time}.`,
    timeout: mode === "coop" ? "The time ran out." : `${sweeper} ran out of time.`,
    resigned:
      winner && winner === sweptBy
        ? `${role === "layer" ? "You" : "The layer"} gave up.`
        : `${sweeper} gave up.`,
  };
  const events = seen.game || ["race", "crossfire", "flags"].includes(mode) ? contested : alone;
  const event = events[result?.outcome ?? ""] ?? "The round is over.";
  return mode === "duel" && winner ? `${event} ${winners} won the round.` : event;
}
