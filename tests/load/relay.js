// The peer: Node's `ws`, passing each message to both members of its room, and doing nothing else.

import { WebSocketServer } from "ws";

const rooms = new Map();
const server = new WebSocketServer({ host: "127.0.0.1", port: 0, backlog: 4096 });
server.on("listening", () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
server.on("connection", (socket, { url }) => {
  const members = rooms.get(url) ?? [];
  rooms.set(url, members);
  members.push(socket);
  socket.on("message", (data) => members.forEach((member) => member.send(data, { binary: false })));
  socket.on("error", () => socket.terminate());
});
