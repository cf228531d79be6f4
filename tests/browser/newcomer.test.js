// What someone who has never played is told.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, assertAccessible, button, see, world } from "./support.js";

test("a first-timer reads three lines, and takes the lesson without leaving the seat", async (t) => {
  const { hosted, tab } = await world(t);
  const [tess, path] = await hosted("duel");
  tess.type("fill", "seal");
  const page = await tab(path, { ...PHONE, isNewcomer: true });
  for (const line of [
    "tess hides mines on this board for you",
    "A number says",
    "Tap a cell",
    "Sealed means",
  ])
    await see(page, line);
  await assertAccessible(page);

  await button(page, "Learn in a minute").tap();
  await see(page, "Four cells hide mines");
  await assertAccessible(page);
  await page.locator("#lesson .advised").click();
  await see(page, "Flag it");
  const text = page.locator("#lesson-text");
  while (await button(page, "Show me").isVisible()) {
    const before = await text.textContent();
    await button(page, "Show me").tap();
    await text.filter({ hasNotText: before }).waitFor();
  }
  await see(page, "you have won");
  tess.type("who");
  assert.doesNotMatch((await tess.expect(/^2\. .*/))[0], /offline/);
  for (const name of ["Done", "Ready"]) await button(page, name).tap();
  await page.locator(".primer").waitFor({ state: "detached" });
  await button(page, "Help").tap();
  await see(page.locator("#help"), "Fair means");
});

test("a puzzle's page explains the game before its button starts the clock", async (t) => {
  const page = await (await world(t)).tab("/p/SMYRE222", { isNewcomer: true });
  await see(page, "Right-click it to set a flag");
  await button(page, "Got it").click();
  await page.reload();
  await button(page, "Begin").waitFor();
  assert.equal(await page.locator(".primer").count(), 0);
});

test("a first-timer in the flags mode is not told to set flags", async (t) => {
  const { hosted, tab } = await world(t);
  const [, path] = await hosted("flags");
  const page = await tab(path, { ...PHONE, isNewcomer: true });
  await see(page.locator(".primer"), /^Tap a cell to open it\.$/);
  await button(page, "Help").tap();
  await see(page.locator("#help"), /^Tap a cell to open it\.$/);
});
