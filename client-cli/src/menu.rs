//! What `sapper` offers when it is run bare.

use sapper_protocol::GameSettings;
use sapper_protocol::minesweeper::{Level, Mode, Settings};

use crate::home::{Home, Place};
use crate::launch::Plan;

const RESUMABLE_SHOWN: usize = 8;

pub(crate) struct Entry {
    pub(crate) label: String,
    pub(crate) choice: Choice,
}

pub(crate) enum Choice {
    Ready(Box<Plan>),
    AskForLink,
}

pub(crate) fn entries(home: &Home) -> Vec<Entry> {
    let entry = |label: &str, plan| Entry { label: label.into(), choice: Choice::Ready(Box::new(plan)) };
    let game =
        |mode, level| GameSettings::Minesweeper(Settings { mode: Some(mode), level, ..Settings::default() });
    let alone = |level| Plan::Play(game(Mode::Solo, Some(level)));
    let resumable = home.resumable_seats().into_iter().take(RESUMABLE_SHOWN).map(|seat| {
        let place = match &seat.place {
            Place::Remote { server, .. } => format!(" ({} on {})", seat.room, server.host()),
            Place::Hosted { .. } => format!(" ({}, hosted here)", seat.room),
            Place::Alone { .. } => String::new(),
        };
        entry(&format!("Resume {}{place}", sapper_protocol::printable(&seat.summary)), Plan::Resume(seat))
    });
    let new = [
        entry(
            "Host a duel: lay mines for a friend",
            Plan::Host { game: game(Mode::Duel, None), listen: None, public_url: None },
        ),
        Entry { label: "Join a friend's link".into(), choice: Choice::AskForLink },
        entry("Play beginner: 9x9, 10 mines", alone(Level::Beginner)),
        entry("Play intermediate: 16x16, 40 mines", alone(Level::Intermediate)),
        entry("Play expert: 30x16, 99 mines", alone(Level::Expert)),
    ];
    resumable.chain(new).collect()
}

impl Choice {
    pub(crate) fn into_plan(self) -> Option<Plan> {
        match self {
            Self::Ready(plan) => Some(*plan),
            Self::AskForLink => None,
        }
    }
}
