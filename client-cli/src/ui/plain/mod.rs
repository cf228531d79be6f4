//! Plain mode: lines in, lines out. It suits pipes, scripts and screen readers.

mod command;
mod grid;
mod menu;
mod replay;
mod report;

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

pub(crate) use command::Lines;
use command::Order;
use futures_util::future::OptionFuture;
pub(crate) use grid::{grid, odds_grid};
pub(crate) use menu::{ask, choose};
use replay::Viewer;
pub(crate) use replay::replay;
use report::Reporter;
use sapper_protocol::{Action, ClientMessage, Details, ErrorCode, Refusal};
use tokio::time::{sleep, timeout};

use crate::error::Error;
use crate::game::playback::Playback;
use crate::game::story::Chime;
use crate::game::view::Seen;
use crate::game::{input, story};
use crate::net::{Session, Update};
use crate::storage::saving;
use crate::storage::settings::Settings;

/// How long a typed command waits for a lost connection to come back.
const OUTAGE_PATIENCE: Duration = Duration::from_secs(15);

const SERVER_PATIENCE: Duration = Duration::from_secs(3);
const BOT_PATIENCE: Duration = Duration::from_secs(60);

/// A script can type faster than a server allows. It is slowed down instead of losing moves.
const RATE_PAUSE: Duration = Duration::from_millis(100);

pub(crate) async fn play(session: &mut Session, lines: &mut Lines, settings: &Settings) -> Result<(), Error> {
    say(format_args!("Sapper: {}. Type help for the commands.", story::title(&session.seen)))?;
    if let Some((link, reach)) = story::invitation(&session.seen) {
        say(format_args!("Invite link (works {reach}): {link}"))?;
    }
    let chime = (settings.bell && io::stdout().is_terminal()).then(|| Chime::of(&session.seen));
    let mut game = Plain { session, reporter: Reporter::default(), viewer: None, chime };
    game.reporter.report(&game.session.seen)?;
    while !game.session.has_left {
        let next_step = OptionFuture::from(game.viewer.as_ref().map(Viewer::next_step));
        tokio::select! {
            // What has happened comes before what is typed, so a command meets the current board.
            biased;
            update = game.session.next() => game.show(update?)?,
            line = lines.next() => match (line, &mut game.viewer) {
                (None, _) => break,
                (Some(line), Some(viewer)) => {
                    if !viewer.obey(&line)? {
                        game.close_replay()?;
                    }
                }
                (Some(line), None) => match command::parse(&line) {
                    Ok(Order::Quit) => break,
                    Ok(order) => game.obey(order).await?,
                    Err(mistake) => say(story::sentence(&mistake))?,
                },
            },
            Some(()) = next_step => game.viewer.iter_mut().try_for_each(Viewer::advance)?,
        }
    }
    Ok(())
}

struct Plain<'a> {
    session: &'a mut Session,
    reporter: Reporter,
    /// While a replay is shown, it gets the lines that are typed.
    viewer: Option<Viewer>,
    /// Absent where no bell is to ring.
    chime: Option<Chime>,
}

