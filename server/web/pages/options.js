// The form for the board and the rules, used on the home page and by a room's host.

/** @import { GameSettings, Level, Mode } from "../protocol.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @typedef {Mode | Exclude<GameSettings["kind"], "minesweeper">} Choice */

import { byId } from "../dom.js";
import { PHRASES } from "../phrases.js";

const form = () => /** @type {HTMLFormElement} */ (byId("options"));

/**
 * Reads the form. The server fills in defaults for empty fields, and rejects impossible values.
 * @param {Choice} mode
 * @param {Level} [level] in place of the form's board
 * @returns {GameSettings}
 */
export function settings(mode, level) {
  if (mode === "daily") return { kind: "minesweeper", mode };
  if (mode === "editor") return PHRASES.blankDraft;
  const data = new FormData(form());
  const number = (/** @type {string} */ name, unit = 1) =>
    data.get(name) ? Number(data.get(name)) * unit : undefined;
  if (mode === "battleship") return { kind: mode };
  if (mode === "tictactoe") return { kind: mode, size: number("size"), run: number("run") };
  if (mode === "snake") return { kind: mode, width: number("width"), height: number("height") };
  const isShared = mode === "solo" || mode === "coop";
  const size = { width: number("width"), height: number("height"), mines: number("mines") };
  level ??= /** @type {Level} */ (data.get("level")) || undefined;
  return {
    kind: "minesweeper",
    mode,
    ...(level ? { level } : size),
    time_limit_ms: mode === "flags" ? undefined : number("seconds", 1000),
    lives: isShared ? number("lives") : undefined,
    freeze_ms: mode === "race" || mode === "crossfire" ? number("freeze", 1000) : undefined,
    no_guess: isShared ? data.has("no_guess") : undefined,
    hints: mode === "solo" || data.has("hints"),
    win_by_flags: data.has("win_by_flags"),
    fair: !data.has("any_layout") && !data.has("classic"),
    cascade: !data.has("classic"),
  };
}

/** Validates the form, and points out the first invalid field. */
export function checkForm() {
  const folded = form().closest("details");
  if (folded && !form().checkValidity()) folded.open = true;
  return form().reportValidity();
}

/**
 * @param {RoomView} view
 * @returns {Promise<GameSettings | undefined>} nothing if it was cancelled
 */
export function askForGame(view) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("setup"));
  const mode = /** @type {HTMLSelectElement} */ (byId("setup-mode"));
  byId("setup-options").append(form());
  mode.value = view.minesweeper?.mode ?? view.state.kind;
  fillForm(view);
  // Reset the form when the game changes, since one game's board seldom suits another.
  mode.onchange = () => {
    form().reset();
    showFields(mode.value);
  };
  showFields(mode.value);
  byId("setup-yes").onclick = checkForm;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () =>
      resolve(dialog.returnValue === "yes" ? settings(/** @type {Choice} */ (mode.value)) : undefined);
  });
}

/** @param {RoomView} view */
function fillForm({ state, width, height }) {
  const seconds = (/** @type {number | null | undefined} */ timeMs) => timeMs && timeMs / 1000;
  /** @type {Record<string, unknown>} */
  const values = state.kind === "tictactoe" ? { size: width, run: state.run } : { width, height };
  if (state.kind === "minesweeper") {
    const { rules } = state;
    Object.assign(values, rules, { mines: state.mines, any_layout: !rules.fair, classic: !rules.cascade });
    Object.assign(values, { seconds: seconds(rules.time_limit_ms), freeze: seconds(rules.freeze_ms) });
  }
  form().reset();
  for (const input of form().querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = Boolean(values[input.name]);
    else input.value = `${values[input.name] ?? ""}`;
  }
}

/** @param {string} choice */
function showFields(choice) {
  const fields = new Map([
    ["battleship", []],
    ["daily", []],
    ["snake", ["width", "height"]],
    ["tictactoe", ["size", "run"]],
  ]).get(choice);
  for (const label of form().querySelectorAll("label")) {
    const name = label.control?.getAttribute("name") ?? "";
    label.hidden = fields ? !fields.includes(name) : name === "size" || name === "run";
  }
}
