// The duel in Firefox. Playwright drives only its own build of it, so this uses Puppeteer.

import { execSync } from "node:child_process";
import test from "node:test";
import { launch } from "puppeteer-core";
import { world } from "./support.js";

/** Firefox sends whatever is not for loopback to a proxy, and nothing listens there. */
const OFFLINE = {
  "network.proxy.type": 1,
  "network.proxy.socks": "127.0.0.1",
  "network.proxy.socks_port": 1,
  "network.proxy.socks_remote_dns": true,
  "network.proxy.failover_direct": false,
};

test("a duel is played in Firefox, across a restart of the server", { timeout: 120_000 }, async (t) => {
  const { hosted, direct, kill, restart } = await world(t);
  const executablePath = process.env.FIREFOX ?? execSync("command -v firefox-esr").toString().trim();
  const firefox = await launch({ browser: "firefox", executablePath, extraPrefsFirefox: OFFLINE });
  t.after(() => firefox.close());
  const page = await firefox.newPage();
  const see = (text) => page.waitForSelector(`::-p-text(${text})`);
  const press = (text) => page.locator(`#actions ::-p-text(${text})`).click();

  const [tess, path] = await hosted("--any-layout --board 3x3:1,1,u008");
  tess.type("seal");
  await page.goto(direct + path);
  await press("Ready");
  await page.waitForSelector("#board-4.open");
  await page.click("#board-8", { button: "right" });
  await page.waitForSelector("#board-8.flag");
  await kill();
  await see("Reconnecting");
  await restart();
  await page.waitForSelector("#board:not(.stale)");
  await page.click("#board-4");
  await see("the mines never moved");

  tess.type("again");
  for (const name of ["Swap and play again", "Fill", "Seal"]) await press(name);
  await tess.expect(/Type ready/);
});
