// Each mode with the terminal on one side and the page on the other, and what lies around a game.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PHONE, assertAccessible, button, cell, see, world } from "./support.js";

/** Mines on b1, d1 and f1, with a1 open. */
const BOARD = "--board 7x1:0,0,u54";

const own = (page, name, state) => page.locator("#board").locator(cell(page, name, state));

test("co-op shows shares, lives and cursors, and two flags on one cell leave it flagged", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted(`coop --lives 2 ${BOARD}`);
  const page = await sapper.tab(path);
  await see(page, "Open every cell");
  // However slow the test runs, the two flags are simultaneous.
  await page.evaluate(() => (performance.now = () => 0));
  terminal.type("flag b1");
  await cell(page, "b1", "flag").click({ button: "right" });
  await page.locator("#board .pointed").waitFor();
  await cell(page, "d1").click();
  await see(page, "♥ 1");
  await cell(page, "b1", "flag").waitFor();
  await cell(page, "c1").click();
  await terminal.expect(/25%/);
  await assertAccessible(page);
  terminal.type("e1", "g1");
  await see(page, "Cleared together");
});

test("a race counts down, freezes at a mine, ranks, and can be replayed and saved", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted(`race --freeze 1 ${BOARD}`);
  const page = await sapper.tab(path);
  await button(page, "Ready").click();
  await terminal.expect(/is ready/);
  terminal.type("ready", "c1");
  await see(page, "Get set");
  await see(page, "Be the first");
  await page.locator("progress[aria-label='Opened by tess'][value='2']").waitFor();
  await cell(page, "c1", "hidden").waitFor();
  await cell(page, "b1").click();
  await see(page, "You are frozen");
  await see(page, "Be the first");
  for (const name of ["c1", "e1", "g1"]) await cell(page, name).click();
  await see(page, "tess opened 50%");
  await terminal.expect(/cleared the board first/);

  await button(page, "Replay").click();
  await button(page, "Pause").click();
  await page.getByLabel("Move", { exact: true }).fill("2");
  await see(page, /opens b1, a mistake/);
  await button(page, "Back").click();
  await see(page, /tess opens c1, a forced guess/);
  await assertAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  const file = await download.path();
  await sapper.terminal(`replay ${file}`).expect(/Replay of race 7x1/);

  const home = await sapper.tab("/", { beside: page });
  const open = (text, encoding) =>
    home
      .locator("#replay-file")
      .setInputFiles({ name: "r.json", mimeType: "text/plain", buffer: Buffer.from(text, encoding) });
  const text = readFileSync(file, "utf8");
  await open(text.replace('"sapper_replay":1', '"sapper_replay":2'));
  await see(home, "from a newer version");
  await open(text.replace('"changes":[[', '"changes":[[9'));
  await see(home, "it is damaged");
  await open(`\ufeff${text}`, "utf16le");
  await see(home, /5 of 5/);
  await button(home, "Close").click();
  await button(home, "Records").click();
  await see(home, "1 of 1, 100%");
  await assertAccessible(home);
});

test("a replay that arrives late does not cover the next round", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted(`coop --lives 1 ${BOARD}`);
  const page = await sapper.tab("/");
  let holdReplay;
  const held = new Promise((resolve) => (holdReplay = resolve));
  await page.routeWebSocket(/ws$/, (socket) =>
    socket.connectToServer().onMessage((message) => {
      if (message.startsWith('{"type":"replay"')) holdReplay(() => socket.send(message));
      else socket.send(message);
    }),
  );
  await page.goto(new URL(path, page.url()).href);
  await cell(page, "b1").click();
  await button(page, "Replay").click();
  const deliver = await held;
  await button(page, "Play again").click();
  terminal.type("again");
  await see(page, "Open every cell");
  deliver();
  terminal.type("flag d1");
  await cell(page, "d1", "flag").waitFor();
  assert.equal(await page.locator("#replay[open]").count(), 0);
});

