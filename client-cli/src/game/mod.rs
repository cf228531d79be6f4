//! The client's side of a game: its view of the room, what input means, and replays.

pub(crate) mod bell;
pub(crate) mod board_size;
pub(crate) mod cell_name;
pub(crate) mod input;
pub(crate) mod kinds;
pub(crate) mod new_room;
pub(crate) mod playback;
pub(crate) mod sheet;
pub(crate) mod text;
pub(crate) mod view;
