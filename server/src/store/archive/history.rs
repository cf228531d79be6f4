//! One player's finished rounds, and their times.

use sapper_protocol::{PlayerId, RoundSummary, Rounds, TimedWin};

use super::{Archive, PLACES_LISTED};
use crate::store::StoreError;
use crate::store::sql::{Json, statement};

const PAGE_ROWS: u32 = 20;
const TIMES_PLOTTED: u32 = 100;

impl Archive<'_> {
    /// A page of `player`'s rounds in one category, or in all.
    pub(crate) async fn rounds(
        self,
        player: PlayerId,
        category: Option<String>,
        page: u32,
    ) -> Result<Rounds, StoreError> {
        let listed = |rows| format!("SELECT summary FROM {rows} ORDER BY round DESC LIMIT $2 OFFSET $3");
        // One row more tells whether there is another page.
        let (limit, offset) = (PAGE_ROWS + 1, page.saturating_mul(PAGE_ROWS));
        let query = match &category {
            Some(category) => statement!(
                listed("results JOIN rounds ON id = round WHERE player = $1 AND category = $4"),
                player,
                limit,
                offset,
                category
            ),
            None => {
                statement!(listed("plays JOIN rounds ON id = round WHERE player = $1"), player, limit, offset)
            }
        };
        let mut rounds: Vec<_> =
            self.0.query(query).await?.all()?.into_iter().map(|(Json(summary),)| summary).collect();
        let more = rounds.len() > PAGE_ROWS as usize;
        rounds.truncate(PAGE_ROWS as usize);
        let mut found = Rounds { page, more, rounds, ..Rounds::default() };
        if let (Some(category), 0) = (&category, page) {
            found.best = self.timed_wins(player, category, "time_ms, round", PLACES_LISTED).await?;
            found.latest = self.timed_wins(player, category, "round DESC", TIMES_PLOTTED).await?;
        }
        Ok(Rounds { category, ..found })
    }

    async fn timed_wins(
        self,
        player: PlayerId,
        category: &str,
        order: &str,
        most: u32,
    ) -> Result<Vec<TimedWin>, StoreError> {
        let sql = format!(
            "SELECT summary, time_ms, bv3 FROM results JOIN rounds ON id = round
            WHERE player = $1 AND category = $2 AND time_ms IS NOT NULL ORDER BY {order} LIMIT $3"
        );
        let rows = self.0.query(statement!(sql, player, category, most)).await?.all()?;
        let win = |(Json(RoundSummary { key, ended_ms, .. }), time_ms, bv3)| TimedWin {
            key,
            ended_ms,
            time_ms,
            bv3,
        };
        Ok(rows.into_iter().map(win).collect())
    }
}
