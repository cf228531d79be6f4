import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";

import { PHONE, button, cell, middleOf, see, sweeping, world } from "./support.js";

const slow = { timeout: 90_000 };

/** Three by three, with a mine in the last corner and the middle open. */
const CORNER = "--board 3x3:1,1,u008";

test("the mouse opens on release, shows what is pressed, and chords", slow, async (t) => {
  const page = await sweeping(t, CORNER);
  await cell(page, "c3").hover();
  await page.mouse.down();
  await page
    .locator(".pressed")
    .and(cell(page, "c3", "hidden"))
    .waitFor();
  await page.mouse.move(0, 0);
  await page.mouse.up();
  await cell(page, "c3").click({ button: "right" });
  await cell(page, "c3", "flag").waitFor();
  await cell(page, "b2").hover();
  await page.mouse.down({ button: "middle" });
  assert.equal(await page.locator(".pressed").count(), 7);
  await page.mouse.up({ button: "middle" });
  await see(page, "You cleared the board");
});

test("a whole round is played by keyboard, with a hint, the odds and a review", slow, async (t) => {
  const page = await sweeping(t, CORNER);
  await page.keyboard.press("o");
  await cell(page, "a1", "hidden, 13% risk").waitFor();
  await page.keyboard.press("i");
  await see(page, "The least risk is 12.5%, at a1");
  for (const key of ["m", "End", "ArrowDown", "j"]) await page.keyboard.press(key);
  assert.equal(
    await page.getByRole("grid").getAttribute("aria-activedescendant"),
    await cell(page, "c3").getAttribute("id"),
  );
  await page.keyboard.press("Space");
  await see(page, "A forced guess, and the best one");
  await page.locator("[aria-live]", { hasText: "You hit a mine" }).waitFor();
});

test(
  "a click chooses the start once nothing else is missing, and an early one is explained",
  slow,
  async (t) => {
    const { hosted, tab } = await world(t);
    const [terminal, path] = await hosted("--width 3 --height 1 --mines 1");
    terminal.type("leave");
    await once(terminal.child, "exit");
    const layer = await tab(path);
    await cell(layer, "c1").click();
    await see(layer, "Choose where the sweeper starts");
    await cell(layer, "a1").click();
    await cell(layer, "a1", "start").waitFor();
    await button(layer, "Seal").click();
    const sweeper = await tab(path);
    await button(sweeper, "Ready").waitFor();
    await cell(sweeper, "a1").click();
    await see(sweeper, "say that you are ready");
    await button(sweeper, "Ready").click();
    await see(sweeper, "No point yet");
  },
);

test("w a s d move too, and a letter counts in any script", slow, async (t) => {
  const page = await sweeping(t, CORNER);
  for (const key of "wddssw") await page.keyboard.press(key);
  const keyboard = await page.context().newCDPSession(page);
  const press = (key, code) => keyboard.send("Input.dispatchKeyEvent", { type: "keyDown", key, code });
  await press("ф", "KeyA");
  await press("ф", "KeyA");
  await press("А", "KeyF");
  await cell(page, "a2", "flag").waitFor();
});

test("on a phone a tap digs, and a long press or the switch flags", slow, async (t) => {
  const page = await sweeping(t, CORNER, PHONE);
  const finger = await page.context().newCDPSession(page);
  await finger.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [await middleOf(cell(page, "c3"))],
  });
  await page.locator(".held").waitFor();
  await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await cell(page, "c3", "flag").waitFor();
  await button(page, "Flag").tap();
  await cell(page, "c3").tap();
  await cell(page, "c3", "hidden").waitFor();
  await button(page, "Open").tap();
  await cell(page, "a1").tap();
  await see(page, "You cleared the board");
});

test("on a phone the usual board fits without panning", slow, async (t) => {
  const page = await sweeping(t, "duel", PHONE);
  assert.equal(await page.locator("#viewport").evaluate((it) => it.scrollWidth - it.clientWidth), 0);
});

test("on a phone a large board keeps its cells large, and pans without opening any", slow, async (t) => {
  const page = await sweeping(t, "--level expert", PHONE);
  assert((await cell(page, "a1").boundingBox()).width >= 32);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  const viewport = page.locator("#viewport");
  const [before, { x, y }] = [await viewport.evaluate((it) => it.scrollLeft), await middleOf(viewport)];
  const finger = await page.context().newCDPSession(page);
  for (const [type, moved] of [
    ["touchStart", 0],
    ["touchMove", 40],
    ["touchMove", 80],
    ["touchMove", 120],
    ["touchEnd"],
  ]) {
    await finger.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: type === "touchEnd" ? [] : [{ x: x - moved, y }],
    });
  }
  await page.waitForFunction((before) => document.getElementById("viewport").scrollLeft > before, before);
  await page.keyboard.press("i");
  await see(page, "No cell is sure");
  assert.equal(await page.locator('[aria-label*=", hidden"]').count(), 480);
});

test("on 100 by 100 a diff touches only its own cell", slow, async (t) => {
  const page = await sweeping(t, "--width 100 --height 100");
  await page.evaluate(() => {
    window.touched = new Set();
    const note = (records) => records.forEach(({ target }) => window.touched.add(target.id));
    new MutationObserver(note).observe(document.getElementById("board"), {
      subtree: true,
      attributes: true,
      childList: true,
    });
  });
  await page.keyboard.press("f");
  await cell(page, "ax50", "flag").waitFor();
  assert.deepEqual(await page.evaluate(() => [...window.touched].filter((id) => id !== "board")), [
    "board-4949",
  ]);
});

test("the right button always flags, and both buttons never open a hidden cell", slow, async (t) => {
  const page = await sweeping(t, CORNER);
  await cell(page, "c3").hover();
  for (const [move, button] of [
    ["down", "left"],
    ["down", "right"],
    ["up", "right"],
    ["up", "left"],
  ])
    await page.mouse[move]({ button });
  await cell(page, "c3", "flag").waitFor();
  await button(page, "Flag").click();
  await cell(page, "a3").click({ button: "right" });
  await cell(page, "a3", "flag").waitFor();
  await see(page, "Open every cell");
});

test("the cell size is a plain length, so that the clock restyles no cells", slow, async (t) => {
  const page = await sweeping(t, CORNER);
  assert.match(
    await cell(page, "a1").evaluate((it) => getComputedStyle(it).getPropertyValue("--cell")),
    /^\d+px$/,
  );
});
