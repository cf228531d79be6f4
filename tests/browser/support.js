// A real server, a real Chromium and the real terminal client, all ended with the test.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

const PROGRAMS = join(process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../target"), "debug");

/** Under this name the server is no secure context, as on a LAN. Chromium maps it to loopback. */
const LAN_NAME = "sapper.test";

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: [
    `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND`,
    "--no-proxy-server",
    "--disable-quic",
  ],
});
after(() => browser.close());

function start(test, program, words, env = {}) {
  const child = spawn(join(PROGRAMS, program), words, {
    env: { ...process.env, RUST_LOG: "error", ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  test.after(() => child.kill("SIGKILL"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    child,
    type: (...typed) => child.stdin.write(typed.map((line) => `${line}\n`).join("")),
    async expect(pattern) {
      for (;;) {
        const { value, done } = await lines.next();
        assert(!done, `the output ended without ${pattern}`);
        if (pattern.test(value)) return value.match(pattern);
      }
    },
  };
}

export async function world(test, flags = []) {
  const folder = mkdtempSync(join(tmpdir(), "sapper-"));
  const serve = (port) =>
    start(test, "server-under-test", ["--listen", `127.0.0.1:${port}`, "--data", folder, ...flags]);
  let isDown = false;
  test.after(() => (isDown = true));
  let server = serve(0);
  const [, port] = await server.expect(/listening on .*:(\d+)/);
  const [errors, contexts] = [[], []];
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  test.after(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    assert.deepEqual(errors, []);
  });

  const self = {
    url: `http://${LAN_NAME}:${port}`,
    direct: `http://127.0.0.1:${port}`,
    errors,

    /** A tab of a new browser profile, or of the profile of `beside`. It goes through `network`, if one is given. */
    async tab(path, { beside, isNewcomer, network, ...options } = {}) {
      const context = beside?.context() ?? (await browser.newContext(options));
      contexts.push(context);
      context.setDefaultTimeout(20_000);
      const page = await context.newPage();
      if (!isNewcomer)
        await page.addInitScript(() => {
          try {
            localStorage.setItem("sapper.primed", "true");
          } catch {
            /* A test may block the storage. */
          }
        });
      if (network) await page.routeWebSocket(/ws$/, (socket) => network.carry(socket));
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        // Chromium itself reports each attempt to reach a server that is down.
        const isExpected = isDown && /^WebSocket connection to|^Failed to load resource/.test(message.text());
        if (message.type() === "error" && !isExpected) errors.push(message.text());
      });
      await page.goto(new URL(path, self.url).href);
      return page;
    },

    terminal: (words) =>
      start(test, "client-under-test", words.split(" "), { SAPPER_HOME: join(folder, "home") }),

    /** Makes a room from the terminal, and returns that client and the room's path. */
    async hosted(flags) {
      const terminal = self.terminal(`new ${flags} --name tess --server ${self.direct}`);
      return [terminal, (await terminal.expect(/\/r\/\w+/))[0]];
    },

    async kill(signal = "SIGKILL") {
      isDown = true;
      server.child.kill(signal);
      await once(server.child, "exit");
    },

    async restart() {
      server = serve(port);
      await server.expect(/listening on/);
    },
  };
  return self;
}

/** Delays what a page sends, or loses it. */
export class Network {
  isLosing = false;

  constructor(delayMs) {
    this.delayMs = delayMs;
  }

  carry(socket) {
    const server = socket.connectToServer();
    this.isLosing = false;
    socket.onMessage((message) => this.isLosing || setTimeout(() => server.send(message), this.delayMs));
  }
}

/** A sweeper's page on a board that the terminal has laid. */
export async function sweeping(t, flags, options) {
  const { hosted, tab } = await world(t);
  const [terminal, path] = await hosted(`--any-layout --hints ${flags}`);
  terminal.type("fill", "seal");
  const page = await tab(path, options);
  await button(page, "Ready").focus();
  await page.keyboard.press("Enter");
  await see(page, "Open every cell");
  return page;
}

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Returns a function that sends the page a touch event with those fingers. */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
}

/** The cell of that name, once its label goes on with `state`. */
export const cell = (page, name, state = "") =>
  page.locator(`[role=gridcell][aria-label^="${name}, ${state}"]`);
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** Takes the offer, fills in its dialog by the fields' labels, and confirms. */
export async function submit(page, offer, values) {
  await button(page, offer).click();
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label).fill(value);
  await page.locator("#dialog-yes").click();
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  await page.evaluate(() =>
    Promise.allSettled(document.getAnimations().map((animation) => animation.finished)),
  );
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}
