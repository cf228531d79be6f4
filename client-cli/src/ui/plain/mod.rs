//! Plain mode: lines in, lines out. It suits pipes, scripts and screen readers.

mod command;
mod grid;
mod menu;
mod replay;
mod report;

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

pub(crate) use command::StdinLines;
use command::{MemberCommand, TypedCommand};
use futures_util::future::OptionFuture;
pub(crate) use grid::{grid, odds_grid};
pub(crate) use menu::{ask, choose};
use replay::ReplayPrinter;
pub(crate) use replay::replay;
use report::Reporter;
use sapper_guide::{Offer, OfferKind};
use sapper_protocol::{Action, ClientMessage, Details, ErrorCode, Refusal, printable};
use tokio::time::{sleep, timeout};

use crate::error::Error;
use crate::game::bell::Bell;
use crate::game::playback::Playback;
use crate::game::view::RoomView;
use crate::game::{kinds, text};
use crate::net::{Session, Update};
use crate::storage::settings::Settings;
use crate::storage::{board_file, saving};
use crate::ui::play::Exit;

/// How long a typed command waits for a lost connection to come back.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(15);

const SERVER_TIMEOUT: Duration = Duration::from_secs(3);
const BOT_TIMEOUT: Duration = Duration::from_secs(60);

/// The wait before retrying a rate-limited request, so that a fast script is slowed down but loses no moves.
const RATE_PAUSE: Duration = Duration::from_millis(100);

pub(crate) async fn play(
    session: &mut Session,
    lines: &mut StdinLines,
    settings: &Settings,
    notice: Option<String>,
) -> Result<Exit, Error> {
    notice.iter().try_for_each(say)?;
    say(format_args!("Sapper: {}. Type help for the commands.", text::title(&session.view)))?;

    let bell = (settings.bell && io::stdout().is_terminal()).then(|| Bell::of(&session.view));
    let mut game = Plain {
        session,
        reporter: Reporter::default(),
        viewer: None,
        bell,
        share_with: settings.share_with.clone(),
    };
    game.reporter.report(&game.session.view)?;
    game.wait_while(RoomView::awaits_server, SERVER_TIMEOUT).await?;
    while !game.session.has_left {
        let next_step = OptionFuture::from(game.viewer.as_ref().map(ReplayPrinter::next_step));
        tokio::select! {
            // Handle the server's messages before input, so that a command applies to the current board.
            biased;
            update = game.session.next() => game.show(update?)?,
            line = lines.next() => match (line, &mut game.viewer) {
                (None, _) => break,
                (Some(line), Some(viewer)) => {
                    if !viewer.handle(&line)? {
                        game.close_replay()?;
                    }
                }
                (Some(line), None) => match command::parse(&line) {
                    Ok(TypedCommand::Quit) => break,
                    Ok(TypedCommand::Offer(kind, _)) if let Some(offer) = game.other_room(kind) => {
                        return Ok(Exit::Enter(offer.into()));
                    }
                    Ok(command) if !game.is_confirmed(&command, lines).await? => {}
                    Ok(command) => game.handle(command).await?,
                    Err(mistake) => say(text::sentence(&mistake))?,
                },
            },
            Some(()) = next_step => game.viewer.iter_mut().try_for_each(ReplayPrinter::advance)?,
        }
    }
    Ok(Exit::Quit)
}

/// The state of a game in plain mode.
struct Plain<'a> {
    session: &'a mut Session,
    reporter: Reporter,
    /// While a replay is shown, it gets the lines that are typed.
    viewer: Option<ReplayPrinter>,
    /// `None` if the bell is turned off, or the output is not a terminal.
    bell: Option<Bell>,
    share_with: Option<String>,
}

