//! A player's records, and the leaderboards.

use sapper_protocol::{Place, PlayerId, Records, Rivalry, RoomCode, RoundSummary, Tally, hundredths};

use super::{Archive, PLACES_LISTED};
use crate::store::StoreError;
use crate::store::sql::{Json, statement};

const RIVALS_LISTED: u32 = 20;

impl Archive<'_> {
    /// The records of `player`, which are empty for an unknown player.
    pub async fn records(self, player: PlayerId) -> Result<Records, StoreError> {
        Ok(Records {
            tallies: self.tallies(player).await?,
            rivals: self.rivalries(player).await?,
            recent: self.rounds(player, None, 0).await?.rounds,
        })
    }

    /// The fastest players of a category.
    pub async fn leaders(self, category: String) -> Result<Vec<Place>, StoreError> {
        let sql = "
            SELECT player, best_name, best_ms, key FROM tallies JOIN rounds ON rounds.id = best_round
            WHERE category = $1 AND best_ms IS NOT NULL AND NOT EXISTS (SELECT 1 FROM unranked WHERE target = player)
            ORDER BY best_ms, best_round LIMIT $2";
        let rows = self.0.query(statement!(sql, category, PLACES_LISTED)).await?.all()?;
        let place = |(player, name, time_ms, key)| Place {
            player,
            name,
            feat: hundredths(time_ms),
            time_ms: Some(time_ms),
            key,
            outcome: None,
        };
        Ok(rows.into_iter().map(place).collect())
    }

    /// The last round that was finished in `room`.
    pub async fn last_round(self, room: RoomCode) -> Result<Option<RoundSummary>, StoreError> {
        let sql = "SELECT summary FROM rounds WHERE room = $1 ORDER BY number DESC LIMIT 1";
        Ok(self.0.query(statement!(sql, room)).await?.first()?.map(|(Json(summary),)| summary))
    }

    async fn tallies(self, player: PlayerId) -> Result<Vec<Tally>, StoreError> {
        let sql = "
            SELECT category, played, won, streak, best_streak, best_ms, key
            FROM tallies LEFT JOIN rounds ON rounds.id = best_round
            WHERE player = $1 ORDER BY played DESC, category";
        let rows = self.0.query(statement!(sql, player)).await?.all()?;
        let tally = |(category, played, won, streak, best_streak, best_ms, best_key)| Tally {
            category,
            played,
            won,
            streak,
            best_streak,
            best_ms,
            best_key,
        };
        Ok(rows.into_iter().map(tally).collect())
    }

    async fn rivalries(self, player: PlayerId) -> Result<Vec<Rivalry>, StoreError> {
        let sql = "SELECT rival, name, won, lost, drawn, points_won, points_lost FROM rivalries WHERE player = $1 ORDER BY last_round DESC LIMIT $2";
        let rows = self.0.query(statement!(sql, player, RIVALS_LISTED)).await?.all()?;
        let rivalry = |(player, name, won, lost, drawn, own, theirs)| Rivalry {
            player,
            name,
            won,
            lost,
            drawn,
            points: Some([own, theirs]),
        };
        Ok(rows.into_iter().map(rivalry).collect())
    }
}
