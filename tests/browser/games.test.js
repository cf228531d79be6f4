// Battleship, tic-tac-toe and snake: against the terminal, against a bot, and on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible, button, cell, see, world } from "./support.js";

const own = (page, name, state) => page.locator("#board").locator(cell(page, name, state));

test("tic-tac-toe against the terminal shows the line and is replayed", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted("tictactoe");
  const page = await sapper.tab(path);
  await button(page, "Ready").click();
  await terminal.expect(/is ready/);
  terminal.type("ready");
  for (const [theirs, ours] of ["a1 b1", "a2 b2", "c3 b3"].map((pair) => pair.split(" "))) {
    await terminal.expect(/Your turn/);
    terminal.type(theirs);
    await cell(page, theirs, "X").click();
    await see(page, "is taken");
    await cell(page, ours).click();
  }
  await see(page, "You won, from b1 to b3");
  assert.equal(await page.locator("#board .moved").count(), 3);
  await assertAccessible(page);
  await button(page, "Replay").click();
  await see(page, /plays b3/);
});

test("a ship is shown where it would lie, and the enemy's stay hidden", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted("battleship");
  const page = await sapper.tab(path);
  await own(page, "h1").hover();
  await own(page, "i1").hover();
  assert.equal(await page.locator(".clashes").count(), 2);
  await own(page, "i1").click();
  await see(page, "must lie on the board");
  await page.keyboard.press("r");
  assert.equal(await page.locator(".fits").count(), 4);
  await own(page, "i1").click();
  await own(page, "i4", "ship").waitFor();
  await assertAccessible(page);
  await button(page, "Fill").click();
  await button(page, "Seal").click();

  terminal.type("fill", "seal");
  await terminal.expect(/Your turn/);
  terminal.type("i1", "i2", "i3", "i4", "i6");
  await page
    .locator("#rival")
    .locator(cell(page, "i1", "sunk"))
    .waitFor();
  assert.deepEqual(await page.locator("#board .ship").count(), 0);
  assert.deepEqual(await page.locator("#rival .ship, #rival .hit, #rival .sunk").count(), 20);
  await assertAccessible(page);
});

test("snake fits a phone and follows a swipe, and the host changes the game in the same room", async (t) => {
  const sapper = await world(t);
  const page = await sapper.tab("/", PHONE);
  await button(page, "Snake For one to four").tap();
  await button(page, "Ready").tap();
  await see(page, "Get set, A");
  const box = await page.locator("#board").boundingBox();
  assert(box.x >= 0 && box.x + box.width <= PHONE.viewport.width);
  const touch = await page.context().newCDPSession(page);
  for (const [type, y] of Object.entries({ touchStart: 120, touchMove: 60, touchEnd: 0 })) {
    const touchPoints = y ? [{ x: 180, y: box.y + y }] : [];
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await cell(page, "c1", "crash").waitFor();

  await button(page, "Play again").tap();
  await button(page, "Ready").tap();
  await see(page, "Get set");
  await page.keyboard.press("s");
  await cell(page, "c16", "crash").waitFor();

  await button(page, "Change game").tap();
  await page.locator("#setup-mode").selectOption("tictactoe");
  await page.getByLabel("Size", { exact: true }).fill("5");
  await button(page, "Change").tap();
  await page.getByLabel("Add easy bot").tap();
  await button(page, "Ready").tap();
  await see(page, "Your turn");
  await cell(page, "e5").tap();
  await page.locator("#board [aria-label*=', O']").waitFor();
});
