// A series of races for eight, with the host's page on a projector. And the records afterwards.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, assertAccessible, button, cell, see, world } from "./support.js";

test("a host who sits out starts without the unready, and shows every name and score", async (t) => {
  const { hosted, tab, terminal, direct } = await world(t);
  const [tess, path] = await hosted("race --rounds 1 --board 5x1:0,0,u50");
  const host = await tab(path, { viewport: { width: 1280, height: 720 } });
  await see(host, "every place scores");
  tess.type("leave");
  await button(host, "Sit out").click();
  const guests = ["a", "b", "c", "d", "e", "f", "late"].map((name) =>
    terminal(`join ${direct}${path} --name guest-${name}`),
  );
  const phone = await tab(path, PHONE);
  await host.locator("#scoreboard li").nth(8).waitFor();
  guests.slice(0, -1).forEach((guest) => guest.type("ready"));
  await button(phone, "Ready").click();
  await host.locator("#scoreboard li", { hasText: "is ready" }).nth(6).waitFor();
  await button(host, "Start now").click();
  await see(host, "Start without guest-late?");
  await host.keyboard.press("Enter");

  await see(phone, "as fast as you can");
  for (const name of ["c1", "e1"]) await cell(phone, name).click();
  await see(host.locator("#scoreboard"), "100%");
  await assertAccessible(host);
  guests.slice(0, -1).forEach((guest) => guest.type("b1"));
  await see(phone, "The series goes to you, with 7 points.");
  assert.equal(await host.locator("#scoreboard .score").count(), 9);
});

test("a replay's link opens it in another browser", async (t) => {
  const { hosted, tab } = await world(t);
  const [tess] = await hosted("solo --board 5x1:0,0,u50");
  tess.type("b1", "replay");
  await see(await tab((await tess.expect(/\/replay\/\w+/))[0]), "tess opened 33% and hit a mine");
});
