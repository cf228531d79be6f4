// The page draws the guide that its server sends, and checks the seal by itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, cell, see, world } from "./support.js";

test("a racer who is out is warned by the Resign button, and is told the rules before Ready", async (t) => {
  const sapper = await world(t);
  const [terminal, path] = await sapper.hosted("race --time-limit 90 --board 7x1:0,0,u54");
  const page = await sapper.tab(path);
  await see(page, "A mine puts you out. The time limit is 1:30");
  await button(page, "Ready").click();
  await terminal.expect(/is ready/);
  terminal.type("ready");
  await button(page, "Resign").waitFor();
  await cell(page, "b1").click();
  await see(page, "You are out");
  await button(page, "Resign").click();
  await see(page, "the cells that you opened may still win it");
});

test("a button that is kept does what its replacement would", async (t) => {
  const page = await (await world(t)).tab("/");
  const clicked = await page.evaluate(async () => {
    const { make, setChildren } = await import("/assets/dom.js");
    const [parent, clicked] = [make("div", {}), []];
    for (const version of [1, 2])
      setChildren(parent, [make("p", {}, make("button", { onclick: () => clicked.push(version) }, "Go"))]);
    parent.querySelector("button").click();
    return clicked;
  });
  assert.deepEqual(clicked, [2]);
});

test("no sequence of requests makes the page distrust an honest server", async (t) => {
  const page = await (await world(t, ["--no-rate-limits"])).tab("/");
  const checks = await page.evaluate(async () => {
    const { RoomView } = await import("/assets/net/room-view.js");
    const { SealWitness } = await import("/assets/net/seal-check.js");
    let seed = 1;
    const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
    const checks = {};
    const connect = async () => {
      const socket = new WebSocket(`ws://${location.host}/ws`);
      const witness = new SealWitness();
      let view, answer;
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.type === "snapshot") view = new RoomView("", message);
        if (message.type === "diff") view.apply(message);
        if (view) witness.observe(view);
        if (view) checks[witness.check(view)] = true;
        if (message.id) answer(message);
      };
      const ask = (request) => {
        socket.send(JSON.stringify({ ...request, id: 1 }));
        return new Promise((resolve) => (answer = resolve));
      };
      await new Promise((resolve) => (socket.onopen = resolve));
      await ask({ type: "hello", protocol: 1, name: "ann" });
      await ask({ type: "prefer", guide: true });
      return ask;
    };
    const game = (mode) => ({ kind: "minesweeper", mode, width: 4, height: 3, mines: 2, fair: false });
    const players = [await connect(), await connect(), await connect()];
    const { room } = await players[0]({ type: "create", game: game("duel") });
    const moves = ["fill", "seal", "ready", "again", "resign"].map((type) => ({
      type: "act",
      action: { type },
    }));
    const changes = ["duel", "duel", "coop"].map((mode) => ({ type: "configure", game: game(mode) }));
    const requests = [
      ...moves,
      ...moves,
      ...moves,
      ...changes,
      { type: "join", room },
      { type: "join", room },
      { type: "leave" },
    ];
    for (let step = 0; step < 2000; step++) await pick(players)(pick(requests));
    return checks;
  });
  assert.deepEqual([checks.neverMoved, checks.broken], [true, undefined]);
});
