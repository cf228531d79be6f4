// No gesture but a deliberate one makes a move, and every click counts on a slow network.

import assert from "node:assert/strict";
import test from "node:test";
import { MouseGestures, TouchGestures } from "../../server/web/board/gestures.js";
import { Network, PHONE, button, cell, fingersOn, middleOf, see, sweeping, world } from "./support.js";

/** Five by one, with mines at b1 and d1, and a1 open. */
const ROW = "--board 5x1:0,0,u50";
/** Three by three, with a mine at c3, and b2 open. */
const CORNER = "--board 3x3:1,1,u008";

/** Feeds events such as `down left 3` to the gestures, and returns the moves. Cell 0 is an open number. */
function movesOf(Gestures, script, hasSecondary = true) {
  const moves = [];
  const host = {
    paints: () => false,
    hasSecondary: () => hasSecondary,
    isOpen: (cell) => cell === 0,
    show() {},
  };
  const gestures = new Gestures({ ...host, move: (gesture, cell) => moves.push(`${gesture} ${cell}`) });
  for (const [type, button, cell, shift] of script.split(", ").map((event) => event.split(" "))) {
    if (type === "hold" || type === "cancel") gestures[type]();
    else
      gestures.handle({
        type,
        button,
        cell: Number(cell),
        x: 32 * Number(cell),
        y: 0,
        shift: Boolean(shift),
      });
  }
  return moves.join(", ");
}

test("the mouse's buttons may overlap in any order", () => {
  for (const [script, moves] of [
    ["down right 1, down left 2, up right 2, up left 2", "secondary 1, primary 2"],
    ["down left 1, down right 2, up left 2, up right 2", "primary 1, secondary 2"],
    ["down right 1, move left 0, down left 0, up left 0, up right 0", "secondary 1, primary 0"],
    ["down left 0, down right 0, up right 0", "chord 0"],
    ["down left 0, down right 0, up right 0, up left 0", "chord 0"],
    ["down left 1 shift, up left 1", "chord 1"],
  ])
    assert.equal(movesOf(MouseGestures, script), moves, script);
});

test("a finger moves only if it lifts where it came down", () => {
  for (const [script, moves, hasSecondary] of [
    ["down left 1, up left 1", "primary 1"],
    ["down left 1, hold, up left 1", "secondary 1"],
    ["down left 1, hold, up left 1", "primary 1", false],
    ["down left 1, hold, move left 2, up left 2", ""],
    ["down left 1, hold, cancel, up left 1", ""],
    ["down left 1, move left 2, move left 1, hold, up left 1", ""],
  ])
    assert.equal(movesOf(TouchGestures, script, hasSecondary), moves, script);
});

test("resting before a slow pan, and pinching, make no move", async (t) => {
  const page = await sweeping(t, "--level expert", PHONE);
  const touch = await fingersOn(page);
  const { x, y } = await middleOf(page.locator("#viewport"));
  const width = async () => (await cell(page, "a1").boundingBox()).width;
  await touch("touchStart", { x, y });
  await page.locator(".held").waitFor();
  for (let moved = 2; moved < 60; moved += 2) await touch("touchMove", { x: x - moved, y });
  await touch("touchEnd");

  const before = await width();
  const apart = (by) => [
    { x: x - by, y, id: 1 },
    { x: x + by, y, id: 2 },
  ];
  await touch("touchStart", ...apart(40));
  for (const by of [50, 60, 80]) await touch("touchMove", ...apart(by));
  await touch("touchEnd");
  assert((await width()) > 1.5 * before);
  await button(page, "Whole board").tap();
  assert((await width()) * 30 <= PHONE.viewport.width);
  await page.keyboard.press("i");
  await see(page, "No cell is sure");
  assert.equal(await page.locator('[aria-label*=", hidden"]').count(), 480);
});

test("a touch on a gliding board, and the second half of a double tap, make no move", async (t) => {
  const page = await sweeping(t, CORNER, PHONE);
  // Dispatched in one task, since only the page can keep to these few milliseconds.
  const tapAfter = (events) =>
    page.evaluate((events) => {
      const target = document.getElementById("board-8");
      const { x, y } = target.getBoundingClientRect();
      const init = { bubbles: true, pointerType: "touch", isPrimary: true, clientX: x + 9, clientY: y + 9 };
      for (const [id, type] of [...events, ["board-8", "pointerdown"], ["board-8", "pointerup"]])
        document.getElementById(id).dispatchEvent(new PointerEvent(type, init));
      return document.querySelectorAll(".pending").length;
    }, events);
  assert.equal(await tapAfter([["copy", "pointerdown"]]), 0);
  await page.reload();
  await see(page, "Open every cell");
  assert.equal(
    await tapAfter([
      ["viewport", "pointercancel"],
      ["viewport", "scroll"],
    ]),
    0,
  );
  await page.reload();
  await see(page, "Open every cell");
  assert.equal(await tapAfter([]), 1);
});

test("with 150 ms of delay, a chord on a cell that is not open yet counts", async (t) => {
  const page = await sweeping(t, "--board 4x1:0,0,u4", { network: new Network(150) });
  await cell(page, "b1").click({ button: "right" });
  await cell(page, "c1").dblclick();
  await see(page, "You cleared the board");
});

test("with 150 ms of delay, F2 restarts at once and the next click counts", async (t) => {
  const page = await (await world(t)).tab("/", { network: new Network(150) });
  await button(page, "Expert").click();
  await cell(page, "c3").click();
  await button(page, "Restart").waitFor();
  const { x, y } = await middleOf(cell(page, "z9"));
  await page.keyboard.press("F2");
  await page.mouse.click(x, y);
  await page.waitForFunction(() => !document.querySelector(".pending"));
  await cell(page, "z9", "empty").waitFor();
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("with 150 ms of delay, the start can be chosen right after the last mine", async (t) => {
  const page = await (await world(t)).tab("/", { network: new Network(150) });
  await page.locator("#custom").click();
  await page.getByLabel("Mines", { exact: true }).fill("1");
  await button(page, "Start").click();
  await cell(page, "a1").click();
  await cell(page, "h8").click();
  await cell(page, "h8", "start").waitFor();
});

test("a move that is lost shows as pending, and is named after reconnecting", async (t) => {
  const network = new Network(0);
  const page = await sweeping(t, ROW, { network });
  network.isLosing = true;
  await cell(page, "c1").click();
  await page.locator(".pending").waitFor();
  await see(page, "Not made: open c1.");
  await cell(page, "c1").click();
  await cell(page, "c1", "2 mines").waitFor();
});

test("a review names the wrong flag behind a fatal chord", async (t) => {
  const page = await sweeping(t, CORNER);
  await cell(page, "a1").click({ button: "right" });
  await cell(page, "b2").click({ modifiers: ["Shift"] });
  await see(page, "The flag at a1 was wrong");
});
