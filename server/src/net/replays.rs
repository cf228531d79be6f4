//! Answers requests for replays. Each is judged once, and everyone who asks shares the result.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use sapper_games::{annotate, revealed_boards};
use sapper_protocol::{ErrorCode, PlayerId, Refusal, Replay, RoomCode, ServerMessage, count};
use tokio::sync::{OnceCell, Semaphore};

use super::AppState;
use super::limiter::{Permit, Rate};
use crate::lock;
use crate::origin::Origin;
use crate::room::{Frame, frame};
use crate::services::Services;
use crate::store::{ReplayId, StoreError};

const MINUTE_MS: u64 = 60 * 1000;
/// A replay takes 2 MiB at most as text, and ten times that while it is parsed.
const CACHED: usize = 16;
const PARSED_AT_ONCE: usize = 2;

/// The replays that were asked for last, the latest at the back.
pub(crate) struct ReplayCache {
    entries: Mutex<VecDeque<(String, Arc<OnceCell<Judged>>)>>,
    parsing: Semaphore,
}

#[derive(Clone)]
struct Judged {
    answer: Frame,
    /// The fingerprints of the boards that it reveals.
    boards: Vec<String>,
}

impl Default for ReplayCache {
    fn default() -> Self {
        Self { entries: Mutex::default(), parsing: Semaphore::new(PARSED_AT_ONCE) }
    }
}

impl ReplayCache {
    pub(crate) fn clear(&self) {
        lock(&self.entries).clear();
    }

    async fn get(&self, services: &Services, key: &str, origin: Origin) -> Result<Judged, Refusal> {
        let entry = {
            let mut entries = lock(&self.entries);
            let known = entries.iter().position(|entry| entry.0 == key).and_then(|at| entries.remove(at));
            let (key, entry) = known.unwrap_or_else(|| (key.into(), Arc::default()));
            if entries.len() == CACHED {
                entries.pop_front();
            }
            entries.push_back((key, entry.clone()));
            entry
        };
        let judge = async || {
            let share = services.share_of(origin);
            let _turn = share.replay_parsing.acquire().await;
            let _parsing = self.parsing.acquire().await;
            let refuse = |error| services.refusal(&error, None);
            let body =
                services.store.archive().replay_body(key).await.map_err(refuse)?.ok_or_else(not_kept)?;
            let judged = services.pools.replays.run(origin, move |budget| {
                let mut replay: Box<Replay> = serde_json::from_str(&body).ok()?;
                annotate(&mut replay, budget);
                Some(Judged {
                    boards: revealed_boards(&replay),
                    answer: frame(&ServerMessage::Replay { replay }),
                })
            });
            judged.await.ok_or_else(|| refuse(StoreError::Damaged))
        };
        entry.get_or_try_init(judge).await.cloned()
    }
}

/// `room` is the connection's current room, if any.
pub(super) async fn find(
    app: &AppState,
    permit: &Permit,
    key: Option<String>,
    round: Option<u32>,
    room: Option<RoomCode>,
    asker: PlayerId,
) -> Result<Frame, Refusal> {
    permit.spend(Rate::Utilities)?;
    let services = &*app.services;
    let id = key.map(ReplayId::Key).or(room.map(|room| ReplayId::Round(room, round)));
    let id = id.ok_or_else(|| ErrorCode::NotInRoom.because("give a replay's key, or join its room first"))?;
    let refuse = |error| services.refusal(&error, None);
    let kept = services.store.archive().replay(id).await.map_err(refuse)?.ok_or_else(not_kept)?;
    if services.store.archive().spoils_puzzle(&kept.key, asker).await.map_err(refuse)? {
        return Err(ErrorCode::NotAllowed.because("that would give a puzzle away; clear it first"));
    }
    if let (None, wait_ms @ 1..) = (kept.puzzle, kept.opens_ms.saturating_sub(services.clock.wall_ms())) {
        let minutes = wait_ms.div_ceil(MINUTE_MS) as usize;
        let wait = if minutes > 90 { count(minutes.div_ceil(60), "hour") } else { count(minutes, "minute") };
        return Err(ErrorCode::NotAllowed
            .because(format!("others still play this board; its replays open in {wait}")));
    }
    let Judged { answer, boards } = app.replays.get(services, &kept.key, permit.origin()).await?;
    if services
        .store
        .guarded_board(kept.room)
        .await
        .map_err(refuse)?
        .is_some_and(|board| boards.contains(&board))
    {
        return Err(
            ErrorCode::NotAllowed.because("this board is being played again; wait for that round to end")
        );
    }
    Ok(answer)
}

fn not_kept() -> Refusal {
    ErrorCode::NoSuchReplay.because("no replay of such a round is kept")
}
