// What cells look like in each game, and which action an input sends. Each game's text is in the guide.
/** @import { Action } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Pos, RoomView } from "../net/room-view.js" */
/** @typedef {readonly [classes: string, text: string, label: string]} Tile */
/** @typedef {"press" | "chord" | "flag" | "question" | "start" | "lock" | "bomb"} CellInput */

/**
 * @typedef {object} Game
 * @property {Record<"touch" | "mouse" | "keys", string>} help How to make a move with each device.
 * @property {boolean} [hasLesson] Whether its help offers the lesson.
 * @property {(shown: string, under?: string) => Tile} tile A cell's tile. `under` is what it hides, if known.
 * @property {(room: Room, board: string) => (cell: number) => Tile} [tiles] Overrides `tile` during play.
 * @property {(view: RoomView, board: string) => Pos[]} [highlights]
 * @property {(name: string) => string} [replayCaption] The caption of a player's board in a replay.
 * @property {(room: Room, input: CellInput, cell: number) => Action | undefined} [action]
 *   Undefined if it has no effect.
 * @property {(room: Room, cell: number) => { cells: number[], fits: boolean } | undefined} [ghost]
 *   Placement preview.
 */
import { battleship } from "./battleship.js";
import { flags, minesweeper } from "./minesweeper.js";
import { snake } from "./snake.js";
import { tictactoe } from "./tictactoe.js";

const GAMES = new Map(Object.entries({ battleship, flags, minesweeper, snake, tictactoe }));

/** @param {string} name a game's kind, or a mode of Minesweeper */
export function gameNamed(name) {
  return GAMES.get(name) ?? minesweeper;
}

/**
 * @param {Room} room
 * @param {string} board
 * @returns {(cell: number) => Tile}
 */
export function tilesOf(room, board) {
  const { game, view } = room;
  const tileAt = game.tiles?.(room, board) ?? ((cell) => game.tile(view.boards[board][cell]));
  const highlights = game.highlights?.(view, board).map((pos) => view.cell(pos)) ?? [];
  return (cell) => {
    const tile = tileAt(cell);
    return highlights.includes(cell) ? [`${tile[0]} moved`, tile[1], `${tile[2]}, last move`] : tile;
  };
}
