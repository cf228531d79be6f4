import assert from "node:assert/strict";
import test from "node:test";

import { button, see, world } from "./support.js";

const slow = { timeout: 90_000 };

async function hosting(t) {
  const all = await world(t);
  const host = await all.tab("/");
  await host.locator("#host").click();
  await see(host, "Hide your mines");
  return { ...all, host, link: host.url() };
}

test("after trying one's own link in more tabs, the link leads back to the first seat", slow, async (t) => {
  const { host, link, tab } = await hosting(t);
  const tabs = [host];
  for (const part of ["sweeps", "watches"]) {
    tabs.push(await tab(link, { beside: host }));
    await button(tabs.at(-1), "Join as a second player").click();
    await see(tabs.at(-1), `(you) ${part}`);
  }
  await Promise.all(tabs.map((page) => page.close()));
  await see(await tab(`${link}?watch`, { beside: host }), "(you) watches");
  await see(await tab(link, { beside: host }), "(you) lays");
});

test(
  "a seat that is given up is offered to a watcher, and going back does not retake it",
  slow,
  async (t) => {
    const { link, tab, url } = await hosting(t);
    const friend = await tab(link);
    await button(friend, "Leave").click();
    const watcher = await tab(link);
    await see(watcher, "(you) watches");
    await friend.keyboard.press("Enter");
    await friend.waitForURL(`${url}/`);
    await friend.goBack();
    assert.notEqual(friend.url(), link);
    await button(watcher, "Take the free seat").click();
    await see(watcher, "(you) sweeps");
  },
);

test("a player who is removed is told so, and no question stays open", slow, async (t) => {
  const { host, link, tab } = await hosting(t);
  const friend = await tab(link);
  await button(friend, "Change name").click();
  await button(host, "Remove").click();
  await host.keyboard.press("Enter");
  await see(friend, "The host removed you");
  assert.equal(await friend.getByRole("dialog").count(), 0);
});

test("a round is claimed from a sweeper who stays away", slow, async (t) => {
  const { hosted, tab } = await world(t, ["--grace-seconds", "1"]);
  const [terminal, path] = await hosted("--any-layout --board 5x1:u50");
  const page = await tab(path);
  terminal.type("seal");
  await button(page, "Ready").click();
  await terminal.expect(/is sweeping/);
  terminal.type("resign", "again");
  await button(page, "Swap and play again").click();
  for (const name of ["Fill", "Seal"]) await button(page, name).click();
  await terminal.expect(/Type ready/);
  terminal.type("ready", "quit");
  await button(page, "Claim the round").click();
  await see(page, /The point goes to you .* tess stayed offline for too long/);
});
