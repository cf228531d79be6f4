//! How to show the answer to a look-up, such as a puzzle or a list of them.

use sapper_protocol::Pos;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{Line, Offer};

/// A page of text, buttons and tables. All of its text is safe to print.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Sheet {
    /// Its heading.
    pub title: String,
    /// What it says first.
    pub lines: Vec<Line>,
    /// As in a room's guide, where an offer starts a clock.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub primer: Vec<String>,
    /// A board that the reader may see.
    pub picture: Option<Picture>,
    /// What the reader may want to paste to others.
    pub share: Option<Share>,
    /// What can be done. A request that enters a room leaves the sheet, and any other replaces it.
    pub offers: Vec<Offer>,
    /// Its bar charts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plots: Vec<Plot>,
    /// After this long it is out of date, and should be asked for again.
    pub expires_in_ms: Option<u64>,
    /// Its tables.
    pub sections: Vec<Section>,
}

/// A bar chart.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Plot {
    /// What it shows, with its range.
    pub caption: String,
    /// The height of each bar, in percent of the highest.
    pub bars: Vec<u8>,
}

/// A solved board.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Picture {
    /// `*` is a mine of the picture, `+` one that only makes the board fair, and `.` a safe cell.
    pub rows: Vec<String>,
    /// The mines that have been hit, and how often.
    #[cfg_attr(test, schemars(with = "Vec<((i64, i64), u32)>"))]
    pub deaths: Vec<(Pos, u32)>,
    /// What it shows.
    pub caption: &'static str,
}

/// A line to paste into a chat. The client adds its server's address and `path` to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Share {
    /// What the button that copies it says.
    pub label: &'static str,
    /// What stands before the link. It may be empty.
    pub text: String,
    /// Such as `/p/K7QM2XHD`.
    pub path: String,
}

/// A table under a heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Section {
    /// Its heading.
    pub heading: String,
    /// The name of each column.
    pub columns: Vec<&'static str>,
    /// Its rows.
    pub rows: Vec<Row>,
}

/// One row of a [`Section`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Row {
    /// One text for each column.
    pub cells: Vec<String>,
    /// What can be done with it, the usual thing first.
    pub offers: Vec<Offer>,
}

impl Share {
    /// The whole line, for a server at that address.
    pub fn line(&self, server: &str) -> String {
        format!("{} {server}{}", self.text, self.path).trim().into()
    }
}

impl Section {
    /// `None` without rows.
    pub(crate) fn of(
        heading: impl Into<String>,
        columns: &[&'static str],
        rows: impl IntoIterator<Item = Row>,
    ) -> Option<Self> {
        let rows = Vec::from_iter(rows);
        (!rows.is_empty()).then(|| Self { heading: heading.into(), columns: columns.into(), rows })
    }
}

impl Row {
    pub(crate) fn new<const N: usize>(cells: [String; N], offers: impl IntoIterator<Item = Offer>) -> Self {
        Self {
            cells: cells.iter().map(|cell| sapper_protocol::printable(cell)).collect(),
            offers: Vec::from_iter(offers),
        }
    }
}
