//! Finding players, players' reports, and the log of admin commands.

use sapper_protocol::{Millis, PlayerId, ReportKind};

use super::AdminStore;
use crate::store::StoreError;
use crate::store::sql::statement;

const LISTED: u32 = 200;

impl AdminStore<'_> {
    /// The players whose name contains `text`. Release 1.0 left names only in records.
    pub(crate) async fn find_players(self, text: &str) -> Result<Vec<(PlayerId, String)>, StoreError> {
        let sql = "
            SELECT player, name FROM (
                SELECT player, name FROM players UNION ALL SELECT player, best_name FROM tallies UNION ALL SELECT rival, name FROM rivalries
            ) AS known WHERE name LIKE $1 ESCAPE '!' OR lower(name) LIKE lower($1) ESCAPE '!'
            GROUP BY name, player ORDER BY name, player LIMIT $2";
        let literal = ["!", "%", "_"]
            .iter()
            .fold(text.to_owned(), |text, sign| text.replace(sign, &format!("!{sign}")));
        self.archive.0.query(statement!(sql, format!("%{literal}%"), LISTED)).await?.all()
    }

    pub(crate) async fn add_report(
        self,
        kind: ReportKind,
        target: &str,
        reporter: PlayerId,
        wall_ms: Millis,
    ) -> Result<(), StoreError> {
        let sql = "INSERT INTO reports VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        self.archive.0.transact(vec![statement!(sql, target, reporter, kind, wall_ms)]).await.map(drop)
    }

    /// Each reported thing with its name and the number of its reporters, the most reported first.
    pub(crate) async fn reports(self) -> Result<Vec<(String, String, Option<String>, u32)>, StoreError> {
        let sql = "
            SELECT kind, target, coalesce(
                (SELECT name FROM players WHERE player = target), (SELECT title FROM puzzles WHERE code = target)
            ), count(*) FROM reports GROUP BY kind, target ORDER BY count(*) DESC, max(made_ms) DESC LIMIT $1";
        self.archive.0.query(statement!(sql, LISTED)).await?.all()
    }

    /// Returns whether there were any.
    pub(crate) async fn dismiss_reports(self, target: &str) -> Result<bool, StoreError> {
        let sql = "DELETE FROM reports WHERE target = $1 RETURNING kind";
        Ok(!self.archive.0.transact(vec![statement!(sql, target)]).await?.0.is_empty())
    }

    pub(crate) async fn log_command(self, command: &str, wall_ms: Millis) -> Result<(), StoreError> {
        self.archive
            .0
            .transact(vec![statement!("INSERT INTO admin_log VALUES ($1, $2)", wall_ms, command)])
            .await
            .map(drop)
    }

    /// The latest commands, the latest first.
    pub(crate) async fn logged_commands(self) -> Result<Vec<(Millis, String)>, StoreError> {
        self.archive
            .0
            .query(statement!("SELECT * FROM admin_log ORDER BY made_ms DESC LIMIT $1", LISTED))
            .await?
            .all()
    }
}
