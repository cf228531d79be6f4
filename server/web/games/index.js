// The games besides Minesweeper, as the page knows them: their words, their cells and their moves.

/** @import { Offer } from "../panels/actions.js" */
/** @import { Action, Phase, State } from "../protocol.js" */
/** @import { Room } from "../pages/room.js" */
/** @import { Pos, Seen } from "../net/room-view.js" */
/** @import { Tile } from "./tiles.js" */
/**
 * @template {State["kind"]} Kind
 * @typedef {Extract<State, { kind: Kind }>} StateOf
 */
/**
 * @typedef {object} Game
 * @property {(seen: Seen) => string} title
 * @property {string} help How it is played with mouse and keys.
 * @property {(phase: Phase) => string[]} boards The one that is played on, and any that stands beside it.
 * @property {Record<string, Tile>} tiles by character, with `.` for any other
 * @property {(seen: Seen) => string | undefined} headline Nothing where the room's usual words will do.
 * @property {(seen: Seen) => string[]} [captions] What to call its two boards.
 * @property {(name: string) => string} [replayCaption] What to call the board that a player moved on.
 * @property {(seen: Seen, board: string) => Pos[]} [highlights]
 * @property {string} [letters] What stands for each seat on the board.
 * @property {(room: Room, pos: Pos) => Action | undefined} [press]
 * @property {(room: Room, pos: Pos) => { cells: number[], fits: boolean } | undefined} [ghost] What a press would put down.
 * @property {(room: Room) => Offer[]} [offers]
 */

import { battleship } from "./battleship.js";
import { snake } from "./snake.js";
import { tictactoe } from "./tictactoe.js";

/** By `kind`. */
export const GAMES = new Map(Object.entries({ battleship, snake, tictactoe }));

/**
 * @param {Game} game
 * @param {string} shown
 */
export function tileOf(game, shown) {
  return game.tiles[shown] ?? game.tiles["."];
}

/**
 * @param {Game} game
 * @param {Seen} seen
 * @param {string} board
 * @returns {(cell: number) => Tile}
 */
export function tilesOfBoard(game, seen, board) {
  const highlights = game.highlights?.(seen, board).map((pos) => seen.cell(pos)) ?? [];
  return (cell) => {
    const tile = tileOf(game, seen.boards[board][cell]);
    return highlights.includes(cell) ? [`${tile[0]} moved`, tile[1], `${tile[2]}, marked`] : tile;
  };
}
