// The form of board and rules: on the home page, and in a room for its host.

/** @import { GameSettings, Level, Mode } from "./protocol.js" */
/** @import { Seen } from "./seen.js" */

import { byId } from "./dom.js";

const form = () => /** @type {HTMLFormElement} */ (byId("options"));

/**
 * What is left out takes the server's default, and the server names what is impossible.
 * @param {Mode} mode
 * @param {Level} [level] in place of the form's board
 * @returns {GameSettings}
 */
export function settings(mode, level) {
  if (mode === "daily") return { kind: "minesweeper", mode };
  const data = new FormData(form());
  const number = (/** @type {string} */ name, unit = 1) =>
    data.get(name) ? Number(data.get(name)) * unit : undefined;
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

/**
 * @param {Seen} seen
 * @returns {Promise<GameSettings | undefined>} nothing if it was cancelled
 */
export function askForGame(seen) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("setup"));
  const mode = /** @type {HTMLSelectElement} */ (byId("setup-mode"));
  byId("setup-options").append(form());
  mode.value = seen.state.mode;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () =>
      resolve(dialog.returnValue === "yes" ? settings(/** @type {Mode} */ (mode.value)) : undefined);
  });
}
