//! A replay, a move at a time.

use std::io;

use sapper_protocol::minesweeper::cell;
use tokio::time::{Instant, sleep_until};

use super::{StdinLines, grid, say};
use crate::error::Error;
use crate::game::playback::Playback;
use crate::storage::saving;

const HELP: &str = "Press Enter for the next move, or type: back, a move's number, doubt (the next guess or mistake), \
    play, pause, speed 2, save FILE, quit.";

pub(crate) async fn replay(playback: Playback, lines: &mut StdinLines) -> Result<(), Error> {
    let mut viewer = ReplayPrinter::new(playback)?;
    // Keep playing after the input ends, so that a script that sends `play` gets the whole replay.
    let mut has_input = true;
    while has_input || viewer.playback.is_playing {
        tokio::select! {
            line = lines.next(), if has_input => match line {
                Some(line) if !viewer.handle(&line)? => break,
                line => has_input = line.is_some(),
            },
            () = viewer.next_step() => viewer.advance()?,
        }
    }
    Ok(())
}

/// Prints a replay step by step, under the control of typed commands.
pub(super) struct ReplayPrinter {
    playback: Playback,
    shown_at: Instant,
}

impl ReplayPrinter {
    pub(super) fn new(playback: Playback) -> io::Result<Self> {
        say(format_args!("{}: {}\n{HELP}", playback.title(), playback.summary()))?;
        playback.link.iter().try_for_each(|link| say(format_args!("Its link: {link}")))?;
        let mut viewer = Self { playback, shown_at: Instant::now() };
        viewer.show().map(|()| viewer)
    }

    pub(super) fn next_step(&self) -> impl Future<Output = ()> + use<> {
        let due = self.playback.gap().map(|gap| self.shown_at + gap);
        async move {
            match due {
                Some(due) => sleep_until(due).await,
                None => std::future::pending().await,
            }
        }
    }

    pub(super) fn advance(&mut self) -> io::Result<()> {
        self.playback.advance();
        self.show()
    }

    /// Handles a typed line. Returns `false` if the player quits the replay.
    pub(super) fn handle(&mut self, line: &str) -> io::Result<bool> {
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let playback = &mut self.playback;
        let speed = rest.replace(',', ".").parse().ok().filter(|speed: &f64| speed.is_normal());
        match (word.to_lowercase().as_str(), word.parse(), speed) {
            ("quit" | "exit" | "q", ..) => return Ok(false),
            ("" | "next", ..) => playback.jump(playback.made() + 1),
            ("back", ..) => playback.jump(playback.made().saturating_sub(1)),
            ("pause", ..) => playback.jump(playback.made()),
            ("doubt", ..) => playback.jump_to_next_guess(),
            ("play", ..) => playback.play(),
            (_, Ok(number), _) => playback.jump(number),
            ("speed", _, Some(speed)) => {
                playback.set_speed(speed);
                return say(format_args!("Speed {}.", playback.speed())).map(|()| true);
            }
            ("save", ..) => {
                return say(saving::replay(&playback.replay, (!rest.is_empty()).then(|| rest.into())))
                    .map(|()| true);
            }
            _ => return say(HELP).map(|()| true),
        }
        self.show().map(|()| true)
    }

    fn show(&mut self) -> io::Result<()> {
        self.shown_at = Instant::now();
        let index = self.playback.moved().map_or(0, |(board, _)| board);
        let board = &self.playback.boards()[index];
        let hidden = &self.playback.replay.boards[index].hidden;
        let shown = |pos| match (board.get(pos), hidden.as_ref().and_then(|hidden| hidden.get(pos))) {
            (Some(cell::HIDDEN), Some(cell::MINE)) => cell::MINE,
            (shown, _) => shown.unwrap_or(cell::HIDDEN),
        };
        grid(board.size(), 1, |pos| char::from(shown(pos)).into()).iter().try_for_each(say)?;
        say(self.playback.caption())
    }
}
