//! Deleting replays when they take too much space. The space is shared max-min fairly: first between
//! addresses, and then between the players at an address.

use super::Archive;
use crate::origin::Origin;
use crate::store::StoreError;
use crate::store::sql::statement;

/// Bounds how long one deletion blocks the writes of moves.
const REPLAYS_AT_ONCE: u32 = 2000;
const PLAYERS_AT_ONCE: u32 = 100;
const ADDRESSES_AT_ONCE: u32 = 50;

impl Archive<'_> {
    /// Deletes some replays if their total size exceeds `bytes`, and returns how many. It takes the oldest
    /// of the heaviest users, so that they cannot push out the replays of others.
    pub async fn trim_replays(self, bytes: u64) -> Result<usize, StoreError> {
        let sql = "SELECT CAST(coalesce(sum(bytes), 0) AS bigint) FROM replay_usage";
        let (total,): (u64,) = self.0.query(statement!(sql)).await?.first()?.unwrap_or_default();
        let mut excess = total.saturating_sub(bytes);
        let mut trimmed = 0;
        if excess == 0 {
            return Ok(0);
        }
        for (address, cut) in cuts(self.heaviest_addresses().await?, excess) {
            for (origin, cut) in cuts(self.heaviest_players(address).await?, cut) {
                let sizes = self.trim_origin(origin, cut.min(excess)).await?;
                trimmed += sizes.len();
                // Only whole replays can go, so the first few cuts may be enough.
                excess = excess.saturating_sub(sizes.iter().sum());
                if excess == 0 {
                    return Ok(trimmed);
                }
            }
        }
        Ok(trimmed)
    }

    async fn heaviest_addresses(self) -> Result<Vec<(i64, u64)>, StoreError> {
        let sql = format!(
            "SELECT origin % {}, CAST(sum(bytes) AS bigint) FROM replay_usage GROUP BY 1 ORDER BY 2 DESC LIMIT $1",
            Origin::RANGE
        );
        self.0.query(statement!(sql, ADDRESSES_AT_ONCE)).await?.all()
    }

    async fn heaviest_players(self, address: i64) -> Result<Vec<(i64, u64)>, StoreError> {
        let sql = format!(
            "SELECT origin, bytes FROM replay_usage WHERE origin % {} = $1 ORDER BY bytes DESC LIMIT $2",
            Origin::RANGE
        );
        self.0.query(statement!(sql, address, PLAYERS_AT_ONCE)).await?.all()
    }

    /// Returns the sizes of the replays that it has deleted.
    async fn trim_origin(self, origin: i64, bytes: u64) -> Result<Vec<u64>, StoreError> {
        // The newest replay is never deleted, since the next id is computed from its id.
        let sql = "SELECT replay, bytes FROM replay_sizes WHERE origin = $1 AND replay < (SELECT max(id) FROM replays) ORDER BY replay LIMIT $2";
        let oldest: Vec<(i64, u64)> = self.0.query(statement!(sql, origin, REPLAYS_AT_ONCE)).await?.all()?;
        let mut freed = 0;
        let doomed: Vec<_> = oldest
            .into_iter()
            .take_while(|&(_, size)| {
                freed += size;
                freed - size < bytes
            })
            .collect();
        let Some(&(last, _)) = doomed.last() else { return Ok(Vec::new()) };
        const DOOMED: &str = "FROM replay_sizes WHERE origin = $1 AND replay <= $2";
        let statements = vec![
            // This locks the row, so that two nodes cannot both subtract the same replays.
            statement!("UPDATE replay_usage SET bytes = bytes WHERE origin = $1", origin),
            statement!(
                format!(
                    "UPDATE replay_usage SET bytes = bytes - (SELECT coalesce(sum(bytes), 0) {DOOMED}) WHERE origin = $1"
                ),
                origin,
                last
            ),
            statement!(format!("DELETE FROM replays WHERE id IN (SELECT replay {DOOMED})"), origin, last),
            statement!(format!("DELETE {DOOMED}"), origin, last),
            statement!("DELETE FROM replay_usage WHERE origin = $1 AND bytes = 0", origin),
        ];
        self.0.transact(statements).await?;
        Ok(doomed.into_iter().map(|(_, size)| size).collect())
    }
}

/// Splits `excess` among `users`, which are sorted heaviest first, by cutting them down to one level.
fn cuts(users: Vec<(i64, u64)>, excess: u64) -> Vec<(i64, u64)> {
    let mut sum = 0;
    let mut level = 0;
    for (count, &(_, bytes)) in (1..).zip(&users) {
        if bytes <= level {
            break;
        }
        sum += bytes;
        level = sum.saturating_sub(excess) / count;
    }
    users.into_iter().filter(|user| user.1 > level).map(|(user, bytes)| (user, bytes - level)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heaviest_users_are_cut_down_to_one_level() {
        let users = || vec![(1, 100), (2, 60), (3, 10)];
        assert_eq!(cuts(users(), 30), [(1, 30)]);
        assert_eq!(cuts(users(), 60), [(1, 50), (2, 10)]);
        assert_eq!(cuts(users(), 999), users());
    }
}
