// Muting, keeping out, and a player's own data.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { PHONE, button, see, world } from "./support.js";

test("a host mutes a pest, keeps them out, and lets them back in", async (t) => {
  const { tab } = await world(t);
  const host = await tab("/", PHONE);
  await host.locator("[data-mode=coop]").click();
  await host.waitForURL(/\/r\//);
  const pest = await tab(host.url());
  await pest.getByLabel("Message").fill("noise");
  await pest.keyboard.press("Enter");
  const line = host.locator("#chat-log p");
  await line.waitFor();
  await button(host, "Mute").click();
  await line.waitFor({ state: "hidden" });

  await button(host, "Remove").click();
  await host.getByLabel("Remove and keep out").check();
  await host.locator("#dialog-yes").click();
  await button(pest, "Join again").click();
  await see(pest, "keeps you out");
  await button(host, "Let back in").click();
  await button(host, "Let back in").waitFor({ state: "hidden" });
  await button(pest, "Join again").click();
  await button(host, "Unmute").waitFor();
});

test("a player downloads their data, and erases it", async (t) => {
  const { tab } = await world(t);
  const page = await tab("/");
  await page.locator("#host").click();
  await page.getByLabel("Message").fill("Quillon Row");
  await page.keyboard.press("Enter");
  await see(page, "Quillon Row");
  const room = page.url();
  await page.goto(new URL("/", room).href);

  await button(page, "Your data").click();
  const download = page.waitForEvent("download");
  await button(page, "Download all of it").click();
  assert.match(await readFile(await (await download).path(), "utf8"), /Quillon Row/);
  await button(page, "Erase it…").click();
  await see(page, "cannot be undone");
  await page.locator("#dialog-yes").click();
  await see(page, "has been erased");
  await page.goto(room);
  await see(page, "No such room");
});
