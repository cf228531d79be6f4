// The peer: Node's `ws`, which stores each message by Sapper's group commit and then passes it to both
// members of its room. It commits on the main thread, since a worker would cost more CPU.

import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { WebSocketServer } from "ws";

/** @typedef {{ number: number, members: Set<import("ws").WebSocket> }} Room */
/** @typedef {{ room: Room, body: Buffer }} Move */

/** The least time from the start of a shared commit to the start of the next. */
const WINDOW_MS = 2;
const AS_TEXT = { binary: false };

const database = new Database(process.argv[2]);
database.exec(readFileSync(new URL("relay.sql", import.meta.url), "utf8"));
const insert = database.prepare("INSERT INTO journal (room, body) VALUES (?, ?)");
const store = database.transaction((/** @type {Move[]} */ batch) => {
  for (const { room, body } of batch) insert.run(room.number, body.toString());
}).immediate;

/** @type {Map<number, Room>} */
const rooms = new Map();
/** @type {Move[]} */
let queue = [];
let windowEnd = 0;

/** @param {Move} move */
function enqueue(move) {
  if (queue.push(move) > 1) return;
  const wait = windowEnd - performance.now();
  if (wait > 0) setTimeout(commit, Math.ceil(wait));
  else setImmediate(commit);
}

function commit() {
  const batch = queue;
  queue = [];
  if (batch.length > 1) windowEnd = performance.now() + WINDOW_MS;
  store(batch);
  for (const { room, body } of batch) {
    for (const member of room.members) member.send(body, AS_TEXT);
  }
}

const server = new WebSocketServer({ host: "127.0.0.1", port: 0, backlog: 4096 });
server.on("listening", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`listening on http://127.0.0.1:${port}`);
});
server.on("connection", (socket, { url = "" }) => {
  const number = Number(url.split("?")[1]);
  const room = rooms.get(number) ?? { number, members: new Set() };
  rooms.set(number, room);
  room.members.add(socket);
  socket.on("message", (/** @type {Buffer} */ body) => enqueue({ room, body }));
  socket.on("close", () => room.members.delete(socket));
  socket.on("error", () => socket.terminate());
});
