// In every game and phase, at every size, what a player needs is in view.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, button, cell, see, submit, world } from "./support.js";

const PHONES = [
  [320, 568],
  [375, 667],
  [430, 932],
  [568, 320],
  [667, 375],
  [932, 430],
];
const LAPTOPS = [
  [1366, 625],
  [800, 600],
];
const GAMES = {
  duel: { Mines: "12" },
  coop: { Width: "30", Height: "16", Lives: "3", "Time limit in seconds": "600" },
  race: {},
  flags: {},
  crossfire: {},
  battleship: {},
  tictactoe: {},
  snake: {},
};

/** Runs in the page. */
async function faults() {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const isOutside = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
  };
  const isCut = (element) => element.scrollHeight > element.clientHeight + 2;
  const isSnake = document.getElementById("room").dataset.game === "snake";
  const needed = document.querySelectorAll(
    `#headline, #score, #clock, #notice, #viewport, #actions .primary${isSnake ? ", #board" : ""}`,
  );
  return [
    ...[...needed].filter(isOutside).map((element) => `${element.id || element.textContent} is out of view`),
    ...(isCut(document.getElementById("headline")) ? ["the headline is cut"] : []),
    ...(document.documentElement.scrollWidth > document.documentElement.clientWidth
      ? ["it scrolls sideways"]
      : []),
  ];
}

for (const [game, fields] of Object.entries(GAMES)) {
  test(`${game} fits every screen`, async (t) => {
    const { tab } = await world(t);
    const phone = await tab("/", PHONE);
    await phone.locator("#custom").click();
    await phone.locator("#setup-mode").selectOption(game);
    for (const [label, value] of Object.entries(fields))
      await phone.getByLabel(label, { exact: true }).fill(value);
    await button(phone, "Start").click();
    await phone.waitForURL(/\/r\//);
    const laptop = await tab(phone.url());
    await button(laptop, "Change name").click();
    await laptop.keyboard.type("Maximiliane von Hohenzollern-W\n");
    await phone.locator("#people", { hasText: "Maximiliane" }).waitFor();

    const found = [];
    const check = async (phase) => {
      for (const [page, sizes] of [
        [phone, PHONES],
        [laptop, LAPTOPS],
      ]) {
        for (const [width, height] of sizes) {
          await page.setViewportSize({ width, height });
          await page.evaluate(() => scrollTo(0, 0));
          found.push(
            ...(await page.evaluate(faults)).map((fault) => `${phase} at ${width}x${height}: ${fault}`),
          );
        }
      }
    };
    const press = async (name, pages) => {
      for (const page of pages) await button(page, name).click();
    };

    const layers = { duel: [phone], crossfire: [phone, laptop], battleship: [phone, laptop] }[game] ?? [];
    if (layers.length) await check("laying");
    for (const name of ["Fill", "Seal"]) await press(name, layers);
    const awaited = { duel: [laptop], coop: [], battleship: [] }[game] ?? [phone, laptop];
    if (awaited.length) await check("waiting");
    await press("Ready", awaited);
    // Snakes that nobody steers end the round by themselves.
    if (game !== "snake") await button(phone, "Resign").waitFor();
    await check("playing");
    if (game !== "snake") {
      for (const page of game === "race" ? [phone, laptop] : [phone]) {
        await press("Resign", [page]);
        await page.keyboard.press("Enter");
      }
    }
    await phone.locator("#actions button", { hasText: /play again|next round/i }).waitFor();
    await check("over");
    assert.deepEqual(found, []);
  });
}

test("a long warning is shown whole, and does not move the board", async (t) => {
  const page = await (await world(t)).tab("/", PHONE);
  await page.locator("#draw").click();
  const load = async (title) => {
    await submit(page, "Load board", { "Or paste": `${title}*....${"\n.....".repeat(14)}` });
    await cell(page, "a15").waitFor();
  };
  const measure = async () => {
    const found = [];
    for (const [width, height] of [...PHONES, ...LAPTOPS]) {
      await page.setViewportSize({ width, height });
      found.push(
        await page.evaluate(async () => {
          await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
          const [notice, stage] = ["notice", "stage"].map((id) => document.getElementById(id));
          const isCut = notice.textContent !== "" && notice.scrollHeight > notice.clientHeight + 2;
          return { width: innerWidth, isCut, top: stage.offsetTop, height: stage.offsetHeight };
        }),
      );
    }
    return found;
  };
  await load("");
  const before = await measure();
  await load("Hello\n");
  await see(page, "Line 1 was skipped");
  assert.deepEqual(await measure(), before);
});

test("the review of a loss is shown whole, and its labels leave the clues readable", async (t) => {
  const { hosted, tab } = await world(t);
  const [terminal, path] = await hosted("duel --board 8x8:0,0,u000000000000005a");
  terminal.type("seal");
  const page = await tab(path, PHONE);
  await button(page, "Ready").click();
  await cell(page, "a1", "empty").waitFor();
  await cell(page, "b8").click();
  await page.locator("#board .clue").first().waitFor();

  for (const [width, height] of PHONES) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 0));
    assert.deepEqual(await page.evaluate(faults), [], `${width}x${height}`);
    const seen = await page.evaluate(() => {
      const notice = document.getElementById("notice");
      const whole = Object.assign(notice.cloneNode(), { textContent: notice.dataset.lead });
      whole.style.height = "auto";
      whole.style.width = `${notice.clientWidth}px`;
      document.getElementById("room").append(whole);
      const isCut = whole.clientHeight > notice.clientHeight + 2;
      whole.remove();

      const clue = document.querySelector("#board .clue");
      const digit = document.createRange();
      digit.selectNodeContents(clue);
      const { top, height } = digit.getBoundingClientRect();
      // A digit is about 0.75 em tall, and sits in the middle of its line.
      const digitTop = top + height / 2 - 0.375 * parseFloat(getComputedStyle(clue).fontSize);
      const labelBottom =
        clue.getBoundingClientRect().top +
        clue.clientTop +
        parseFloat(getComputedStyle(clue, "::after").height);
      return { isCut, isCovered: labelBottom > digitTop };
    });
    assert.deepEqual(seen, { isCut: false, isCovered: false }, `${width}x${height}`);
  }
});
