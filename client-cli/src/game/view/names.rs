//! What the members are called.

use sapper_protocol::{PlayerId, printable};

use super::RoomView;

impl RoomView {
    /// Safe to print, whatever the server sent.
    pub(crate) fn name(&self, player: PlayerId) -> String {
        self.room().members.get(&player).map_or_else(|| "someone".into(), |member| printable(&member.name))
    }

    /// Their name, or `you`.
    pub(crate) fn who(&self, player: PlayerId) -> String {
        if player == self.me { "you".into() } else { self.name(player) }
    }

    /// Like [`RoomView::who`], for the start of a sentence. Names keep their own spelling.
    pub(crate) fn subject(&self, player: Option<PlayerId>) -> String {
        match player.filter(|player| self.room().members.contains_key(player)) {
            Some(player) if player == self.me => "You".into(),
            Some(player) => self.name(player),
            None => "A player who has left".into(),
        }
    }

    /// Such as `You and bob`, or nothing.
    pub(crate) fn winners(&self) -> String {
        let mut winners: Vec<_> = self.game().result.iter().flat_map(|result| &result.winners).collect();
        winners.sort_by_key(|&&player| player != self.me);
        list(&winners.into_iter().map(|&player| self.subject(Some(player))).collect::<Vec<_>>())
    }
}

/// Such as `ann, bob and eve`.
pub(crate) fn list(items: &[String]) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
