// Battleship.

/** @import { Game, StateOf } from "./index.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Pos, Seen } from "../net/room-view.js" */

import { cellName, count, who, winners } from "../text.js";

const stateOf = (/** @type {Seen} */ seen) => /** @type {StateOf<"battleship">} */ (seen.whole);
const isPlacing = (/** @type {Seen} */ seen) => seen.state.phase === "laying" && seen.isAsked;
const lengths = (/** @type {number[]} */ ships) => ships.join("\u00a0");

/** @type {Game} */
export const battleship = {
  title: () => "Battleship",
  help: "Click places a ship, takes it back, or fires. Right-click or r turns the next ship. Arrows and Space do the same.",
  boards: (phase) => (phase === "laying" ? ["own"] : ["enemy", "own"]),
  tiles: {
    ".": ["", "", "water"],
    S: ["ship", "", "ship"],
    o: ["open miss", "•", "miss"],
    x: ["hit", "✕", "hit"],
    X: ["sunk", "✕", "sunk"],
  },

  headline(seen) {
    const { phase, role, result, to_place: left, enemy_player: enemy } = stateOf(seen);
    if (result?.outcome === "sunk") return `${winners(seen)} sank the whole fleet.`;
    if (result) return undefined;
    if (phase !== "laying")
      return `${lastShot(seen)}${seen.hasTurn ? "Your turn: fire" : `${who(seen, seen.state.turn)} is to fire`}.`;
    if (role === "watcher") return "The fleets are being placed.";
    if (!isPlacing(seen))
      return `Sealed. ${enemy ? `${who(seen, enemy)} is still placing ships` : "Waiting for a friend to join"}.`;
    return left.length
      ? `Place a ship of ${count(left[0], "cell")}: ${left.length} to go. Ships may not touch.`
      : "Your fleet is placed. Seal it when you like it.";
  },

  captions(seen) {
    const state = stateOf(seen);
    const caption = (/** @type {string | null | undefined} */ player, /** @type {number[]} */ afloat) =>
      `${player === seen.me ? "Your" : `${player ? who(seen, player) : "The enemy"}'s`} ${afloat.length ? `ships, by length: ${lengths(afloat)}` : "fleet has sunk"}`;
    if (state.phase === "laying")
      return [
        state.to_place.length ? `Lengths to place: ${lengths(state.to_place)}` : "No ship is left to place",
      ];
    return [caption(state.enemy_player, state.enemy_afloat), caption(state.own_player, state.own_afloat)];
  },

  replayCaption: (name) => `${name}'s shots`,

  highlights(seen, board) {
    const { last_shot: shot } = stateOf(seen);
    return shot && board === target(seen) ? [shot.cell] : [];
  },

  press(room, [x, y]) {
    const { seen, isVertical: vertical } = room;
    const length = nextLength(seen, [x, y]);
    if (length) return { type: "ship", x, y, length, vertical };
    if (isPlacing(seen)) return { type: "lift", x, y };
    return seen.hasTurn ? { type: "fire", x, y } : undefined;
  },

  ghost({ seen, isVertical }, [x, y]) {
    const length = nextLength(seen, [x, y]);
    if (!length) return undefined;
    const cells = Array.from({ length }, (_, step) => (isVertical ? [x, y + step] : [x + step, y]))
      .filter(([column, row]) => column < seen.width && row < seen.height)
      .map(([column, row]) => seen.cell([column, row]));
    const isClear = (/** @type {number} */ cell) =>
      [cell, ...seen.neighbours(cell)].every((near) => seen.field[near] !== "S");
    return { cells, fits: cells.length === length && cells.every(isClear) };
  },

  offers(/** @type {Room} */ room) {
    if (!isPlacing(room.seen)) return [];
    const isWhole = stateOf(room.seen).to_place.length === 0;
    return [
      { label: "Rotate", key: "r", run: () => room.rotate(), isOn: room.isVertical },
      { label: "Fill", key: "f", run: () => room.act({ type: "fill" }), isPrimary: !isWhole },
      { label: "Clear", key: "c", run: () => room.act({ type: "clear" }) },
      { label: "Seal", key: "e", run: () => room.act({ type: "seal" }), isPrimary: isWhole },
    ];
  },
};

/** @param {Seen} seen */
function lastShot(seen) {
  const { last_shot: shot } = stateOf(seen);
  if (!shot) return "";
  const effect = { x: "a hit", X: "sunk" }[seen.boards[target(seen)][seen.cell(shot.cell)]] ?? "a miss";
  return `${who(seen, shot.by, "You")} fired at ${cellName(shot.cell)}: ${effect}. `;
}

/**
 * The name of the board that the last shot fell on.
 * @param {Seen} seen
 */
function target(seen) {
  const { last_shot: shot, own_player: own } = stateOf(seen);
  return shot?.by === own ? "enemy" : "own";
}

/**
 * Of the ship that a press on `bow` would place. Fingers are faster than answers.
 * @param {Seen} seen
 * @param {Pos} bow
 * @returns {number | undefined}
 */
function nextLength(seen, bow) {
  const sent = [...seen.unanswered.values()].filter((action) => action.type === "ship").length;
  return isPlacing(seen) && seen.field[seen.cell(bow)] !== "S" ? stateOf(seen).to_place[sent] : undefined;
}
