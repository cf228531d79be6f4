// Turns the guide's offers and tools into buttons and keys.
/** @import { CellInput } from "../games/index.js" */
/** @import { Offer, OfferKind, ToolKind } from "../guide.js" */
/** @import { ClientMessage } from "../protocol.js" */
/** @import { Received } from "../net/link.js" */
/** @import { Room } from "../pages/room.js" */
import { ROOT, byId, make, setChildren } from "../dom.js";
import { enter } from "../pages/entry.js";
import { showSheet } from "../pages/sheet.js";
import { askForBoard, saveBoard, showSpoilers } from "./editor.js";
import { ask, askForFields } from "./questions.js";
import { heading } from "../text.js";

/** An offer without a key gets no button under the board. @type {Partial<Record<OfferKind, string>>} */
const KEYS = {
  claim: "c",
  sit: "t",
  rotate: "r",
  fill: "f",
  undo: "u",
  clear: "c",
  repair: "r",
  seal: "e",
  ready: "r",
  invite: "y",
  again: "n",
  copy_result: "y",
  replay: "r",
  hint: "i",
  odds: "o",
  pause: "z",
  restart: "backspace",
  sit_out: "z",
  go_on: "*",
  resign: "x",
  lay_next: "n",
  last_replay: ",",
  redo: "x",
  mirror: "b",
  write: "i",
  resize: "z",
  load: "o",
  save: ";",
  copy_spoilers: "#",
  test_play: "n",
  explain: "=",
  step_back: "<",
  step_on: ">",
  hard_step: "b",
  last_step: "e",
  publish: "!",
  unseal: "u",
  make_puzzle: "!",
  lay_own: "b",
  try_board: "o",
  reveal: "m",
  ranking: "o",
};
/** The buttons that are pressed several times in a row. */
const REPEATED = ["undo", "redo", "step_back", "step_on", "hard_step"];
/** @type {Partial<Record<ToolKind, CellInput>>} */
const INPUTS = { start: "start", lock: "lock", flag: "flag", mark: "question", bomb: "bomb" };

/**
 * Asks for confirmation if the offer needs it, and then sends its request or handles it locally.
 * @param {Room} room
 * @param {Offer} offer
 */
export function take(room, offer) {
  return carryOut(room, offer).catch((error) => room.showError(error.message));
}

/**
 * @param {Room} room
 * @param {Offer} offer
 */
async function carryOut(room, offer) {
  const { kind, confirm, fields, then } = offer;
  const request = /** @type {ClientMessage | undefined} */ (offer.request);
  if (kind === "change_game") return room.changeGame(confirm?.text ?? "");
  const other = offer.choices?.[0];
  const box = make("input", { type: "checkbox" });
  const controls = other ? [make("label", { className: "switch" }, heading(other.label), box)] : [];
  if (confirm && !(await ask(confirm.text, heading(confirm.yes), { controls }))) return;
  if (box.checked) return void room.request(/** @type {ClientMessage} */ (other?.request));
  if (kind === "leave") room.leave();
  else if (fields) await askForFields(offer, (filled) => room.ask(filled).then(showIfPuzzle));
  else if (request?.type === "create") await enter(offer);
  else if (request?.type === "puzzle") await showSheet(request);
  else if (request && then) [request, /** @type {ClientMessage} */ (then)].forEach((it) => room.request(it));
  else if (request) room.request(request);
  else if (kind === "load") await askForBoard(room);
  else if (kind === "save") await saveBoard(room);
  else if (kind === "copy_spoilers") await showSpoilers(room);
  else if (kind === "reveal") room.reveal();
  else if (kind === "invite") await room.copyLink();
  else if (kind === "copy_result") await room.copyResult();
  else if (kind === "odds") room.toggleOdds();
  else if (kind === "rotate") room.rotate();
}

/** @param {Received} answer */
function showIfPuzzle(answer) {
  if (answer.type === "puzzle") location.assign(new URL(`p/${answer.puzzle}`, ROOT));
}

/** @param {Room} room */ export function actionsOf(room) {
  const { view } = room;
  return view.guide.offers.flatMap((offer) => {
    const { kind, from_ms: from, is_primary: isPrimary } = offer;
    const key = KEYS[kind];
    // The link has a card of its own, and a button here only while it is the next step.
    if (!key || (kind === "invite" && !isPrimary) || (from && view.isOffline)) return [];
    const wait = Math.ceil(((from ?? 0) - view.nowMs) / 1000);
    return {
      kind,
      key,
      isPrimary,
      label: heading(wait > 0 ? `${offer.label} in ${wait} s` : offer.label),
      isDisabled: Boolean(offer.is_disabled) || wait > 0 || (kind === "copy_result" && !room.sheet?.share),
      isOn: kind === "odds" ? room.showsOdds : kind === "rotate" ? room.isVertical : undefined,
      run: () => take(room, offer),
    };
  });
}

/** @param {Room} room */
export function drawActions(room) {
  const buttons = actionsOf(room).map(({ kind, label, key, run, isPrimary, isDisabled, isOn }) => {
    const onclick = (/** @type {MouseEvent} */ { detail: clicks }) => {
      // Ignore the second click of a double click: it may land on a button that replaced the first.
      if (clicks <= 1 || REPEATED.includes(kind)) void run();
      // Focus the board, so that Space acts on it and not on this button again.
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
      make("kbd", { ariaHidden: "true" }, kind === "restart" ? "F2" : key),
    );
  });
  setChildren(byId("actions"), buttons);
  const switches = room.view.guide.tools.map(({ kind, label }) => {
    const input = INPUTS[kind] ?? "press";
    return make(
      "button",
      { ariaPressed: `${room.tool === input}`, onclick: () => room.chooseTool(input) },
      heading(label),
    );
  });
  setChildren(byId("tools"), switches.length > 1 ? switches : []);
}
