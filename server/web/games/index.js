// What a cell looks like in each game, and what pointing at it does. The games' words are in the guide.
/** @import { Action } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Pos, RoomView } from "../net/room-view.js" */
/** @typedef {readonly [classes: string, text: string, label: string]} Tile */
/** @typedef {"press" | "chord" | "flag" | "question" | "start" | "bomb"} CellInput */

/**
 * @typedef {object} Game
 * @property {string} help How it is played with mouse and keys.
 * @property {(shown: string, under?: string) => Tile} tile A cell, for someone who may know what lies under it.
 * @property {(room: Room, board: string) => (cell: number) => Tile} [tiles] Where a board in play shows more than that.
 * @property {(view: RoomView, board: string) => Pos[]} [highlights]
 * @property {(name: string) => string} [replayCaption] What to call the board that a player moved on.
 * @property {(room: Room, input: CellInput, cell: number) => Action | undefined} [action] Nothing where it has no effect.
 * @property {(room: Room, cell: number) => { cells: number[], fits: boolean } | undefined} [ghost] What a press would put down.
 */
import { battleship } from "./battleship.js";
import { minesweeper } from "./minesweeper.js";
import { snake } from "./snake.js";
import { tictactoe } from "./tictactoe.js";

const GAMES = new Map(Object.entries({ battleship, snake, tictactoe }));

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
