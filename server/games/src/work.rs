//! Work that the rules hand out because it is random or slow.

use rand::{CryptoRng, RngExt};
use sapper_protocol::{Pos, Refusal};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::minesweeper::{Deal, Fill, Layout};

/// Something that a move needs and the rules cannot make themselves.
#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    /// A board for a first move.
    Deal(Deal),
    /// The rest of a draft.
    Fill(Fill),
    /// The secret half of a commitment.
    Salt,
}

/// What a [`Job`] yields. It is stored with the move, so a record never depends on a generator.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Supply {
    /// A whole board.
    Layout {
        /// Its mines.
        layout: Layout,
        /// The cell to open first, if one goes with it.
        start: Option<Pos>,
    },
    /// 128 random bits in hex.
    Salt(String),
}

impl Job {
    /// Does the work. Boards and salts must not be predictable, hence the kind of generator.
    pub fn run(&self, rng: &mut impl CryptoRng) -> Result<Supply, Refusal> {
        Ok(match self {
            Self::Deal(deal) => Supply::Layout { layout: deal.run(rng), start: None },
            Self::Fill(fill) => Supply::Layout { layout: fill.run(rng), start: fill.start() },
            Self::Salt => Supply::Salt(hex::encode(rng.random::<[u8; 16]>())),
        })
    }
}
