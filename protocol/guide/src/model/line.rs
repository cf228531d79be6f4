//! Sentences, and the notes that a page can draw as more than a sentence.

use sapper_protocol::Millis;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// Whether a sentence is good news for its reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Tone {
    #[default]
    Neutral,
    Good,
    Bad,
    Quiet,
}

/// A sentence or two.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Line {
    /// What it says.
    pub text: String,
    /// How to colour it.
    pub tone: Tone,
    /// What it says instead, until a certain time.
    pub countdown: Option<Countdown>,
}

/// A sentence around the number of seconds that are left. The client counts them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Countdown {
    /// The reading of the server's clock at which it ends.
    pub until_ms: Millis,
    /// The text before the number.
    pub before: String,
    /// The text after the number.
    pub after: &'static str,
    /// How to colour it.
    pub tone: Tone,
}

impl Line {
    pub(crate) fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone, countdown: None }
    }

    /// What it says when the server's clock reads `now_ms`.
    pub fn at(&self, now_ms: Millis) -> (String, Tone) {
        match &self.countdown {
            Some(Countdown { until_ms, before, after, tone }) if now_ms < *until_ms => {
                (format!("{before}{}{after}", (until_ms - now_ms).div_ceil(1000)), *tone)
            }
            _ => (self.text.clone(), self.tone),
        }
    }
}

impl<T: Into<String>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::new(text, Tone::Neutral)
    }
}

/// Something worth knowing besides the headline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
pub enum Note {
    /// Plain text.
    Line(Line),
    /// Results, the best first.
    Ranking { places: Vec<String> },
    /// A difficulty, such as `Fair` and `tricky (21)`, with its `level` from 1 to 5.
    Meter { label: &'static str, grade: String, level: usize },
    /// The measures of a sweep: as names with values, and as one sentence.
    Stats {
        figures: Vec<(&'static str, String)>,
        #[serde(skip)]
        sentence: String,
    },
}

impl Note {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::Line(Line::from(text))
    }

    /// As plain text, when the server's clock reads `now_ms`.
    pub fn at(&self, now_ms: Millis) -> String {
        match self {
            Self::Line(line) => line.at(now_ms).0,
            Self::Ranking { places } => {
                let lines = places.iter().zip(1..).map(|(place, rank)| format!("{rank}. {place}."));
                lines.collect::<Vec<_>>().join("\n")
            }
            Self::Meter { label, grade, level } => format!("{label}: [{:-<5}] {grade}.", "#".repeat(*level)),
            Self::Stats { sentence, .. } => sentence.clone(),
        }
    }
}
