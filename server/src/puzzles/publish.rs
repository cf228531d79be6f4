//! Makes a puzzle of the board that a room has handed over.

use rand::RngExt;
use sapper_games::minefield::DealtBoard;
use sapper_games::{JobOutput, Publishable};
use sapper_protocol::minesweeper::Verdict;
use sapper_protocol::{
    ErrorCode, MAX_PUZZLE_MESSAGE_CHARS, MAX_TITLE_CHARS, PlayerId, PuzzleListing, Refusal, RoomCode,
    ServerMessage, printable,
};
use serde::{Deserialize, Serialize};

use crate::json;
use crate::room::ClientInfo;
use crate::services::Services;
use crate::store::{NewPuzzle, StoreError};

/// A board that a member of a room may publish. It may come from another node.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Publication {
    pub(crate) room: RoomCode,
    pub(crate) board: Publishable,
    /// The members who have been shown its mines.
    pub(crate) witnesses: Vec<PlayerId>,
}

/// What an author says about a puzzle, made printable.
pub(crate) struct PuzzleTexts {
    title: String,
    message: String,
    is_public: bool,
}

impl PuzzleTexts {
    pub(crate) fn new(title: Option<&str>, message: Option<&str>, is_public: bool) -> Result<Self, Refusal> {
        let clean = |what, text: Option<&str>, most| {
            let text = printable(text.unwrap_or_default());
            let too_long =
                || ErrorCode::BadMessage.because(format!("a puzzle's {what} has {most} characters at most"));
            (text.chars().count() <= most).then_some(text).ok_or_else(too_long)
        };
        Ok(Self {
            title: clean("title", title, MAX_TITLE_CHARS)?,
            message: clean("message", message, MAX_PUZZLE_MESSAGE_CHARS)?,
            is_public,
        })
    }

    pub(super) fn into_puzzle(
        self,
        code: RoomCode,
        author: &ClientInfo,
        board: DealtBoard,
        verdict: &Verdict,
    ) -> NewPuzzle {
        let listing = PuzzleListing {
            puzzle: code,
            title: self.title,
            author: author.name.clone(),
            size: board.layout().size(),
            mines: board.layout().mines(),
            fair: verdict.fair,
            difficulty: verdict.difficulty.filter(|_| verdict.fair),
            entrants: 0,
            clears: 0,
            public: self.is_public,
            closed: false,
            news: Some(0),
        };
        NewPuzzle {
            listing,
            author: author.player,
            message: self.message,
            board: json(&JobOutput::Dealt(board)),
            filler: Vec::new(),
            source: None,
            witnesses: Vec::new(),
            made_ms: 0,
        }
    }
}

/// `spend` is asked last, so that a refused board does not count against the address.
pub(crate) async fn publish(
    services: &Services,
    Publication { room, board, witnesses }: Publication,
    texts: PuzzleTexts,
    author: &ClientInfo,
    spend: impl FnOnce() -> Result<(), Refusal>,
) -> Result<ServerMessage, Refusal> {
    let archive = services.store.archive();
    let refuse = |error| services.refusal(&error, Some(room));
    let most = services.config.limits.puzzles_per_player;
    if archive.count_puzzles_of(author.player).await.map_err(refuse)? >= most {
        return Err(ErrorCode::ServerFull
            .because(format!("a player may have {most} puzzles; delete one of yours first")));
    }
    let filler = board.filler.clone();
    let source = board.round.map(|round| (room, round));
    let (board, verdict) = services.pools.moves.run(author.origin, move |budget| board.judge(budget)).await?;
    spend()?;
    let code = free_code(services).await.map_err(refuse)?;
    let puzzle = NewPuzzle {
        filler,
        source,
        witnesses,
        made_ms: services.clock.wall_ms(),
        ..texts.into_puzzle(code, author, board, &verdict)
    };
    archive.add_puzzle(&puzzle).await.map_err(refuse)?;
    tracing::info!(puzzle = %code, player = %author.player, "published a puzzle");
    super::show(services, puzzle.listing, 0, author.player).await
}

async fn free_code(services: &Services) -> Result<RoomCode, StoreError> {
    loop {
        let code = RoomCode::generate(|bound| rand::rng().random_range(..bound));
        if services.store.archive().puzzle_listing(code, None).await?.is_none() {
            return Ok(code);
        }
    }
}
