// What can be done just now. One list gives both the buttons and their keys.

/** @import { Touch } from "../games/moves.js" */
/** @import { Action } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
/** @typedef {{ label: string, key: string, run: () => void, isPrimary?: boolean, isDisabled?: boolean, isOn?: boolean }} Offer */

import { ask, byId, make, setChildren } from "../dom.js";
import { who } from "../text.js";

/**
 * @param {Room} room
 * @returns {Offer[]}
 */
export function actionsOf(room) {
  const { seen } = room;
  const { phase, role, mode, rules, verdict, members, paused, mines_left: left } = seen.state;
  const move = (/** @type {string} */ label, /** @type {string} */ key, /** @type {Action} */ action) => ({
    label,
    key,
    run: () => room.act(action),
  });
  const isUnfair = verdict?.fair === false;
  const canSeal = seen.isLaying && left === 0 && !(rules.fair && (isUnfair || !seen.state.start));
  const again =
    mode === "duel" ? "Swap and play again" : mode === "daily" ? "Try again, unranked" : "Play again";
  const sit = () => room.request({ type: "join", room: seen.room, watch: false });
  const cost = seen.state.out ? " If you stay, the cells that you opened may still win it." : "";
  const resign = async () =>
    (await ask(`Give up this round${mode === "coop" ? " for everyone" : ""}?${cost}`, "Resign")) &&
    room.act({ type: "resign" });
  const [isSeated, isOver, hasHints] = [role !== "watcher", phase === "over", seen.isSweeping && rules.hints];
  const isInviting = phase !== "playing" && !isOver && isSeated && members[seen.me].ready && seen.hasFreeSeat;
  const mayPause = mode === "solo" && phase === "playing" && isSeated && seen.state.clock;

  /** @type {[unknown, Offer][]} */
  const offers = [
    [!isSeated && seen.hasFreeSeat, { label: "Take the free seat", key: "t", run: sit, isPrimary: true }],
    [
      seen.isLaying,
      { ...move("Fill", "f", { type: "fill" }), isPrimary: left > 0 || Boolean(seen.state.suggested_start) },
    ],
    [seen.isLaying, move("Undo", "u", { type: "undo" })],
    [seen.isLaying, move("Clear", "c", { type: "clear" })],
    [seen.isLaying && isUnfair, { ...move("Repair", "r", { type: "repair" }), isPrimary: rules?.fair }],
    [seen.isLaying, { ...move("Seal", "e", { type: "seal" }), isPrimary: canSeal }],
    [phase === "waiting" && seen.isAsked, { ...move("Ready", "r", { type: "ready" }), isPrimary: true }],
    [
      isInviting && !seen.state.starts_ms,
      { label: "Copy the invite link", key: "y", run: () => room.copyLink(), isPrimary: true },
    ],
    [
      isOver && isSeated,
      { ...move(again, "n", { type: "again" }), isPrimary: true, isDisabled: !seen.isAsked },
    ],
    [isOver && room.daily?.line, { label: "Copy my result", key: "y", run: () => room.copyResult() }],
    [isOver && seen.state.clock && mode !== "daily", { label: "Replay", key: "r", run: () => room.replay() }],
    [hasHints, move("Hint", "i", { type: "hint" })],
    [hasHints, { label: "Odds", key: "o", run: () => room.toggleOdds(), isOn: room.showsOdds }],
    [mayPause, move(paused ? "Go on" : "Pause", "z", { type: "pause", paused: !paused })],
    [
      seen.state.claim &&
        isSeated &&
        !seen.isOffline &&
        !(phase === "laying" && (seen.game ? seen.isAsked : seen.isLaying)),
      claim(room),
    ],
    [phase === "playing" && isSeated, { label: "Resign", key: "x", run: resign }],
  ];
  return [
    ...(seen.game?.offers?.(room) ?? []),
    ...offers.filter(([isDue]) => isDue).map(([, offer]) => offer),
  ];
}

/**
 * @param {Room} room
 * @returns {Offer}
 */
function claim(room) {
  const { phase, claim, mode } = room.seen.state;
  const [wait, absent] = [room.seen.secondsTo(claim?.from_ms ?? 0), who(room.seen, claim?.against)];
  const isPlaying = phase === "playing";
  const label = isPlaying && mode !== "race" ? "Claim the round" : `Go on without ${absent}`;
  const run = async () =>
    (isPlaying || (await ask(`Free the seat of ${absent}, with any board laid from it?`, "Free it"))) &&
    room.request({ type: "claim" });
  return {
    label: wait > 0 ? `${label} in ${wait} s` : label,
    key: "c",
    run,
    isDisabled: wait > 0,
    isPrimary: isPlaying,
  };
}

/** @param {Room} room */
export function drawActions(room) {
  const buttons = actionsOf(room).map(({ label, key, run, isPrimary, isDisabled = false, isOn }) => {
    const onclick = (/** @type {MouseEvent} */ { detail: clicks }) => {
      // The second half of a double click would land on whichever button has taken the place.
      if (clicks <= 1 || key === "u") run();
      // So that Space goes to the board next, and not to this button again.
      if (!document.querySelector("dialog[open]")) room.board.element.focus({ preventScroll: true });
    };
    const state = {
      className: isPrimary ? "primary" : "",
      disabled: isDisabled,
      ariaPressed: isOn?.toString() ?? null,
    };
    return make(
      "button",
      { ...state, onclick, ariaKeyShortcuts: key },
      label,
      make("kbd", { ariaHidden: "true" }, key),
    );
  });
  setChildren(byId("actions"), buttons);

  /** @type {Partial<Record<Touch, string>>} */
  const tools = room.seen.isLaying
    ? { press: "Mine", start: "Start" }
    : room.seen.isSweeping
      ? { press: "Dig", flag: "Flag", question: "Mark" }
      : room.seen.mayBomb
        ? { press: "Dig", bomb: "Bomb" }
        : {};
  const switches = Object.entries(tools).map(([tool, label]) =>
    make(
      "button",
      { ariaPressed: `${room.tool === tool}`, onclick: () => room.chooseTool(/** @type {Touch} */ (tool)) },
      label,
    ),
  );
  setChildren(byId("tools"), switches);
}
