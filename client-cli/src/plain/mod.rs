//! Plain mode: lines in, lines out. It suits pipes, scripts and screen readers.

mod grid;
mod input;
mod report;

use std::io::{self, Write};
use std::time::Duration;

pub(crate) use grid::{grid, odds_grid};
pub(crate) use input::Lines;
use input::{HELP, Order};
use report::Reporter;
use sapper_protocol::{Action, ClientMessage, ErrorCode, Phase, Refusal, Role};
use tokio::time::{sleep, timeout};

use crate::error::Error;
use crate::launch::Plan;
use crate::menu::{Choice, Menu};
use crate::net::{Session, Update};
use crate::seen::Seen;
use crate::{board_file, command, story};

/// How long a typed command waits for a lost connection to come back.
const OUTAGE_PATIENCE: Duration = Duration::from_secs(15);

const SOLVER_PATIENCE: Duration = Duration::from_secs(3);

/// A script can type faster than a server allows. It is slowed down instead of losing moves.
const RATE_PAUSE: Duration = Duration::from_millis(100);

pub(crate) async fn menu(
    Menu { heading, mut entries }: Menu,
    lines: &mut Lines,
) -> Result<Option<Plan>, Error> {
    say(heading)?;
    for (index, entry) in entries.iter().enumerate() {
        say(format_args!("{}. {}", index + 1, entry.label))?;
    }
    let mut prompt = "Type a number, paste a link, or quit.".to_owned();
    loop {
        say(&prompt)?;
        let Some(line) = lines.next().await.filter(|line| !line.eq_ignore_ascii_case("quit")) else {
            return Ok(None);
        };
        let index = line.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        prompt = match index.filter(|&index| index < entries.len()) {
            Some(index) if matches!(entries[index].choice, Choice::AskForLink) => "Paste the link.".into(),
            Some(index) => return Ok(entries.swap_remove(index).choice.into_plan()),
            None if line.contains('/') => match Plan::from_link(&line) {
                Ok(plan) => return Ok(Some(plan)),
                Err(error) => story::sentence(&error.to_string()),
            },
            None => format!("Type a number from 1 to {}, paste a link, or quit.", entries.len()),
        };
    }
}

pub(crate) async fn play(session: &mut Session, lines: &mut Lines) -> Result<(), Error> {
    say(format_args!("Sapper: {}. Type help for the commands.", story::title(&session.seen)))?;
    if let Some((link, reach)) = story::invitation(&session.seen) {
        say(format_args!("Invite link (works {reach}): {link}"))?;
    }
    let mut game = Plain { session, reporter: Reporter::default() };
    game.reporter.report(&game.session.seen)?;
    while !game.session.has_left {
        tokio::select! {
            // What has happened comes before what is typed, so a command meets the current board.
            biased;
            update = game.session.next() => game.show(&update?)?,
            line = lines.next() => match line.as_deref().map(input::parse) {
                None | Some(Ok(Order::Quit)) => break,
                Some(Ok(order)) => game.obey(order).await?,
                Some(Err(mistake)) => say(story::sentence(&mistake))?,
            },
        }
    }
    Ok(())
}

struct Plain<'a> {
    session: &'a mut Session,
    reporter: Reporter,
}

impl Plain<'_> {
    async fn obey(&mut self, order: Order) -> Result<(), Error> {
        let request = match order {
            Order::Nothing | Order::Quit => return Ok(()),
            Order::Help => return Ok(say(HELP)?),
            Order::Show => return Ok(Reporter::default().report(&self.session.seen)?),
            Order::Who => return Ok(report::members(&self.session.seen)?),
            Order::Save(path) => {
                return Ok(say(board_file::save(&self.session.seen, path)
                    .unwrap_or_else(|error| story::sentence(&error.to_string())))?);
            }
            _ if !self.wait_while(|seen| seen.outage().is_some(), OUTAGE_PATIENCE).await? => {
                Err("still not connected, so that was not sent".into())
            }
            Order::Send(request) => Ok(request),
            Order::Remove(number) => match story::roster(&self.session.seen).get(number.wrapping_sub(1)) {
                Some(&player) => Ok(ClientMessage::Remove { player }),
                None => Err(format!("nobody has the number {number}; type who for the list")),
            },
            Order::Touch(touch, pos) => {
                if self.session.seen.is(Phase::Playing, Role::Sweeper) {
                    self.session.point_at(pos);
                }
                command::action(touch, pos, &self.session.seen).map(|action| ClientMessage::Act { action })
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
                self.show(&update)?;
                if update.answers == Some(id) {
                    break update.refusal;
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
        // A verdict or a review is part of the result.
        self.wait_while(Seen::awaits_solver, SOLVER_PATIENCE).await.map(|_| Ok(()))
    }

    /// Shows what happens meanwhile. `false` if patience ran out.
    async fn wait_while(&mut self, holds: impl Fn(&Seen) -> bool, patience: Duration) -> Result<bool, Error> {
        let ended = async {
            while holds(&self.session.seen) {
                let update = self.session.next().await?;
                self.show(&update)?;
            }
            Ok(true)
        };
        timeout(patience, ended).await.unwrap_or(Ok(false))
    }

    fn show(&mut self, update: &Update) -> io::Result<()> {
        if let Some((from, text)) = &update.chat {
            say(format_args!("<{}> {text}", self.session.seen.name(*from)))?;
        }
        self.reporter.report(&self.session.seen)
    }
}

fn say(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}
