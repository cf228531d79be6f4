//! What `sapper` offers when it is run bare.

use sapper_protocol::minesweeper::{Level, Mode, Settings};
use sapper_protocol::{GameSettings, Strength};

use crate::home::{Home, Place, Seat};
use crate::launch::{Manner, NewRoom, Plan};

const RESUMABLE_SHOWN: usize = 8;

pub(crate) struct Menu {
    pub(crate) heading: &'static str,
    pub(crate) entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub(crate) label: String,
    pub(crate) choice: Choice,
}

pub(crate) enum Choice {
    Ready(Box<Plan>),
    AskForLink,
}

impl Menu {
    pub(crate) fn main(home: &Home) -> Self {
        let room = |mode, level, bot| NewRoom {
            game: GameSettings::Minesweeper(Settings { mode: Some(mode), level, ..Settings::default() }),
            bot,
        };
        let alone = |level| Plan::Play(room(Mode::Solo, Some(level), None));
        let against = |strength| Plan::Play(room(Mode::Duel, None, Some(strength)));
        let new = [
            entry(
                "Host a duel: lay mines for a friend",
                Plan::Host { room: room(Mode::Duel, None, None), listen: None, public_url: None },
            ),
            Entry { label: "Join a friend's link".into(), choice: Choice::AskForLink },
            entry("Duel the easy bot", against(Strength::Easy)),
            entry("Duel the medium bot", against(Strength::Medium)),
            entry("Duel the hard bot", against(Strength::Hard)),
            entry("Play beginner: 9x9, 10 mines", alone(Level::Beginner)),
            entry("Play intermediate: 16x16, 40 mines", alone(Level::Intermediate)),
            entry("Play expert: 30x16, 99 mines", alone(Level::Expert)),
        ];
        let resumable = home.resumable_seats().into_iter().take(RESUMABLE_SHOWN).map(resume);
        Self { heading: "Minesweeper with someone", entries: resumable.chain(new).collect() }
    }

    /// Asks whether someone who follows a link is a player who was in that room before.
    pub(crate) fn who_is_joining(seats: Vec<Seat>, mut join: Plan) -> Self {
        if let Plan::Join { manner, .. } = &mut join {
            *manner = Manner::AsNewPlayer;
        }
        let entries =
            [entry("Join as another player", join)].into_iter().chain(seats.into_iter().map(resume));
        Self {
            heading: "Another terminal left a seat in this room. Is it yours?",
            entries: entries.collect(),
        }
    }
}

fn entry(label: &str, plan: Plan) -> Entry {
    Entry { label: label.into(), choice: Choice::Ready(Box::new(plan)) }
}

fn resume(seat: Seat) -> Entry {
    let place = match &seat.place {
        Place::Remote { server, .. } => format!(" ({} on {})", seat.room, server.host()),
        Place::Hosted { .. } => format!(" ({}, hosted here)", seat.room),
        Place::Alone { .. } => String::new(),
    };
    entry(&format!("Resume {}{place}", sapper_protocol::printable(&seat.summary)), Plan::Resume(seat))
}

impl Choice {
    pub(crate) fn into_plan(self) -> Option<Plan> {
        match self {
            Self::Ready(plan) => Some(*plan),
            Self::AskForLink => None,
        }
    }
}
