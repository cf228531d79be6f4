// Drawing a puzzle on the page, and sweeping it from its link.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, assertAccessible, button, cell, see, submit, world } from "./support.js";

async function draft(sapper, options) {
  const page = await sapper.tab("/", options);
  await page.locator("#draw").click();
  await see(page, "Draw a picture in mines");
  return page;
}

test("a drag paints, is undone in one step, and the draft is saved with its start", async (t) => {
  const page = await draft(await world(t));
  await cell(page, "c3").hover();
  await page.mouse.down();
  await cell(page, "f3").hover();
  await page.mouse.up();
  await cell(page, "e3", "mine").waitFor();
  await button(page, "Undo").click();
  await cell(page, "c3", "empty").waitFor();
  await button(page, "Redo").click();
  await button(page, "Make it fair").click();
  await see(page, "It never needs a guess");
  await assertAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save board").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /^13x11:\d+,\d+,u/);
  await submit(page, "Write", { "The words": "ж" });
  await see(page, "The font has no");
  assert.equal(await page.getByLabel("The words").inputValue(), "ж");
});

test("a puzzle's page does not linger under the board once the attempt has begun", async (t) => {
  const page = await (await world(t)).tab("/p/SMYRE222");
  await button(page, "Begin").waitFor();
  const opened = page.waitForEvent("websocket");
  const answered = opened.then((socket) =>
    socket.waitForEvent("framereceived", ({ payload }) => payload.includes('"type":"puzzle"')),
  );
  await button(page, "Begin").click();
  await answered;
  await see(page, "Open every cell");
  assert.equal(await page.locator("#notice").getAttribute("data-lead"), "");
});

test("a title that could be a row of the loaded board is named", async (t) => {
  const ann = await draft(await world(t), PHONE);
  await submit(ann, "Load board", { "Or paste": "Hello\n*....\n....." });
  await cell(ann, "a3").waitFor({ state: "detached" });
  await see(ann, "Line 1 was skipped; if it is a row");
});

test("a puzzle that is published on a phone is lost, tried again and cleared from its link", async (t) => {
  const sapper = await world(t);
  const ann = await draft(sapper, PHONE);
  await submit(ann, "Load board", { "Or paste": "5x4:0,0,u10001" });
  await see(ann, "It never needs a guess");
  await submit(ann, "Publish", { Title: "<i>For you</i>", "A message": "Happy birthday" });
  await see(ann, "Send the link");
  await assertAccessible(ann);

  const bob = await sapper.tab(await ann.getByLabel("To paste").inputValue(), PHONE);
  await see(bob, "<i>For you</i>, by");
  assert(!(await bob.content()).includes("birthday"));
  await button(bob, "Begin").click();
  await cell(bob, "a1", "empty").waitFor();
  await cell(bob, "d1").click();
  await see(bob, "so you can try again");
  assert.equal(await bob.locator("#board .mine").count(), 0);
  await button(bob, "Try again").click();
  await see(bob, "This attempt is not ranked");
  for (const name of ["e3", "e2", "e1"]) await cell(bob, name).click();
  await see(bob.locator("#sheet"), "says: Happy birthday");
  assert.equal(await bob.locator("#notice.bad").count(), 0, "the message is not drawn as an error");
  const picture = await bob.locator("#sheet .picture").boundingBox();
  assert(picture.y < (await button(bob.locator("#sheet"), "Copy my result").boundingBox()).y);
  await assertAccessible(bob);
  await button(bob.locator("#sheet"), "Lay one back").click();
  await see(bob, "Draw a picture in mines");

  await button(ann, "Refresh").click();
  await see(ann, "1 player has cleared it");
  await ann.reload();
  assert.equal(await ann.locator(".picture .death").textContent(), "1");
  await button(ann, "Replay").first().click();
  await see(ann, "Replay: Puzzle");
});

test("a late visitor to a duel can try its board before any mine is drawn", async (t) => {
  const sapper = await world(t);
  const [ann, path] = await sapper.hosted("duel --any-layout --board 5x4:0,0,u10009");
  ann.type("seal");
  const bob = await sapper.tab(path);
  await button(bob, "Ready").click();
  await cell(bob, "a1", "empty").waitFor();
  await see(await sapper.tab(path), "a duel has two seats");
  await cell(bob, "d1").click();
  await see(bob, "You hit a mine");
  const late = await sapper.tab(path);
  await button(late, "Try this board").waitFor();
  assert.equal(await late.locator("#board [aria-label$=hidden]").count(), 20);
  await button(late, "Try this board").click();
  await cell(late, "a1", "empty").waitFor();
});

test("the editor writes its board as chat spoilers", async (t) => {
  const { tab } = await world(t);
  const page = await tab("/");
  await page.locator("#draw").click();
  await cell(page, "a1").click();
  await button(page, "Copy for a chat").click();
  assert.match(await page.getByLabel("The board as spoilers").inputValue(), /^\|\|💣\|\|/);
  await see(page, "No start is set");
  const copy = page.getByRole("dialog").getByRole("button", { name: "Copy" });
  await copy.click();
  await see(page, "The board is copied");
  await button(page, "Copy for a chat").click();
  await page.evaluate(() => (document.execCommand = () => false));
  await copy.click();
  await see(page, "This browser refuses to copy");
});
