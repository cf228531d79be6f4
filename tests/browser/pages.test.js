import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:https";
import { request } from "node:http";
import { connect } from "node:net";
import { once } from "node:events";
import test from "node:test";
import { gzipSync } from "node:zlib";

import jsqr from "jsqr";
import { generate } from "selfsigned";

import { sha256 } from "../../server/web/net/sha256.js";
import { PHONE, assertAccessible, button, cell, see, world } from "./support.js";

const slow = { timeout: 120_000 };

for (const [name, options] of Object.entries({
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { ...PHONE, colorScheme: "dark" },
})) {
  test(`every screen passes axe on ${name}`, slow, async (t) => {
    const { tab } = await world(t);
    await assertAccessible(await tab("/", options));
    const lost = await tab("/r/ZZZZZZZZ", options);
    await see(lost, "No such room");
    await assertAccessible(lost);

    const page = await tab("/", options);
    await page.locator("#host").click();
    await button(page, "Fill").click();
    await see(page, /^Fair: /);
    await assertAccessible(page);

    await button(page, "Seal").click();
    const friend = await tab(page.url(), options);
    await button(friend, "Ready").waitFor();
    await assertAccessible(friend);
    await button(friend, "Ready").click();
    const watcher = await tab(page.url(), options);
    await see(watcher, /is sweeping|cleared the board/);
    for (const onlooker of [page, watcher]) await assertAccessible(onlooker);

    await page.getByRole("link", { name: "Sapper" }).click();
    await button(page, "Intermediate").click();
    await cell(page, "h8").click();
    await cell(page, "h8", "empty").waitFor();
    await button(page, "Odds").click();
    await page.locator(".risk").first().waitFor();
    await assertAccessible(page);
    await button(page, "Resign").click();
    await assertAccessible(page);
    await page.keyboard.press("Enter");
    await page.getByText("Statistics").click();
    await see(page, "Efficiency");
    await assertAccessible(page);
  });
}

test("fetching a link takes no seat, and its page has a title and a strict policy", slow, async (t) => {
  const { hosted, direct } = await world(t);
  const [terminal, path] = await hosted("duel");
  const response = await fetch(`${direct}${path.toLowerCase()}/`);
  assert.match(
    await response.text(),
    new RegExp(`og:title" content="Play Minesweeper with me: Sapper room ${path.slice(3)}`),
  );
  assert.match(response.headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
  assert.equal((await fetch(`${direct}/r/%3Cb%3E`)).status, 404);
  terminal.type("fill", "seal");
  await terminal.expect(/Waiting for a friend to join/);
});

test(
  "on plain http the link is copied, the QR code holds it, and no URL holds the token",
  slow,
  async (t) => {
    const { tab, url } = await world(t);
    const page = await tab("/");
    const urls = [];
    page
      .on("request", (request) => urls.push(request.url()))
      .on("websocket", (socket) => urls.push(socket.url()));
    await page.locator("#host").click();
    await button(page, "Copy").click();
    await see(page, "The link is copied");
    await page.evaluate(() =>
      addEventListener("paste", (event) => (window.pasted = event.clipboardData.getData("text"))),
    );
    await page.keyboard.press("Control+V");
    assert.equal(await page.evaluate(() => window.pasted), page.url());
    await page.keyboard.press("f");
    await see(page, /^Fair: /);

    await page.getByText("QR code").click();
    await page.waitForFunction(() => document.getElementById("qr").naturalWidth > 0);
    const pixels = await page.evaluate(() => {
      const canvas = new OffscreenCanvas(200, 200).getContext("2d");
      canvas.drawImage(document.getElementById("qr"), 0, 0, 200, 200);
      return [...canvas.getImageData(0, 0, 200, 200).data];
    });
    assert.equal(jsqr(Uint8ClampedArray.from(pixels), 200, 200).data, page.url());
    const [{ token }] = await page.evaluate(() => JSON.parse(localStorage["sapper.seats"]));
    assert(
      token && urls.length > 1 && urls.every((it) => it.includes(new URL(url).host) && !it.includes(token)),
    );
  },
);

test("it works behind an https proxy, under a path", slow, async (t) => {
  const { tab, direct } = await world(t);
  const { port } = new URL(direct);
  const { private: key, cert } = await generate();
  const inside = (path) => path.replace("/mines", "");
  const proxy = createServer({ key, cert }, (incoming, outgoing) => {
    const onward = request(direct + inside(incoming.url), { headers: incoming.headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    onward.end();
  });
  proxy.on("upgrade", ({ url, headers }, socket) => {
    const server = connect(port, "127.0.0.1");
    server.write(
      `GET ${inside(url)} HTTP/1.1\r\n${Object.entries(headers)
        .map((header) => `${header.join(": ")}\r\n`)
        .join("")}\r\n`,
    );
    for (const [from, to] of [
      [socket, server],
      [server, socket],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());

  const root = `https://sapper.test:${proxy.address().port}/mines/`;
  const page = await tab(root, { ignoreHTTPSErrors: true });
  await button(page, "Hard").click();
  await see(page, "hard bot");
  await page.reload();
  await see(page, "Hide your mines");
  assert.match(
    await page.getByLabel("Invite link", { exact: true }).inputValue(),
    new RegExp(`^${root}r/\\w{8}$`),
  );
});

test("settings show what applies, and keep what was typed after a refusal", slow, async (t) => {
  const page = await (await world(t)).tab("/");
  const mines = page.getByLabel("Mines", { exact: true });
  await page.locator("#custom").click();
  assert(await page.getByLabel("Lives").isHidden());
  await mines.fill("64");
  await button(page, "Start").click();
  await see(page.locator("#setup"), "takes up to 63 mines");
  assert.equal(await mines.inputValue(), "64");
  await page.locator("[name=level]").selectOption("expert");
  assert(await mines.isHidden());
  await button(page, "Start").click();
  await see(page, "99 of 99 to go");
});

test("the page is served compressed", async (t) => {
  const { direct } = await world(t);
  for (const path of ["/", "/assets/main.js"])
    assert.equal((await fetch(direct + path)).headers.get("content-encoding"), "gzip");
});

test("the whole client is under 100 KiB gzipped", () => {
  const folder = new URL("../../server/web/", import.meta.url);
  const served = readdirSync(folder, { recursive: true })
    .filter((name) => name.includes("."))
    .filter((name) => !name.endsWith(".ts"));
  const bytes = served.reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, folder))).length, 0);
  console.log(`${(bytes / 1024).toFixed(1)} KiB gzipped`);
  assert(bytes < 100 * 1024);
});

test("our SHA-256 is the real one at every length around a block", () => {
  for (const length of [...Array(200).keys(), 10_200]) {
    const text = "*./ж".repeat(length).slice(0, length);
    assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
  }
});
