// Replays as files.

/** @import { Replay } from "../protocol.js" */

import { download } from "../dom.js";

const VERSION = 1;
const MAX_BYTES = 16 << 20;
const MAX_BOARDS = 16;
const MAX_CELLS = 100 * 100;

/** @param {Replay} replay */
export function saveReplayFile(replay) {
  download(`sapper-${replay.round.game}-${replay.round.key.slice(0, 8)}.json`, `${JSON.stringify(replay)}\n`);
}

/**
 * @param {File} file
 * @returns {Promise<Replay>} It rejects with the cause, as a clause.
 */
export async function openReplayFile(file) {
  const refuse = (/** @type {string} */ why) => new Error(`cannot open ${file.name}: ${why}`);
  if (file.size > MAX_BYTES) throw refuse("it is longer than any replay");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
  if (!text.includes('"sapper_replay"')) throw refuse("it is not a Sapper replay");
  let replay;
  try {
    replay = JSON.parse(text);
    if (replay.sapper_replay === VERSION && isWhole(replay)) return replay;
  } catch {
    // Any missing or malformed part is reported below as a damaged file.
  }
  throw refuse(replay?.sapper_replay > VERSION ? "it is from a newer version of Sapper" : "it is damaged");
}

/** @param {Replay} replay */
function isWhole({ round, boards, steps }) {
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const fits = (/** @type {Replay["boards"][0]["start"]} */ { width, height, rows }) =>
    [width, height].every((side) => Number.isInteger(side) && side > 0) &&
    width * height <= MAX_CELLS &&
    rows.join("").length === width * height;
  const boardsFit = boards.every(({ start, hidden }) => fits(start) && fits(hidden ?? start));
  const stepsFit = steps.every(
    ({ changes, at_ms: at, action }) =>
      at >= 0 &&
      typeof (action ?? {}) === "object" &&
      changes.every(([board, runs]) => {
        const { width, height } = boards[board].start;
        return runs.every(
          ([x, y, run]) => isText(run) && x >= 0 && y >= 0 && y < height && x + run.length <= width,
        );
      }),
  );
  const texts = [
    round.key,
    round.game,
    round.title,
    ...round.players.flatMap(({ name, feat }) => [name, feat]),
  ];
  return boards.length > 0 && boards.length <= MAX_BOARDS && boardsFit && stepsFit && texts.every(isText);
}
