//! Adds the guide to the snapshots and diffs of a connection that has asked for it.

use sapper_guide::{Guide, MemberView, guide};

use super::mail::Frame;
use super::patch::Members;
use crate::json;

/// The guide that one viewer, or all watchers together, were last sent.
#[derive(Default)]
pub(crate) struct GuideFeed(Guide);

impl GuideFeed {
    /// Adds the whole guide for `view` to a snapshot of it.
    pub(crate) fn add_to_snapshot(&mut self, snapshot: &Frame, view: &MemberView) -> Frame {
        self.0 = guide(view).unwrap_or_default();
        snapshot.with_field("guide", &json(&self.0))
    }

    /// Adds a merge patch of the guide, if it has changed, to the diff that led to `view`.
    pub(crate) fn add_to_diff(&mut self, diff: &Frame, view: &MemberView) -> Frame {
        let before = std::mem::replace(&mut self.0, guide(view).unwrap_or_default());
        let mut patch = Members::default();
        patch.guide(&before, &self.0);
        match patch.0.strip_suffix(b",").and_then(|members| str::from_utf8(members).ok()) {
            Some(members) => diff.with_field("guide", &["{", members, "}"].concat()),
            None => diff.clone(),
        }
    }
}
