// One person on several devices, and a duel that is played by post.

import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { PHONE, assertAccessible, button, cell, see, world } from "./support.js";

test("a personal link asks, carries the seats over, and leaves no secret in the address", async (t) => {
  const { tab, url } = await world(t);
  const laptop = await tab("/");
  await button(laptop, "Change name").click();
  await laptop.keyboard.type("Annika\n");
  await see(laptop, "You play as Annika");
  await laptop.locator("#host").click();
  await see(laptop, "Hide your mines");
  await laptop.goto(url);
  await button(laptop, "Use on another device").click();
  await see(laptop, "Whoever opens this link plays as you");
  await assertAccessible(laptop);
  const link = await laptop.getByLabel("Your personal link", { exact: true }).inputValue();

  const phone = await tab(link, PHONE);
  const requested = [];
  phone.on("request", (request) => requested.push(request.url()));
  await see(phone, "Play as Annika in this browser?");
  assert.equal(phone.url(), `${url}/`);
  await button(phone, "Yes").click();
  await see(phone, "You play as Annika");
  assert.equal(await phone.locator("#earlier button").count(), 0);
  await phone.locator("#recent a").click();
  await see(phone, "(you) lays");
  assert(!requested.join().includes(link.split("=")[1]));

  const visitor = await tab("/");
  await see(visitor, "You play as");
  await visitor.goto("about:blank");
  await visitor.goto(link);
  await button(visitor, "Switch").click();
  await see(visitor, "Switch back to");

  const undecided = await tab(link);
  await see(undecided, "Play as Annika in this browser?");
  await see(await tab("/", { beside: undecided }), "You play as");
  await button(undecided, "Yes").click();
  await see(undecided, "Switch back to");
});

test("a second tab can continue the game in place of the first", async (t) => {
  const { tab } = await world(t);
  const first = await tab("/");
  await first.locator("#host").click();
  await see(first, "Hide your mines");
  const second = await tab(first.url(), { beside: first });
  await button(second, "Continue here").click();
  await see(second, "(you) lays");
  await see(first, "Open somewhere else");
});

test("a friend sweeps and lays the answer while the layer is away", async (t) => {
  const { hosted, tab } = await world(t);
  const [tess, path] = await hosted("--any-layout --board 3x3:1,1,u008");
  tess.type("seal", "say good luck", "quit");
  await once(tess.child, "exit");
  const page = await tab(`${path}。`, PHONE);
  await see(page, "1 unread message. tess: good luck");
  assert.match(await page.title(), /Your move/);
  await button(page, "Ready").click();
  await see(page, "Open every cell");
  await cell(page, "c3").click();
  for (const name of ["Lay your answer", "Fill", "Seal"]) await button(page, name).click();
  await see(page, "You can go: tess finds your board");
  assert.doesNotMatch(await page.title(), /Your move/);
  await button(page, "Leave").click();
  await see(page, "The board that you laid is destroyed");
});