impl Plain<'_> {
    async fn obey(&mut self, order: Order) -> Result<(), Error> {
        let request = match order {
            Order::Nothing | Order::Quit => return Ok(()),
            Order::Help => return Ok(say(command::help(&self.session.seen))?),
            Order::Show => return Ok(report::everything(&self.session.seen)?),
            Order::Look(pos) => return Ok(say(report::surroundings(&self.session.seen, pos))?),
            Order::Brief => return Ok(self.reporter.toggle_brief()?),
            Order::Who => return Ok(report::members(&self.session.seen)?),
            Order::Save(path) => return Ok(say(saving::board(&self.session.seen, path))?),
            _ if !self.wait_while(|seen| seen.outage().is_some(), OUTAGE_PATIENCE).await? => {
                Err("still not connected, so that was not sent".into())
            }
            Order::Send(ClientMessage::Act { action: Action::Ready })
                if let Details::Snake(_) = self.session.seen.game().details =>
            {
                Err("you could not steer here; use the full screen or the browser, or leave your seat".into())
            }
            Order::Send(ClientMessage::Configure { .. }) if self.session.seen.is_lesson => {
                Err("the lesson has only this board; quit it to play another".into())
            }
            Order::Send(request) => Ok(request),
            Order::Pause => Ok(ClientMessage::Act {
                action: Action::Pause { paused: !self.session.seen.details().paused },
            }),
            Order::Sit if self.session.seen.is_seated() => Err("you have a seat".into()),
            Order::Sit if !self.session.seen.room().free_seat => Err("no seat is free just now".into()),
            Order::Sit => {
                Ok(ClientMessage::Join { room: self.session.seen.code().to_string(), watch: false })
            }
            Order::Remove(number) => match story::roster(&self.session.seen).get(number.wrapping_sub(1)) {
                Some(&player) => Ok(ClientMessage::Remove { player }),
                None => Err(format!("nobody has the number {number}; type who for the list")),
            },
            Order::Touch(touch, pos) => {
                if self.session.seen.is_sweeping() {
                    self.session.point_at(pos);
                }
                input::action(touch, pos, &self.session.seen).map(|action| ClientMessage::Act { action })
            }
        };
        let outcome = match request {
            Ok(request) => self.carry_out(request).await?,
            Err(why) => Err(why),
        };
        Ok(outcome.or_else(|why| say(story::sentence(&why)))?)
    }

    /// Returns once the result has been shown, or with why there is none.
    async fn carry_out(&mut self, request: ClientMessage) -> Result<Result<(), String>, Error> {
        const UNANSWERED: &str =
            "the connection was lost before the answer came; look at the board once it is back";
        if request == (ClientMessage::Act { action: Action::Hint }) {
            self.reporter.forget_remarks();
        }
        loop {
            let Some(id) = self.session.send(request.clone()) else { return Ok(Err(UNANSWERED.into())) };
            let refusal = loop {
                let update = self.session.next().await?;
                let (answers, refusal) = (update.answers, update.refusal.clone());
                self.show(update)?;
                if answers == Some(id) {
                    break refusal;
                } else if self.session.seen.outage().is_some() {
                    return Ok(Err(UNANSWERED.into()));
                }
            };
            match refusal {
                Some(Refusal { code: ErrorCode::RateLimited, .. }) => sleep(RATE_PAUSE).await,
                Some(refusal) => return Ok(Err(refusal.message)),
                None => break,
            }
        }
        let seen = &self.session.seen;
        if let (ClientMessage::Act { action: Action::Odds }, Some(odds)) = (request, &seen.odds) {
            odds_grid(seen.field(), odds).iter().try_for_each(say)?;
        }
        // A bot's answer, a countdown, a verdict and a review are part of the result.
        self.wait_while(Seen::awaits_bots, BOT_PATIENCE).await?;
        self.wait_while(Seen::awaits_server, SERVER_PATIENCE).await.map(|_| Ok(()))
    }

    /// Shows what happens meanwhile. `false` if patience ran out.
    async fn wait_while(&mut self, holds: impl Fn(&Seen) -> bool, patience: Duration) -> Result<bool, Error> {
        let ended = async {
            while holds(&self.session.seen) {
                let update = self.session.next().await?;
                self.show(update)?;
            }
            Ok(true)
        };
        timeout(patience, ended).await.unwrap_or(Ok(false))
    }

    fn show(&mut self, update: Update) -> Result<(), Error> {
        let seen = &self.session.seen;
        update.chat.iter().map(story::said).try_for_each(say)?;
        if self.chime.as_mut().is_some_and(|chime| chime.follow(seen)) {
            write!(io::stdout(), "\x07")?;
        }
        if let Some(replay) = update.replay {
            self.viewer = Some(Viewer::new(Playback::new(*replay)?)?);
        }
        if self.viewer.take_if(|_| seen.is_called_to_play()).is_some() {
            say("Back in the room.")?;
        }
        Ok(self.reporter.report(seen)?)
    }

    fn close_replay(&mut self) -> io::Result<()> {
        self.viewer = None;
        say("Back in the room.")?;
        report::everything(&self.session.seen)
    }
}

fn say(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}
