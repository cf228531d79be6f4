//! The guide's input, and the questions that every game asks of it.

use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{
    Board, Details, GameState, Member, Millis, Outcome, Phase, PlayerId, Role, RoomCode, RoomState, Snapshot,
    printable,
};

use crate::phrases::{list, paragraph};

/// What one member knows of a room.
#[derive(Clone, Debug)]
pub struct MemberView<'a> {
    /// Whose view it is. The server leaves this out of the one view that all watchers share.
    pub me: Option<PlayerId>,
    /// The room's code.
    pub code: RoomCode,
    /// The game, as this member sees it.
    pub game: &'a GameState,
    /// Who is in the room.
    pub room: &'a RoomState,
    /// The boards, by name.
    pub boards: Vec<(&'a str, &'a Board)>,
}

impl<'a> MemberView<'a> {
    /// Borrows a client's copy of its view.
    pub fn of(snapshot: &'a Snapshot, me: Option<PlayerId>) -> Self {
        Self {
            me,
            code: snapshot.room,
            game: &snapshot.state.game,
            room: &snapshot.state.room,
            boards: snapshot.boards.iter().map(|(name, board)| (name.as_str(), board)).collect(),
        }
    }

    pub(crate) fn board(&self, name: &str) -> Option<&'a Board> {
        self.boards.iter().find(|board| board.0 == name).map(|board| board.1)
    }

    pub(crate) fn is_me(&self, player: PlayerId) -> bool {
        self.me == Some(player)
    }

    pub(crate) fn is_in(&self, phase: Phase) -> bool {
        self.game.phase == phase
    }

    pub(crate) fn is_seated(&self) -> bool {
        self.game.role != Role::Watcher
    }

    pub(crate) fn is_host(&self) -> bool {
        self.room.host.is_some_and(|host| self.is_me(host))
    }

    pub(crate) fn has_turn(&self) -> bool {
        self.game.turn.is_some_and(|player| self.is_me(player))
    }

    /// Whether the next phase or round waits for this member to say so.
    pub(crate) fn is_awaited(&self) -> bool {
        self.is_seated() && self.me.and_then(|me| self.room.members.get(&me)).is_some_and(|own| !own.ready)
    }

    /// Whether the clock has started on a round that is not over.
    pub(crate) fn is_under_way(&self) -> bool {
        self.game.clock.is_some() && !self.is_in(Phase::Over)
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.game.result.as_ref().map(|result| result.outcome)
    }

    /// How long a finished round took.
    pub(crate) fn round_ms(&self) -> Millis {
        self.game.clock.map_or(0, |clock| clock.elapsed_ms(clock.started_ms))
    }

    /// The one of `letters` that stands for the player's seat on the board.
    pub(crate) fn letter(&self, player: PlayerId, letters: &[u8]) -> Option<char> {
        letters.get(usize::from(self.room.members.get(&player)?.seat?)).map(|&letter| letter.into())
    }

    /// The seated members, by seat.
    pub(crate) fn players(&self) -> Vec<(PlayerId, &'a Member)> {
        let members = self.room.members.iter().map(|(&player, member)| (player, member));
        let mut players: Vec<_> = members.filter(|(_, member)| member.role != Role::Watcher).collect();
        players.sort_by_key(|(_, member)| member.seat);
        players
    }

    pub(crate) fn names_of_players(&self, is_wanted: impl Fn(&Member) -> bool) -> Vec<String> {
        let wanted = self.players().into_iter().filter(|(_, member)| is_wanted(member));
        wanted.map(|(_, member)| printable(&member.name)).collect()
    }

    /// Safe to print, whatever the server sent.
    pub fn name(&self, player: PlayerId) -> String {
        self.known_name(player).unwrap_or_else(|| "someone".into())
    }

    fn known_name(&self, player: PlayerId) -> Option<String> {
        let earlier = || self.room.participants.get(&player).map(|it| &it.name);
        self.room.members.get(&player).map(|member| &member.name).or_else(earlier).map(|name| printable(name))
    }

    /// Whether `player` had a seat in the round that is over. Release 1.0 does not say, so all seats count there.
    pub(crate) fn took_part(&self, player: PlayerId) -> bool {
        self.room.participants.is_empty() || self.room.participants.contains_key(&player)
    }

    /// Those who played in this round and are gone.
    pub(crate) fn leavers(&self) -> impl Iterator<Item = PlayerId> {
        self.room.participants.keys().copied().filter(|player| !self.room.members.contains_key(player))
    }

    pub(crate) fn sits_out(&self, player: PlayerId) -> bool {
        matches!(&self.game.details, Details::Minesweeper(state) if state.sitting_out.contains(&player))
    }

    /// Like [`MemberView::sits_out`], but a round that has begun keeps the racers that it had.
    pub(crate) fn sat_out(&self, player: PlayerId) -> bool {
        match &self.game.details {
            Details::Minesweeper(state) if !state.standings.is_empty() && self.is_in(Phase::Over) => {
                state.standings.iter().all(|it| it.player != player)
            }
            _ => self.sits_out(player),
        }
    }

    pub(crate) fn was_away(&self, player: PlayerId) -> bool {
        self.room.participants.get(&player).is_some_and(|it| it.was_away)
    }

    /// The score. That of a finished round stays as it was at its end.
    pub(crate) fn scores(&self) -> Vec<(PlayerId, u32)> {
        if self.is_in(Phase::Over) && !self.room.participants.is_empty() {
            return self
                .room
                .participants
                .iter()
                .filter_map(|(&player, it)| Some((player, it.score?)))
                .collect();
        }
        self.players()
            .into_iter()
            .filter_map(|(player, _)| Some((player, *self.game.scores.as_ref()?.get(&player)?)))
            .collect()
    }

    /// Their name, or `you`.
    pub fn who(&self, player: PlayerId) -> String {
        if self.is_me(player) { "you".into() } else { self.name(player) }
    }

    /// Like [`MemberView::who`], for the start of a sentence. Names keep their own spelling.
    pub(crate) fn subject(&self, player: Option<PlayerId>) -> String {
        match player {
            Some(player) if self.is_me(player) => "You".into(),
            _ => player
                .and_then(|player| self.known_name(player))
                .unwrap_or_else(|| "A player who has left".into()),
        }
    }

    /// What is destroyed if `player` loses their seat now.
    pub(crate) fn loss_of(&self, player: PlayerId) -> Option<String> {
        let member = self.room.members.get(&player)?;
        let has_laid = match (self.game.phase, &self.game.details) {
            (Phase::Laying | Phase::Waiting, Details::Minesweeper(state)) => {
                member.role == Role::Layer || (state.mode == Mode::Crossfire && member.role == Role::Sweeper)
            }
            (phase, _) => phase == Phase::Laying && member.role == Role::Player,
        };
        let board = has_laid.then(|| format!("The board that {} laid is destroyed.", self.who(player)));
        let listing =
            (!member.online).then(|| format!("This game also disappears from {}'s list.", self.name(player)));
        paragraph([board, listing])
    }

    /// The other player of two, while they are offline.
    pub(crate) fn absent_opponent(&self) -> Option<PlayerId> {
        let [one, other] = self.players()[..] else { return None };
        [one, other]
            .into_iter()
            .find(|&(player, member)| self.is_seated() && !self.is_me(player) && !member.online)
            .map(|absent| absent.0)
    }

    /// Says whom a round that has not begun is waiting for.
    pub(crate) fn waiting_for(&self) -> String {
        match &self.names_of_players(|member| !member.ready)[..] {
            [] => "Waiting for a friend to join.".into(),
            unready => format!("Waiting for {} to be ready.", list(unready)),
        }
    }

    /// Such as `You and bob`, or nothing.
    pub(crate) fn winners(&self) -> String {
        let mut winners: Vec<_> = self.game.result.iter().flat_map(|result| &result.winners).collect();
        winners.sort_by_key(|&&player| !self.is_me(player));
        list(&winners.into_iter().map(|&player| self.subject(Some(player))).collect::<Vec<_>>())
    }
}
