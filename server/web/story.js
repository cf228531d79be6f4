// The sentences that tell a player where the game stands.

/** @import { Sweep } from "./protocol.js" */
/** @import { Pos, Seen } from "./seen.js" */

/** @param {Seen} seen */
export function headline(seen) {
  const { phase, role, rules, mines, mines_left: left, start, verdict, check_again: checkAgain } = seen.state;
  const [layer, sweeper] = [seen.seated("layer")?.name, seen.seated("sweeper")?.name];
  if (seen.isOffline) return "Reconnecting… your game is safe.";
  if (phase === "over") return ending(seen);
  if (seen.isLaying) {
    if (left > 0) return `Hide your mines: ${left} of ${mines} to go.`;
    if (rules.fair && !start) return "All mines are laid. Choose where the sweeper starts.";
    if (rules.fair && verdict?.fair === false)
      return "Only a fair board can be sealed. Move some mines, or repair.";
    return "All mines are laid. Seal the board when you like it.";
  }
  if (phase === "laying")
    return layer ? `${layer} is laying the mines.` : "Waiting for someone to lay the mines.";
  if (phase === "waiting" && role === "sweeper") {
    return `Sealed${rules.fair ? ", and proven fair" : ""}. Your clock starts when you are ready.`;
  }
  if (phase === "waiting")
    return `Sealed. Waiting for ${sweeper ? `${sweeper} to be ready` : "a friend to join"}.`;
  if (role !== "sweeper") return `${sweeper ?? "Someone"} is sweeping.`;
  if (checkAgain) return "As many flags as mines, but some are wrong: check again.";
  return rules.win_by_flags
    ? "Open every safe cell, or flag every mine."
    : "Open every cell that holds no mine.";
}

/** @param {Seen} seen */
export function title(seen) {
  return `${seen.state.mode === "duel" ? "Duel" : "Solo"} ${seen.width}×${seen.height}, ${count(seen.state.mines, "mine")}`;
}

/**
 * What the last sweeps mean for the score.
 * @param {Seen} seen
 */
export function pair(seen) {
  const { sweeps: [first, second] = [], pair_winner: winner, phase } = seen.state;
  if (!first || (!second && phase === "over")) return undefined;
  if (!second) return `To beat for the point: ${feat(first)} (${who(seen, first.player)}).`;
  if (!winner) return `No point: ${feat(first)} each.`;
  const [better, worse] = first.player === winner ? [first, second] : [second, first];
  return `A point for ${who(seen, winner)}: ${feat(better)} beats ${feat(worse)}.`;
}

/** @param {Seen} seen */
export function rematch(seen) {
  const [eager] = Object.entries(seen.state.members).find(([, member]) => member.ready) ?? [];
  if (!eager || seen.state.phase !== "over") return undefined;
  return eager === seen.me
    ? "Waiting for the other player to play again."
    : `${who(seen, eager)} wants to play again.`;
}

/**
 * @param {Seen} seen
 * @param {string | null | undefined} player
 * @param {string} you
 */
export function who(seen, player, you = "you") {
  return player === seen.me ? you : (seen.state.members[player ?? ""]?.name ?? "A player who has left");
}

/**
 * Such as `c4`.
 * @param {Pos} pos
 */
export function cellName([x, y]) {
  const letter = (/** @type {number} */ index) => String.fromCharCode(97 + index);
  return `${x < 26 ? "" : letter(Math.floor(x / 26) - 1)}${letter(x % 26)}${y + 1}`;
}

/** @param {number} timeMs */
export function duration(timeMs) {
  const tenths = Math.floor(timeMs / 100) % 10;
  return timeMs < 60_000 ? `${Math.floor(timeMs / 1000)}.${tenths} s` : `${minutes(timeMs)}.${tenths}`;
}

/** @param {number} timeMs */
export function minutes(timeMs) {
  return `${Math.floor(timeMs / 60_000)}:${String(Math.floor(timeMs / 1000) % 60).padStart(2, "0")}`;
}

/**
 * @param {number} number
 * @param {string} thing
 */
export function count(number, thing) {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}

/**
 * Turns a refusal's clause into a sentence. One that opens with a cell's name keeps it as it is.
 * @param {string} clause
 */
export function sentence(clause) {
  return `${clause.replace(/^[a-z](?![a-z]?\d)/, (letter) => letter.toUpperCase())}.`;
}

/** @param {Seen} seen */
function ending(seen) {
  const { result, swept_by: sweptBy, mode } = seen.state;
  const [sweeper, time, winner] = [who(seen, sweptBy, "You"), duration(seen.elapsedMs), result?.winners[0]];
  /** @type {Record<string, string | undefined>} */
  const events = {
    cleared: `${sweeper} cleared the board in ${time}.`,
    exploded: `${sweeper} hit a mine after ${time}.`,
    timeout: `${sweeper} ran out of time.`,
    resigned:
      winner && winner === sweptBy
        ? `${seen.state.role === "layer" ? "You" : "The layer"} gave up.`
        : `${sweeper} gave up.`,
  };
  const event = events[result?.outcome ?? ""] ?? "The round is over.";
  return mode === "duel" && winner ? `${event} ${who(seen, winner, "You")} won the round.` : event;
}

/** @param {Sweep} sweep */
function feat(sweep) {
  if (sweep.conceded) return "a win by resignation";
  return sweep.cleared ? `a clear in ${duration(sweep.time_ms)}` : count(sweep.cells, "cell");
}