test("leaving says what it costs as things stand, and a double click opens one replay", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted(`flags ${BOARD}`);
  const page = await sapper.tab(path);
  await button(page, "Ready").click();
  await terminal.expect(/is ready/);
  terminal.type("ready", "b1");
  await cell(page, "b1", "mine found by A").waitFor();
  await button(page, "Leave").click();
  await see(page, "You lose this round.");
  await page.keyboard.press("Escape");
  terminal.type("d1");
  await button(page, "Replay").waitFor();

  const home = await sapper.tab("/", { beside: page });
  await button(home, "Records").click();
  await home.evaluate(() => {
    const boards = document.getElementById("replay-boards");
    window.viewers = 0;
    new MutationObserver(() => window.viewers++).observe(boards, { childList: true });
  });
  await home
    .locator("#sheet button", { hasText: "Replay" })
    .first()
    .evaluate((link) => [link.click(), link.click()]);
  await see(home, /2 of 2,/);
  assert.equal(await home.evaluate(() => window.viewers), 1);
});

test("flags takes turns and a bomb on a phone, and the chat stays text", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted(`flags ${BOARD}`);
  const page = await sapper.tab(path, PHONE);
  await button(page, "Ready").tap();
  await terminal.expect(/is ready/);
  terminal.type("ready", "b1", "c1", "say <img src=x>");
  await cell(page, "b1", "mine found by A").waitFor();
  await page.getByRole("log").getByText("<img src=x>").waitFor();
  await page.getByLabel("Message").pressSequentially("watch this");
  await button(page, "Send").tap();
  await terminal.expect(/> watch this/);
  await button(page, "Bomb").tap();
  await cell(page, "e1").tap();
  await see(page, "You won, with more than half");
  await page.reload();
  await page.getByRole("log").getByText("watch this").waitFor();
  await assertAccessible(page);
});

test("the host turns a public duel into crossfire, which a quick match finds", async (t) => {
  const sapper = await world(t);
  const page = await sapper.tab("/");
  await page.locator("#host").click();
  await button(page, "Make public").click();
  await button(page, "Change game").click();
  await page.locator("#setup-mode").selectOption("crossfire");
  for (const [label, value] of Object.entries({ Width: "3", Height: "1", Mines: "1" }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByLabel("Pencil and paper").check();
  await assertAccessible(page);
  await button(page, "Change").click();
  await see(page, "Crossfire 3×1");
  await see(await sapper.tab("/"), "A seat is free.");

  const terminal = sapper.terminal(`quick --name tess --server ${sapper.direct}`);
  await own(page, "b1").click();
  await button(page, "Seal").click();
  await terminal.expect(/Hide your mines/);
  terminal.type("b1", "seal");
  await button(page, "Ready").click();
  await terminal.expect(/is ready/);
  terminal.type("ready", "a1");
  await page
    .locator("#rival")
    .locator(cell(page, "a1", "1 mine"))
    .waitFor();
  await page
    .locator("#rival")
    .locator(cell(page, "b1", "mine"))
    .waitFor();
  await own(page, "b1", "hidden").waitFor();
  await assertAccessible(page);
  for (const name of ["a1", "c1"]) await own(page, name).click();
  await see(page, "the mines never moved");
  await terminal.expect(/cleared the board first/);

  terminal.type("again");
  await see(page, "tess wants to play again");
  const home = await sapper.tab("/", { beside: page });
  await see(home, "It is your move");
  await see(home, "tess opened 1 cell");
});

test("in crossfire the page says what is left to do once the rival is out", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted("crossfire --classic --width 3 --height 1 --mines 1");
  const page = await sapper.tab(path);
  await own(page, "b1").click();
  await button(page, "Seal").click();
  terminal.type("b1", "seal");
  await button(page, "Ready").click();
  await terminal.expect(/is ready/);
  terminal.type("ready", "b1");
  await see(page, "tess is out. Open more cells than they did");
  await own(page, "a1").click();
  await see(page, "You are ahead");
});

test("the daily board ranks the page beside the terminal, and gives a line to paste", async (t) => {
  const sapper = await world(t);
  const [terminal] = await sapper.hosted("daily");
  terminal.type("ready", "resign");
  await terminal.expect(/#1 of 1/);
  const page = await sapper.tab("/");
  await button(page, "Daily board").click();
  await button(page, "Ready").click();
  await button(page, "Resign").click();
  await page.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
  await see(page, /Sapper daily \d{4}-\d\d-\d\d: I opened \d+% and gave up, #2 of 2/);
  assert.equal(await page.locator("#board .mine").count(), 0);
  await button(page, "Copy my result").click();
  await see(page, "Your result is copied.");
  await page.getByLabel("Message").focus();
  await page.keyboard.press("Control+v");
  assert.match(await page.getByLabel("Message").inputValue(), /#2 of 2 http:\/\/sapper\.test:\d+\/$/);
});
