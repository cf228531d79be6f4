// Asks the server about rooms, records and replays, from outside any room.

/** @import { ClientMessage, ServerMessage } from "../protocol.js" */
/** @typedef {(request: ClientMessage) => Promise<ServerMessage>} Ask Rejects with the cause, as a clause. */

import { SOCKET_URL } from "./link.js";
import { keepIdentity, newSeat } from "./seats.js";

const TIMEOUT_MS = 10_000;

/** Each request opens its own connection, so an idle page holds none. @type {Ask} */
export function lookUp(request) {
  const socket = new WebSocket(SOCKET_URL);
  const timer = setTimeout(() => socket.close(), TIMEOUT_MS);
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, ...newSeat() }));
    socket.onclose = () => reject(new Error("the server does not answer"));
    socket.onmessage = ({ data }) => {
      /** @type {ServerMessage & { id?: number }} */
      const message = JSON.parse(data);
      if (message.type === "welcome") {
        keepIdentity(message.token);
        socket.send(JSON.stringify({ ...request, id: 1 }));
      } else if (message.type === "error" || message.id) {
        if (message.type === "error") reject(new Error(message.message));
        else resolve(message);
        clearTimeout(timer);
        socket.close();
      }
    };
  });
}
