// Shows a finished round again. The replay says which cells each move changed.

/** @import { Replay, Step } from "../protocol.js" */
/** @import { Tile } from "../games/index.js" */

import { Board } from "../board/board.js";
import { byId, copy, make, setText } from "../dom.js";
import { linkTo } from "../panels/invite.js";
import { gameNamed } from "../games/index.js";
import { saveReplayFile } from "./replay-file.js";
import { writeRuns } from "../net/room-view.js";
import { cellName, count, duration, heading } from "../text.js";
import { PHRASES } from "../phrases.js";

/** Longer pauses between moves are cut to this, so that the viewer does not wait while a player thinks. */
const LONGEST_GAP_MS = 2000;

/**
 * @param {Replay} replay
 * @param {boolean} isKeptHere whether this server has it, so that it has a link
 */
export function showReplay(replay, isKeptHere = true) {
  byId("replay-link").hidden = !isKeptHere;
  // A double click requests the replay twice, so ignore the second.
  if (!byId("replay").hasAttribute("open")) new Viewer(replay);
}

/** The replay dialog: its boards, playback position and controls. */
class Viewer {
  #replay;
  #game;
  #boards;
  /** The cells of each board. @type {string[][]} */
  #cells = [];
  /** How many steps have been applied. */
  #made = Infinity;
  #timer = 0;
  #slider = /** @type {HTMLInputElement} */ (byId("replay-slider"));

  /** @param {Replay} replay */
  constructor(replay) {
    const { round, boards, steps, cut } = (this.#replay = replay);
    this.#game = gameNamed(round.game);
    byId("replay").dataset.game = round.game;
    const figures = boards.map(({ owner }, index) => {
      const player = round.players[owner ?? -1]?.name;
      const name = player && (this.#game.replayCaption?.(player) ?? player);
      const grid = make("div", {
        id: `replayed-${index}`,
        className: "board",
        role: "grid",
        ariaLabel: name ?? "Board",
      });
      return make(
        "figure",
        { className: "mini" },
        name ? make("figcaption", {}, name) : "",
        make("div", {}, grid),
      );
    });
    byId("replay-boards").replaceChildren(...figures);
    this.#boards = figures.map((figure, index) => new Board(byId(`replayed-${index}`), figure));

    const judged = (/** @type {string} */ kind) => steps.filter((step) => step.judged === kind).length;
    const guesses = `${judged("guess")} forced ${judged("guess") === 1 ? "guess" : "guesses"}`;
    const feats = round.players.map(({ name, feat }) => `${name} ${feat}`).join("; ");
    setText(byId("replay-title"), `Replay: ${heading(round.title)}`);
    const isJudged = steps.some((step) => step.judged);
    const tally = !isJudged
      ? ""
      : ` ${judged("safe")} safe, ${guesses}, ${count(judged("mistake"), "mistake")}.`;
    setText(byId("replay-summary"), `${feats}.${tally}${cut ? ` ${PHRASES.replayCut}` : ""}`);
    byId("replay-doubt").hidden = !isJudged;
    this.#slider.max = `${steps.length}`;
    this.#listen();
    this.#seek(0);
    this.#play(true);
  }

  #listen() {
    const dialog = /** @type {HTMLDialogElement} */ (byId("replay"));
    const jump = (/** @type {number} */ to) => {
      this.#play(false);
      this.#seek(to);
    };
    const isDoubtful = (/** @type {Step} */ { judged }, /** @type {number} */ index) =>
      index >= this.#made && (judged === "guess" || judged === "mistake");
    byId("replay-play").onclick = () => this.#play(!this.#timer);
    byId("replay-back").onclick = () => jump(this.#made - 1);
    byId("replay-step").onclick = () => jump(this.#made + 1);
    byId("replay-doubt").onclick = () => jump(this.#replay.steps.findIndex(isDoubtful) + 1 || Infinity);
    byId("replay-save").onclick = () => saveReplayFile(this.#replay);
    setText(byId("replay-link"), "Copy link");
    const link = linkTo(`/replay/${this.#replay.round.key}`);
    byId("replay-link").onclick = async () =>
      setText(byId("replay-link"), (await copy(link)) ? "Copied" : link);
    this.#slider.oninput = () => jump(this.#slider.valueAsNumber);
    dialog.onkeydown = ({ key, target }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (by && target instanceof HTMLButtonElement) jump(this.#made + by);
    };
    dialog.onclose = () => this.#play(false);
    dialog.showModal();
  }

  /** @param {boolean} isPlaying */
  #play(isPlaying) {
    const { steps } = this.#replay;
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (isPlaying && steps.length) {
      if (this.#made === steps.length) this.#seek(0);
      const gapMs = Math.min(
        LONGEST_GAP_MS,
        steps[this.#made].at_ms - (steps[this.#made - 1]?.at_ms ?? -500),
      );
      const speed = Number(/** @type {HTMLSelectElement} */ (byId("replay-speed")).value);
      this.#timer = setTimeout(() => {
        this.#seek(this.#made + 1);
        this.#play(this.#made < steps.length);
      }, gapMs / speed);
    }
    setText(byId("replay-play"), this.#timer ? "Pause" : "Play");
  }

  /** @param {number} wanted */
  #seek(wanted) {
    const { boards, steps } = this.#replay;
    const to = Math.max(0, Math.min(steps.length, wanted));
    if (to < this.#made) [this.#made, this.#cells] = [0, boards.map(({ start }) => [...start.rows.join("")])];
    for (const { changes } of steps.slice(this.#made, to))
      for (const [index, runs] of changes) writeRuns(this.#cells[index], boards[index].start.width, runs);
    this.#made = this.#slider.valueAsNumber = to;

    const step = steps[to - 1];
    const own = boards.findIndex(({ owner }) => (owner ?? step?.by) === step?.by);
    const at = step?.action && "x" in step.action ? step.action : undefined;
    boards.forEach(({ start, hidden }, index) => {
      const under = hidden?.rows.join("") ?? "";
      const moved = at && index === own ? at.y * start.width + at.x : -1;
      /** @type {(cell: number) => Tile} */
      const tileAt = (cell) => {
        const shown = this.#cells[index][cell];
        const tile = this.#game.tile(shown, under[cell]);
        const kind = PHRASES.judgements[step?.judged ?? ""] ? step.judged : "";
        return cell === moved ? [`${tile[0]} moved was-${kind}`, tile[1], `${tile[2]}, this move`] : tile;
      };
      this.#boards[index].draw(start, tileAt, false);
    });
    byId("replay-move").className = step?.judged === "mistake" ? "bad" : "";
    setText(
      byId("replay-move"),
      step ? `${to} of ${steps.length}, ${duration(step.at_ms)}: ${this.#tell(step)}` : "The start.",
    );
  }

  /** @param {Step} step */
  #tell({ by, action, judged }) {
    if (!action || !("x" in action))
      return `${this.#made === this.#replay.steps.length ? PHRASES.roundEnds : PHRASES.timePasses}.`;
    const verb = PHRASES.verbs[action.type === "mark" ? action.mark : action.type] ?? "plays";
    const judgement =
      action.type === "mark" && judged === "safe" ? undefined : PHRASES.judgements[judged ?? ""];
    const name = this.#replay.round.players[by ?? -1]?.name ?? "someone";
    return `${name} ${verb} ${cellName([action.x, action.y])}${judgement ? `, ${judgement}` : ""}.`;
  }
}
