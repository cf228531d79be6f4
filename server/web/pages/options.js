// The dialog that chooses a game, its board and its rules. It shows only the fields that the game uses.

/** @import { GameSettings, Level, Mode } from "../protocol.js" */
/** @import { RoomView } from "../net/room-view.js" */
/** @typedef {Mode | Exclude<GameSettings["kind"], "minesweeper">} Choice */

import { byId, setText } from "../dom.js";
import { PHRASES } from "../phrases.js";
import { sentence } from "../text.js";

export const USUAL_SERIES = { everyone_finishes: true, rounds: 5 };

const form = () => /** @type {HTMLFormElement} */ (byId("options"));
const chooser = () => /** @type {HTMLSelectElement} */ (byId("setup-mode"));

/**
 * @param {Choice} mode
 * @returns {GameSettings}
 */
export function usualSettings(mode) {
  if (mode === "editor") return PHRASES.blankDraft;
  if (mode === "battleship" || mode === "tictactoe" || mode === "snake") return { kind: mode };
  return { kind: "minesweeper", mode };
}

/**
 * @param {(game: GameSettings, isPublic: boolean) => Promise<unknown>} start If it rejects, its cause is shown,
 *   and the dialog stays open with all that was typed.
 * @param {{ view: RoomView, cost: string }} [room] the room whose game is changed, and what that would lose
 */
export function askForGame(start, room) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("setup"));
  if (room) fillForm(room.view);
  setText(byId("setup-cost"), room?.cost ?? "");
  setText(byId("setup-yes"), room ? "Change" : "Start");
  setText(byId("setup-error"), "");
  byId("listing").hidden = Boolean(room);
  // One game's board seldom suits another.
  chooser().onchange = () => {
    for (const name of ["level", "width", "height", "mines"])
      /** @type {HTMLInputElement} */ (form().elements.namedItem(name)).value = "";
    showFields();
  };
  form().onchange = showFields;
  form().onsubmit = (event) => {
    if (event.submitter !== byId("setup-yes")) return;
    event.preventDefault();
    start(readForm(), /** @type {HTMLInputElement} */ (byId("public")).checked).then(
      () => dialog.close(),
      (error) => setText(byId("setup-error"), sentence(error.message)),
    );
  };
  showFields();
  dialog.showModal();
}

/** A hidden field is disabled too, so that it is neither checked nor read. */
function showFields() {
  const level = /** @type {HTMLSelectElement} */ (form().elements.namedItem("level"));
  const points = /** @type {HTMLInputElement} */ (form().elements.namedItem("everyone_finishes"));
  for (const label of form().querySelectorAll("label")) {
    const games = label.dataset.for?.split(" ");
    if (!games) continue;
    const isReplaced =
      ("custom" in label.dataset && level.value !== "") || ("series" in label.dataset && !points.checked);
    label.hidden = isReplaced || !games.includes(chooser().value);
    label.control?.toggleAttribute("disabled", label.hidden);
  }
}

/** @returns {GameSettings} The server fills in what is left empty. */
function readForm() {
  const game = usualSettings(/** @type {Choice} */ (chooser().value));
  const data = new FormData(form());
  const number = (/** @type {string} */ name, unit = 1) =>
    data.get(name) ? Number(data.get(name)) * unit : undefined;
  const tick = (/** @type {string} */ name, value = true) => (data.has(name) ? value : undefined);
  const size = { width: number("width"), height: number("height") };
  if (game.kind === "battleship") return game;
  if (game.kind === "tictactoe") return { ...game, size: number("size"), run: number("run") };
  if (game.kind === "snake") return { ...game, ...size };
  return {
    ...game,
    ...size,
    level: /** @type {Level} */ (data.get("level")) || undefined,
    mines: number("mines"),
    time_limit_ms: number("seconds", 1000),
    lives: number("lives"),
    freeze_ms: number("freeze", 1000),
    everyone_finishes: tick("everyone_finishes"),
    rounds: number("rounds"),
    no_guess: tick("no_guess"),
    hints: tick("hints"),
    win_by_flags: tick("win_by_flags"),
    fair: tick("any_layout", false) ?? tick("classic", false),
    cascade: tick("classic", false),
  };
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
  chooser().value = state.kind === "minesweeper" ? state.mode : state.kind;
  form().reset();
  for (const input of form().querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = Boolean(values[input.name]);
    else input.value = `${values[input.name] ?? ""}`;
  }
}