impl Plain<'_> {
    /// The offer of that kind, if it makes another room.
    fn other_room(&self, kind: OfferKind) -> Option<Offer> {
        self.session
            .view
            .offer(kind)
            .filter(|offer| matches!(offer.request, Some(ClientMessage::Create { .. })))
            .cloned()
    }

    /// Asks a person before a command destroys a board. A script is not asked.
    async fn is_confirmed(&self, command: &TypedCommand, lines: &mut StdinLines) -> io::Result<bool> {
        let guide = self.session.view.guide();
        let offer = match command {
            TypedCommand::Member(MemberCommand::Remove | MemberCommand::Ban, number) => {
                guide.roster.get(number.wrapping_sub(1)).and_then(|entry| entry.remove.as_ref())
            }
            TypedCommand::Send(ClientMessage::Leave) => guide.offer(OfferKind::Leave),
            TypedCommand::Send(ClientMessage::Claim) => guide.offer(OfferKind::Claim),
            TypedCommand::Send(ClientMessage::Configure { .. }) => guide.offer(OfferKind::ChangeGame),
            _ => None,
        };
        match offer
            .and_then(|offer| offer.confirm.as_ref())
            .filter(|it| it.destroys && io::stdin().is_terminal())
        {
            Some(question) => Ok(ask(&format!("{} Type y to go on.", question.text), lines)
                .await?
                .is_some_and(|it| it.eq_ignore_ascii_case("y"))),
            None => Ok(true),
        }
    }

    async fn handle(&mut self, command: TypedCommand) -> Result<(), Error> {
        let request = match command {
            TypedCommand::Nothing | TypedCommand::Quit => return Ok(()),
            TypedCommand::Help => return Ok(say(command::help(&self.session.view))?),
            TypedCommand::Show => return Ok(report::everything(&self.session.view)?),
            TypedCommand::Look(pos) => return Ok(say(report::surroundings(&self.session.view, pos))?),
            TypedCommand::Brief => return Ok(self.reporter.toggle_brief()?),
            TypedCommand::Who => return Ok(report::members(&self.session.view)?),
            TypedCommand::Offer(OfferKind::Reveal, _) => {
                self.session.view.reveal();
                return Ok(self.reporter.report(&self.session.view)?);
            }
            TypedCommand::Offer(OfferKind::CopySpoilers, _)
                if let Some((spoilers, advice)) = saving::spoilers(&self.session.view) =>
            {
                return Ok(say(spoilers + &advice)?);
            }
            TypedCommand::Share => {
                return Ok(self
                    .session
                    .share(self.share_with.clone())
                    .or_else(|why| say(text::sentence(&why)))?);
            }
            TypedCommand::Save(path) => return Ok(say(saving::board(&self.session.view, path))?),
            _ if !self.wait_while(|view| view.outage().is_some(), RECONNECT_TIMEOUT).await? => {
                Err("still not connected, so that was not sent".into())
            }
            TypedCommand::Send(ClientMessage::Act { action: Action::Ready })
                if let Details::Snake(_) = self.session.view.game().details =>
            {
                Err("you could not steer here; use the full screen or the browser, or leave your seat".into())
            }
            TypedCommand::Send(ClientMessage::Configure { .. }) if self.session.view.is_lesson() => {
                Err("the lesson has only this board; quit it to play another".into())
            }

            TypedCommand::Send(request) => Ok(request),
            TypedCommand::Offer(kind, _)
                if let Some(Offer { request: Some(first), then: Some(next), .. }) =
                    self.session.view.offer(kind).cloned() =>
            {
                self.perform(first).await?.map(|()| next)
            }
            TypedCommand::Offer(kind, typed) => match self.session.view.offer(kind) {
                Some(offer) => command::fill(offer, &typed),
                None if kind == OfferKind::Publish => {
                    Err("only a fair draft or the board of a finished round can be published".into())
                }
                None => Err("that cannot be done just now".into()),
            },
            TypedCommand::Load(path) => match board_file::read_typed(&path) {
                Ok((board, warning)) => {
                    warning.iter().try_for_each(|warning| say(text::sentence(warning)))?;
                    Ok(ClientMessage::Act { action: board_file::import(&board) })
                }
                Err(error) => Err(printable(&error.to_string())),
            },
            TypedCommand::Pause => {
                Ok(ClientMessage::Act { action: Action::Pause { paused: !self.session.view.is_paused() } })
            }
            TypedCommand::Sit if self.session.view.is_seated() => Err("you have a seat".into()),
            TypedCommand::Sit => {
                let offer = self.session.view.offer(OfferKind::Sit);
                offer.and_then(|offer| offer.request.clone()).ok_or("no seat is free just now".into())
            }
            TypedCommand::Member(command, number) => {
                match self.session.view.guide().roster.get(number.wrapping_sub(1)).map(|entry| entry.player) {
                    None => Err(format!("nobody has the number {number}; type who for the list")),
                    Some(player) => match command {
                        MemberCommand::Remove => Ok(ClientMessage::Remove { player }),
                        MemberCommand::Ban => Ok(ClientMessage::Ban { player }),
                        MemberCommand::Unban => Ok(ClientMessage::Unban { player }),
                        MemberCommand::Mute => {
                            self.session.view.toggle_mute(player);
                            return Ok(say(if self.session.view.is_muted(player) {
                                "Muted."
                            } else {
                                "No longer muted."
                            })?);
                        }
                    },
                }
            }
            TypedCommand::Cell(input, pos) => {
                if self.session.view.is_sweeping() {
                    self.session.point_at(pos);
                }
                kinds::action(&self.session.view, input, pos).map(|action| ClientMessage::Act { action })
            }
        };
        let outcome = match request {
            Ok(request) => self.perform(request).await?,
            Err(why) => Err(why),
        };
        Ok(outcome.or_else(|why| say(text::sentence(&why)))?)
    }

    /// Sends a request and prints its result. The inner error says why there is no result.
    async fn perform(&mut self, request: ClientMessage) -> Result<Result<(), String>, Error> {
        const UNANSWERED: &str =
            "the connection was lost before the answer came; look at the board once it is back";
        if request == (ClientMessage::Act { action: Action::Hint }) {
            self.reporter.forget_notes();
        }
        loop {
            let Some(id) = self.session.send(request.clone()) else { return Ok(Err(UNANSWERED.into())) };
            let refusal = loop {
                let update = self.session.next().await?;
                let answers = update.answers;
                let refusal = update.refusal.clone();
                self.show(update)?;
                if answers == Some(id) {
                    break refusal;
                } else if self.session.view.outage().is_some() {
                    return Ok(Err(UNANSWERED.into()));
                }
            };
            match refusal {
                Some(Refusal { code: ErrorCode::RateLimited, .. }) => sleep(RATE_PAUSE).await,
                Some(refusal) => return Ok(Err(refusal.message)),
                None => break,
            }
        }
        let view = &self.session.view;
        if let (ClientMessage::Act { action: Action::Odds }, Some(odds)) = (request, &view.odds) {
            odds_grid(view.field(), odds).iter().try_for_each(say)?;
        }
        // A bot's answer, a countdown, a verdict and a review are part of the result.
        self.wait_while(RoomView::awaits_bots, BOT_TIMEOUT).await?;
        self.wait_while(RoomView::awaits_server, SERVER_TIMEOUT).await.map(|_| Ok(()))
    }

    /// Prints updates for as long as `holds` is true. Returns `false` on timeout.
    async fn wait_while(
        &mut self,
        holds: impl Fn(&RoomView) -> bool,
        time_limit: Duration,
    ) -> Result<bool, Error> {
        let ended = async {
            while holds(&self.session.view) {
                let update = self.session.next().await?;
                self.show(update)?;
            }
            Ok(true)
        };
        timeout(time_limit, ended).await.unwrap_or(Ok(false))
    }

    fn show(&mut self, update: Update) -> Result<(), Error> {
        let view = &self.session.view;
        update.chat.iter().map(text::chat_line).try_for_each(say)?;
        if self.bell.as_mut().is_some_and(|bell| bell.follow(view)) {
            write!(io::stdout(), "\x07")?;
        }
        if let Some((_, sheet)) = &update.puzzle {
            report::sheet(sheet, view)?;
        }
        if let Some(replay) = update.replay {
            self.viewer = Some(ReplayPrinter::new(Playback::new(*replay)?.kept_on(view.server.as_ref()))?);
        }
        if self.viewer.take_if(|_| view.is_called_to_play()).is_some() {
            say("Back in the room.")?;
        }
        Ok(self.reporter.report(view)?)
    }

    fn close_replay(&mut self) -> io::Result<()> {
        self.viewer = None;
        say("Back in the room.")?;
        report::everything(&self.session.view)
    }
}

fn say(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}
