//! Adds the guide to the snapshots and diffs of a connection that has asked for it.

use sapper_guide::{Guide, MemberView, guide};
use sapper_protocol::patch_between;

use super::mail::Frame;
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
        let patch = patch_between(&before, &self.0);
        if patch.is_empty() { diff.clone() } else { diff.with_field("guide", &json(&patch)) }
    }
}
