// The sentences that tell a player where the game stands.

/** @import { Sweep } from "./protocol.js" */
/** @import { Pos, Seen } from "./net/room-view.js" */

/** @param {Seen} seen */
export function title(seen) {
  const { state, width, height } = seen;
  return seen.game?.title(seen) ?? heading(`${state.mode} ${width}x${height}, ${count(state.mines, "mine")}`);
}

/**
 * A game's title as the server words it, made fit for a page.
 * @param {string} text
 */
export function heading(text) {
  return text
    .replace(/^coop/, "co-op")
    .replace(/^./, (letter) => letter.toUpperCase())
    .replace(/(\d)x(\d)/, "$1×$2");
}

/** @param {Seen} seen */
export function winners(seen) {
  return list(
    seen.state.result?.winners.map((player, index) => who(seen, player, index ? "you" : "You")) ?? [],
  );
}

/**
 * What the last sweeps mean for the score.
 * @param {Seen} seen
 */
export function pair(seen) {
  const { sweeps: [first, second] = [], pair_winner: winner, phase } = seen.state;
  if (!first) return undefined;
  if (!second && phase === "over")
    return "No point yet: it goes to the better sweep of this round and the next.";
  if (!second) return `To beat for the point: ${feat(first)} (${who(seen, first.player)}).`;
  if (!winner) return `No point: ${feat(first)} each.`;
  const [better, worse] = first.player === winner ? [first, second] : [second, first];
  return `A point for ${who(seen, winner)}: ${feat(better)} beats ${feat(worse)}.`;
}

/** @param {Seen} seen */
export function rematch(seen) {
  const eager = seen.names((member) => member.ready);
  const others = seen.names((member) => member.role !== "watcher" && !member.ready);
  if (eager.length === 0 || seen.state.phase !== "over") return undefined;
  return seen.state.members[seen.me].ready
    ? `Waiting for ${others.length ? list(others) : "another player"} to play again.`
    : `${list(eager)} ${eager.length > 1 ? "want" : "wants"} to play again.`;
}

/**
 * The ranking of a race that is over.
 * @param {Seen} seen
 */
export function standings(seen) {
  const safeCells = seen.field.length - seen.state.mines;
  /** @type {Record<string, string | undefined>} */
  const ends = { exploded: "hit a mine at", resigned: "gave up at" };
  return (seen.state.standings ?? []).map(({ player, outcome, cells, time_ms: time }) => {
    const reach = `${ends[outcome] ?? "got to"} ${Math.floor((100 * cells) / safeCells)}%`;
    return `${who(seen, player, "You")} ${outcome === "cleared" ? `cleared it in ${duration(time)}` : reach}`;
  });
}

/** @param {string[]} items */
export function list(items) {
  return new Intl.ListFormat("en-GB").format(items);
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
  return timeMs < 60_000 ? `${Math.floor(timeMs / 1000)}.${tenths}\u00a0s` : `${minutes(timeMs)}.${tenths}`;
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

/** @param {Sweep} sweep */
function feat(sweep) {
  if (sweep.conceded) return "a win by resignation";
  return sweep.cleared ? `a clear in ${duration(sweep.time_ms)}` : count(sweep.cells, "cell");
}
