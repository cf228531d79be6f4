//! Everything that the archive holds of one player.

use sapper_protocol::{Place, PlayerId, RoomCode, RoundSummary};
use serde_json::{Value, json};

use super::{AdminStore, scan};
use crate::json;
use crate::store::StoreError;
use crate::store::sql::{Json, statement};

/// These two tables have no index by player. The conditions let them use their primary keys.
const OWN_TRIES: &str = "first_tries WHERE player = $1 AND day IN (SELECT day FROM days)";
const OWN_ATTEMPTS: &str = "puzzle_players WHERE player = $1 AND puzzle IN (SELECT code FROM puzzles)";

impl AdminStore<'_> {
    /// The rounds that name `player`, each with its id and that of its replay.
    pub(crate) async fn rounds_naming(
        self,
        player: PlayerId,
    ) -> Result<Vec<(i64, i64, RoundSummary)>, StoreError> {
        // `plays` would miss the rounds that they left before the end.
        let sql = "SELECT id, replay, summary FROM rounds WHERE id > $1 AND id <= $2 AND summary LIKE $3 ORDER BY id";
        let rows = scan(self.archive.0, ("rounds", "id"), |after, last| {
            statement!(sql, after, last, format!("%{player}%"))
        })
        .await?;
        Ok(rows.into_iter().map(|(id, replay, Json(summary))| (id, replay, summary)).collect())
    }

    pub(crate) async fn puzzles_of(self, author: PlayerId) -> Result<Vec<RoomCode>, StoreError> {
        let rows =
            self.archive.0.query(statement!("SELECT code FROM puzzles WHERE author = $1", author)).await?;
        Ok(rows.all()?.into_iter().map(|(code,)| code).collect())
    }

    /// The rows of `player` in the tables that no look-up returns whole, as objects.
    pub(crate) async fn export_rows(self, player: PlayerId) -> Result<Value, StoreError> {
        let mut tables = json!({});
        for (name, columns, rows) in [
            (
                "puzzles",
                "code, title, message, board, public, closed, made_ms",
                "puzzles JOIN days ON day = code WHERE author = $1",
            ),
            ("puzzle_attempts", "puzzle, name, tries, cleared, tried_ms", OWN_ATTEMPTS),
            ("first_attempts", "day, place", OWN_TRIES),
            ("reports", "kind, target, made_ms", "reports WHERE reporter = $1"),
        ] {
            let rows: Vec<Vec<Value>> = self
                .archive
                .0
                .query(statement!(format!("SELECT {columns} FROM {rows}"), player))
                .await?
                .all()?;
            tables[name] =
                rows.into_iter().map(|row| columns.split(", ").zip(row).collect::<Value>()).collect();
        }
        Ok(tables)
    }

    /// Shows `player` as `shown` under `name` in every finished round and replay. Returns the number of rounds.
    pub(crate) async fn rename_in_rounds(
        self,
        player: PlayerId,
        shown: PlayerId,
        name: &str,
    ) -> Result<usize, StoreError> {
        let rounds = self.rounds_naming(player).await?;
        for (id, replay, summary) in &rounds {
            let Some(entrant) = summary.players.iter().find(|entrant| entrant.player == player) else {
                continue;
            };
            // Replacing the text in place keeps what another erasure does to the same round meanwhile.
            let before = format!(r#""player":"{player}","name":{}"#, json(&entrant.name));
            let after = format!(r#""player":"{shown}","name":{}"#, json(&name));
            let statements = vec![
                statement!(
                    "UPDATE replays SET body = replace(body, $2, $3) WHERE id = $1",
                    replay,
                    before,
                    after
                ),
                statement!(
                    "UPDATE rounds SET summary = replace(summary, $2, $3) WHERE id = $1",
                    id,
                    before,
                    after
                ),
            ];
            self.archive.0.transact(statements).await?;
        }
        let sql = "UPDATE rivalries SET rival = $2, name = $3 WHERE rival = $1 AND player IN (SELECT rival FROM rivalries WHERE player = $1)";
        self.archive.0.transact(vec![statement!(sql, player, shown, name)]).await.map(|_| rounds.len())
    }

    pub(crate) async fn rename_in_lists(self, player: PlayerId, name: &str) -> Result<(), StoreError> {
        let places = statement!(format!("SELECT day, place FROM {OWN_TRIES} AND place IS NOT NULL"), player);
        let places = self.archive.0.query(places).await?.all::<(String, Json<Place>)>()?;
        let rename_place = |(day, Json(place))| {
            let place = json(&Place { name: name.into(), ..place });
            statement!("UPDATE first_tries SET place = $3 WHERE day = $1 AND player = $2", day, player, place)
        };
        let others = [
            "UPDATE tallies SET best_name = $2 WHERE player = $1 AND best_name IS NOT NULL",
            "UPDATE puzzles SET author_name = $2 WHERE author = $1",
            "UPDATE puzzle_players SET name = $2 WHERE player = $1 AND puzzle IN (SELECT code FROM puzzles)",
        ];
        let others = others.map(|sql| statement!(sql, player, name));
        self.archive.0.transact(places.into_iter().map(rename_place).chain(others).collect()).await?;
        self.archive.set_name(player, name).await
    }

    /// Deletes the player's own rows. The operator's decisions and the reports of others stay, under the id.
    pub(crate) async fn delete_records(self, player: PlayerId) -> Result<(), StoreError> {
        let recount = [
            format!(
                "UPDATE days SET entrants = entrants - 1 WHERE day IN (SELECT day FROM {OWN_TRIES} AND demerit IS NOT NULL)"
            ),
            format!(
                "UPDATE puzzles SET players = players - 1 WHERE code IN (SELECT puzzle FROM {OWN_ATTEMPTS})"
            ),
            format!(
                "UPDATE puzzles SET clears = clears - 1 WHERE code IN (SELECT puzzle FROM {OWN_ATTEMPTS} AND cleared = 1)"
            ),
        ];
        let own = ["plays", "results", "tallies", "rivalries", "players"]
            .map(|table| format!("DELETE FROM {table} WHERE player = $1"));
        let others = [OWN_TRIES, OWN_ATTEMPTS, "reports WHERE reporter = $1"];
        let all = recount.into_iter().chain(own).chain(others.map(|rows| format!("DELETE FROM {rows}")));
        self.archive.0.transact(all.map(|sql| statement!(sql, player)).collect()).await.map(drop)
    }
}
