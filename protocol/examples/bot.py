"""Sweeps one duel: `python3 bot.py LINK`, after `pip install websockets`."""

import json
import sys
from typing import Any

from websockets.sync.client import connect


def merged(old: Any, patch: Any) -> Any:
    """A JSON merge patch (RFC 7396)."""
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    both = old | {key: merged(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in both.items() if value is not None}


def choose(field: dict[tuple[int, int], str]) -> dict[str, Any]:
    """A move that one number proves, or else a guess."""
    for (x, y), shown in field.items():
        around = [(x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        hidden = [cell for cell in around if field.get(cell) == "#"]
        if shown.isdigit() and hidden:
            missing = int(shown) - sum(field.get(cell) == "F" for cell in around)
            if missing == 0:
                return {"type": "open", "x": hidden[0][0], "y": hidden[0][1]}
            if missing == len(hidden):
                return {"type": "mark", "x": hidden[0][0], "y": hidden[0][1], "mark": "flag"}
    x, y = next(cell for cell, shown in field.items() if shown == "#")
    return {"type": "open", "x": x, "y": y}


server, room = sys.argv[1].split("/r/")
with connect(server.replace("http", "ws", 1) + "/ws") as socket:
    socket.send(json.dumps({"type": "hello", "protocol": 1, "name": "python"}))
    socket.send(json.dumps({"type": "declare_bot"}))
    socket.send(json.dumps({"type": "join", "room": room, "id": 1}))
    state: dict[str, Any] = {}
    is_awaiting_reply = True
    while state.get("phase") != "over":
        message = json.loads(socket.recv())
        is_awaiting_reply &= "id" not in message
        if message["type"] == "error":
            sys.exit(message["message"])
        if message["type"] == "snapshot":
            state, rows = message["state"], message["boards"]["field"]["rows"]
            field = {(x, y): shown for y, row in enumerate(rows) for x, shown in enumerate(row)}
        if message["type"] == "diff":
            state = merged(state, message.get("state", {}))
            for x, y, run in message.get("cells", {}).get("field", []):
                field |= {(x + i, y): shown for i, shown in enumerate(run)}
        if not is_awaiting_reply and state["phase"] in ("waiting", "playing"):
            action = choose(field) if state["phase"] == "playing" else {"type": "ready"}
            socket.send(json.dumps({"type": "act", "action": action, "id": 1}))
            is_awaiting_reply = True
    print(state["result"]["outcome"])
