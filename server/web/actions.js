// What can be done just now. One list gives both the buttons and their keys.

/** @import { Touch } from "./moves.js" */
/** @import { Action } from "./protocol.js" */
/** @import { Room } from "./room.js" */
/** @typedef {{ label: string, key: string, run: () => void, isPrimary?: boolean, isDisabled?: boolean, isOn?: boolean }} Offer */

import { ask, byId, make, setChildren } from "./dom.js";

/**
 * @param {Room} room
 * @returns {Offer[]}
 */
export function actionsOf(room) {
  const { seen } = room;
  const { phase, role, mode, rules, verdict, claim, members, mines_left: left } = seen.state;
  const move = (/** @type {string} */ label, /** @type {string} */ key, /** @type {Action} */ action) => ({
    label,
    key,
    run: () => room.act(action),
  });
  const resign = {
    label: "Resign",
    key: "x",
    run: async () => (await ask("Give up this round?", "Resign")) && room.act({ type: "resign" }),
  };

  if (role === "watcher") {
    const run = () => room.request({ type: "join", room: seen.room, watch: false });
    return seen.hasFreeSeat ? [{ label: "Take the free seat", key: "s", run, isPrimary: true }] : [];
  }
  if (seen.isLaying) {
    const isUnfair = verdict?.fair === false;
    const canSeal = left === 0 && !(rules.fair && (isUnfair || !seen.state.start));
    return [
      { ...move("Fill", "f", { type: "fill" }), isPrimary: left > 0 || Boolean(seen.state.suggested_start) },
      move("Undo", "u", { type: "undo" }),
      move("Clear", "c", { type: "clear" }),
      ...(isUnfair ? [{ ...move("Repair", "r", { type: "repair" }), isPrimary: rules.fair }] : []),
      { ...move("Seal", "e", { type: "seal" }), isPrimary: canSeal },
    ];
  }
  if (phase === "waiting" && role === "sweeper")
    return [{ ...move("Ready", "r", { type: "ready" }), isPrimary: true }];
  if (phase === "waiting" && seen.hasFreeSeat) {
    return [{ label: "Copy the invite link", key: "y", run: () => room.copyLink(), isPrimary: true }];
  }
  if (phase === "over") {
    const label = mode === "duel" ? "Swap and play again" : "Play again";
    return [{ ...move(label, "n", { type: "again" }), isPrimary: true, isDisabled: members[seen.me].ready }];
  }
  if (seen.isSweeping && rules.hints) {
    return [
      move("Hint", "i", { type: "hint" }),
      { label: "Odds", key: "o", run: () => room.toggleOdds(), isOn: room.showsOdds },
      resign,
    ];
  }
  if (claim) {
    const wait = Math.ceil((claim.from_ms - seen.nowMs) / 1000);
    const label = wait > 0 ? `Claim the round in ${wait} s` : "Claim the round";
    return [
      { label, key: "c", run: () => room.request({ type: "claim" }), isDisabled: wait > 0, isPrimary: true },
      resign,
    ];
  }
  return phase === "playing" ? [resign] : [];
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
