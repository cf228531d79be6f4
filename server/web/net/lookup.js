// Asks the server about rooms, records and replays, from outside any room.

/** @import { ClientMessage } from "../protocol.js" */
/** @import { Received } from "./link.js" */
/** @import { Seat } from "./seats.js" */

import { setPublicUrl } from "../panels/invite.js";
import { SOCKET_URL, hello } from "./link.js";
import { currentSeat } from "./seats.js";

const TIMEOUT_MS = 10_000;

/**
 * Each request opens its own connection, so an idle page holds none.
 * @param {ClientMessage} request
 * @param {Seat} seat
 * @returns {Promise<Received>} It rejects with the cause, as a clause.
 */
export function lookUp(request, seat = currentSeat()) {
  const socket = new WebSocket(SOCKET_URL);
  const timer = setTimeout(() => socket.close(), TIMEOUT_MS);
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(hello(seat));
    socket.onclose = () => reject(new Error("the server does not answer"));
    socket.onmessage = ({ data }) => {
      /** @type {Received} */
      const message = JSON.parse(data);
      if (message.type === "welcome") {
        setPublicUrl(message.public_url);
        socket.send(JSON.stringify({ type: "prefer", guide: true }));
        socket.send(JSON.stringify({ ...request, id: 1 }));
      } else if (message.type === "error" || message.id) {
        if (message.type === "error") reject(new Error(message.message, { cause: message.code }));
        else resolve(message);
        clearTimeout(timer);
        socket.close();
      }
    };
  });
}
