//! Minefields apart from any game on them: layouts, the solver, the generators and the file formats.

mod clicks;
pub(crate) mod font;
pub mod formats;
pub(crate) mod generate;
mod layout;
pub(crate) mod solver;

pub use clicks::Clicks;
pub use generate::{Deal, DealError, DealtBoard, Fill, LayoutWithStart, devious};
pub(crate) use layout::fingerprint;
pub use layout::{Layout, LayoutError};
pub use solver::{Unsolved, VisibleBoard, hint, judge, probabilities};
