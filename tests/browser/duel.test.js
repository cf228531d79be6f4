import assert from "node:assert/strict";
import test from "node:test";

import { button, cell, see, world } from "./support.js";

/** Its safe cells are a1, c1 and e1, and none opens another. */
const ROW = "--any-layout --board 5x1:u50";
const slow = { timeout: 90_000 };

test("a browser and a terminal play a duel, both ways round", slow, async (t) => {
  const { hosted, tab } = await world(t);
  const [terminal, path] = await hosted(ROW);
  const page = await tab(path);
  assert.deepEqual(await page.evaluate(() => [typeof crypto.subtle, typeof navigator.clipboard]), [
    "undefined",
    "undefined",
  ]);
  await see(page, "tess is laying the mines");
  terminal.type("seal");
  await button(page, "Ready").click();
  await see(page, "Open every cell");
  await cell(page, "b1", "hidden").click({ button: "right" });
  await cell(page, "b1", "flag").waitFor();
  for (const name of ["a1", "c1", "e1"]) await cell(page, name).click();
  await see(page, "You cleared the board");
  await see(page, "the mines never moved");
  await terminal.expect(/cleared the board/);

  terminal.type("again");
  await see(page, "tess wants to play again");
  await button(page, "Swap and play again").click();
  await see(page, "Hide your mines");
  for (const name of ["a1", "e1"]) await cell(page, name).click();
  await button(page, "Seal").click();
  await terminal.expect(/Type ready/);
  terminal.type("ready", "b1");
  await page
    .locator(".pointed")
    .and(cell(page, "b1", "1 mine"))
    .waitFor();
  terminal.type("a1");
  await terminal.expect(/the mines never moved/);
  await see(page, "point goes to you");
});

test("a layer gets a verdict, repairs and seals, and a second tab is the friend", slow, async (t) => {
  const { tab } = await world(t);
  const layer = await tab("/");
  await layer.locator("#host").click();
  await see(layer, "10 of 10 to go");
  for (const name of ["b1", "a2", "c2", "c3", "a4", "b4", "g6", "h6", "g7", "f8"])
    await cell(layer, name).click();
  await cell(layer, "e4").click({ button: "right" });
  await see(layer, "Needs a guess");
  await cell(layer, "a1", "2 mines around, undecided").waitFor();
  await button(layer, "Repair").click();
  await see(layer, /^Fair: /);
  await button(layer, "Seal").click();

  const sweeper = await tab(await layer.getByLabel("Invite link", { exact: true }).inputValue(), {
    beside: layer,
  });
  await button(sweeper, "Join as a second player").click();
  await button(sweeper, "Ready").click();
  await see(layer, "is sweeping");
  await see(sweeper, "Open every cell");
  assert.equal(await sweeper.locator(".cell.mine").count(), 0);
  assert.equal(await layer.locator(".cell.mine").count(), 10);
});

test("a reload, a closed tab and a server restart all return to the seat", slow, async (t) => {
  const { hosted, tab, kill, restart } = await world(t);
  const [terminal, path] = await hosted(ROW);
  terminal.type("seal");
  const first = await tab(path);
  await button(first, "Ready").click();
  await see(first, "Open every cell");
  await cell(first, "a1").click();
  await cell(first, "a1", "1 mine").waitFor();
  await first.reload();
  await cell(first, "b1").click({ button: "right" });
  await cell(first, "b1", "flag").waitFor();
  await first.close();

  const page = await tab(path, { beside: first });
  await see(page, "Open every cell");
  await kill();
  await see(page, "Reconnecting");
  await restart();
  await see(page, "Open every cell");
  await kill("SIGTERM");
  await see(page, "The server has stopped");
  await restart();
  await see(page, "Open every cell");
  await cell(page, "b1", "flag").waitFor();
  for (const name of ["c1", "e1"]) await cell(page, name).click();
  await see(page, "the mines never moved");
});

test("a server that is back but full is no longer said to have stopped", async (t) => {
  const { hosted, tab, kill } = await world(t);
  const page = await tab((await hosted("duel"))[1]);
  let isFull = false;
  await page.routeWebSocket(/ws$/, (socket) => {
    if (isFull) socket.send(JSON.stringify({ type: "error", code: "server_full", message: "it is full" }));
    else socket.connectToServer();
  });
  await page.reload();
  await see(page, "is laying the mines");
  await kill("SIGTERM");
  await see(page, "The server has stopped");
  isFull = true;
  await page.route(/icon\.svg$/, (route) => route.fulfill());
  await see(page, "Reconnecting");
});

test("a connection that has gone silent is replaced", slow, async (t) => {
  const { hosted, tab } = await world(t);
  const [terminal, path] = await hosted(ROW);
  const page = await tab("/");
  let sockets = 0;
  await page.clock.install();
  await page.routeWebSocket(/ws$/, (socket) => {
    const [server, isDeaf] = [socket.connectToServer(), ++sockets === 1];
    server.onMessage((message) => (isDeaf && !/welcome|snapshot/.test(message)) || socket.send(message));
  });
  await page.goto(new URL(path, page.url()).href);
  await see(page, "tess is laying");
  terminal.type("seal");
  await terminal.expect(/Sealed/);
  await page.clock.runFor(21_000);
  await button(page, "Ready").waitFor();
});

test("names and chat are only ever text, and a name can be changed", slow, async (t) => {
  const { hosted, tab, terminal, direct } = await world(t);
  const [host, path] = await hosted(ROW);
  const page = await tab(path);
  await button(page, "Change name").click();
  await page.getByRole("dialog").getByRole("textbox").fill("<img src=x onerror=alert(1)>");
  await page.keyboard.press("Enter");
  await host.expect(/<img src=x onerror=alert\(1\)> sweeps/);
  terminal(`join ${direct}${path} --watch --name <b>eve</b>`).type("say <script>alert(1)</script>");
  await see(page, "<b>eve</b>: <script>alert(1)</script>");
  await see(page, "<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("main b, main script, #people img").count(), 0);
});

test("a server that changes the mines after the seal is caught", slow, async (t) => {
  const { hosted, tab } = await world(t);
  const [terminal, path] = await hosted(ROW);
  terminal.type("seal");
  const page = await tab("/");
  await page.routeWebSocket(/ws$/, (socket) => {
    socket.connectToServer().onMessage((message) => socket.send(message.replace('"1*2*1"', '"1*11*"')));
  });
  await page.goto(new URL(path, page.url()).href);
  await button(page, "Ready").click();
  await see(page, "Open every cell");
  await cell(page, "b1").click();
  await see(page, "the mines do not fit the seal");
});
