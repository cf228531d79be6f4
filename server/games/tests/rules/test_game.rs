//! A test harness: a game with its own clock and random generator.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::{Bot, Budget, Decision, Game, MoveStatus, Seat, View};
use sapper_protocol::minesweeper::{FIELD, State};
use sapper_protocol::{
    Action, Details, ErrorCode, GameSettings, GameState, Mark, Member, Millis, Outcome, PlayerId, Refusal,
    RoomCode, RoomState, Snapshot, Strength,
};
use serde_json::Value;

pub(crate) const ANN: PlayerId = PlayerId::from_number(1);
pub(crate) const BOB: PlayerId = PlayerId::from_number(2);
pub(crate) const EVE: PlayerId = PlayerId::from_number(3);

pub(crate) struct TestGame {
    pub(crate) game: Game,
    pub(crate) now: Millis,
    pub(crate) rng: ChaCha8Rng,
}

impl TestGame {
    /// Ann sits first, and Bob too where there is a seat for him.
    pub(crate) fn new(mut settings: Value) -> Self {
        settings["kind"] = settings.get("kind").cloned().unwrap_or("minesweeper".into());
        let settings: GameSettings = serde_json::from_value(settings).unwrap();
        let mut game = Game::new(&settings, 1, 0).unwrap();
        game.rules_mut().sit(ANN);
        if game.rules().has_free_seat() {
            game.rules_mut().sit(BOB);
        }
        Self { game, now: 0, rng: ChaCha8Rng::seed_from_u64(1) }
    }

    pub(crate) fn try_act(&mut self, player: PlayerId, action: &Action) -> Result<(), Refusal> {
        let rules = self.game.rules_mut();
        if let MoveStatus::Needs(job) = rules.act(player, action, None, self.now)? {
            let output = job.run(&mut self.rng, &mut Budget::new(Budget::FULL))?;
            assert_eq!(rules.act(player, action, Some(&output), self.now)?, MoveStatus::Done);
        }
        Ok(())
    }

    #[track_caller]
    pub(crate) fn play(&mut self, player: PlayerId, actions: impl IntoIterator<Item = Action>) -> &mut Self {
        for action in actions {
            self.try_act(player, &action).unwrap();
        }
        self
    }

    /// Runs the game's background jobs until none is left.
    pub(crate) fn settle(&mut self) -> &mut Self {
        while let Some(job) = self.game.rules().background_job() {
            let output = job.run(&mut self.rng, &mut Budget::new(Budget::FULL)).unwrap();
            self.game.rules_mut().on_job_done(&output, self.now);
        }
        self
    }

    pub(crate) fn reach_deadline(&mut self) -> &mut Self {
        self.now = self.game.rules().deadline().unwrap();
        self.game.rules_mut().reach_deadline(self.now);
        self
    }

    /// Everyone says ready, and any countdown runs out.
    pub(crate) fn begin(&mut self, players: &[PlayerId]) -> &mut Self {
        for &player in players {
            self.settle().play(player, [Action::Ready]);
        }
        if self.state(None).starts_ms.is_some() { self.reach_deadline() } else { self }
    }

    /// What a bot would do in the seat of `player`.
    pub(crate) fn bot_move(&mut self, player: PlayerId, strength: Strength) -> Option<Action> {
        let View { state: game, boards } = self.game.rules().view(Some(player));
        let Seat { number, role, ready } = self.game.rules().seat(player);
        let bot =
            Member { name: "bot".into(), role, online: true, ready, seat: Some(number), bot: Some(strength) };
        let person = Member { bot: None, ..bot.clone() };
        let room = RoomState { members: [(EVE, person), (player, bot)].into(), ..RoomState::default() };
        let view = Snapshot {
            room: RoomCode::generate(|_| 0),
            seq: 0,
            state: sapper_protocol::State { game, room, now_ms: self.now },
            boards: boards.into_iter().map(|(name, board)| (name.into(), board.clone())).collect(),
        };
        match sapper_games::decide(
            Bot { player, strength },
            &view,
            &mut self.rng,
            &mut Budget::new(Budget::FULL),
        )? {
            Decision::Move { action, .. } => Some(action),
            Decision::GiveUp(why) => panic!("{why}"),
        }
    }

    #[track_caller]
    pub(crate) fn refusal(&mut self, player: PlayerId, action: Action) -> ErrorCode {
        let before = self.game.clone();
        let code = self.try_act(player, &action).unwrap_err().code;
        assert_eq!(self.game, before, "a refusal changed the game");
        code
    }

    pub(crate) fn state(&self, viewer: Option<PlayerId>) -> GameState {
        self.game.rules().view(viewer).state
    }

    pub(crate) fn details(&self, viewer: Option<PlayerId>) -> State {
        match self.state(viewer).details {
            Details::Minesweeper(details) => *details,
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn board(&self, viewer: Option<PlayerId>, name: &str) -> Option<Vec<String>> {
        let boards = self.game.rules().view(viewer).boards;
        boards.iter().find(|board| board.0 == name).map(|board| board.1.rows())
    }

    pub(crate) fn field(&self) -> Vec<String> {
        self.board(None, FIELD).unwrap()
    }

    pub(crate) fn result(&self) -> Option<(Outcome, Vec<PlayerId>)> {
        self.state(None).result.map(|result| (result.outcome, result.winners))
    }
}

pub(crate) fn open(x: i64, y: i64) -> Action {
    Action::Open { x, y }
}

pub(crate) fn flag(x: i64, y: i64) -> Action {
    Action::Mark { x, y, mark: Mark::Flag }
}

pub(crate) fn lay(x: i64, y: i64) -> Action {
    Action::Lay { x, y, mine: true }
}

pub(crate) fn load(rows: &[&str], start: Option<[i64; 2]>) -> Action {
    Action::Load { rows: rows.iter().map(|&row| row.into()).collect(), start: start.map(Into::into) }
}
