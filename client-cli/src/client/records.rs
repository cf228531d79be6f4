//! Finds replays, and exports records.

use std::path::Path;

use sapper_protocol::{ClientMessage, ErrorCode, ServerMessage};
use serde_json::{Value, json};

use super::Client;
use crate::address::ServerUrl;
use crate::error::Error;
use crate::game::playback::Playback;
use crate::net::NetError;
use crate::storage::replay_file;

impl Client {
    /// `source` is a file, a link, or the key of a replay on `server` or on this machine. Without it, the latest round.
    pub(crate) async fn replay(
        &self,
        source: Option<&Path>,
        mut server: Option<ServerUrl>,
    ) -> Result<Playback, Error> {
        let key =
            match source.map(|path| (path, path.to_str().filter(|_| !path.exists()).unwrap_or_default())) {
                None => return self.latest_replay(server).await,
                Some((_, text))
                    if let Some((address, key)) =
                        text.rsplit_once("/replay/").filter(|it| is_replay_key(it.1)) =>
                {
                    server = Some(address.parse()?);
                    key
                }
                Some((_, text)) if is_replay_key(text) => text,
                Some((path, _)) => return Ok(Playback::new(replay_file::read(path)?)?),
            };
        self.replay_by_key(key.to_lowercase(), server).await
    }

    async fn replay_by_key(&self, key: String, server: Option<ServerUrl>) -> Result<Playback, Error> {
        let question = ClientMessage::Replay { key: Some(key), round: None };
        match self.look_up(server.as_ref(), [question]).await.map(|mut answers| answers.pop()) {
            Ok(Some(ServerMessage::Replay { replay })) => {
                Ok(Playback::new(*replay)?.kept_on(server.as_ref()))
            }
            Err(Error::Net(NetError::Refused(refusal)))
                if refusal.code == ErrorCode::NoSuchReplay && server.is_none() =>
            {
                Err(Error::NoLocalReplay)
            }
            other => other.and(Err(NetError::Unreadable("not a replay".into()).into())),
        }
    }

    /// Without `server`, it is the later of this machine's and the usual server's.
    async fn latest_replay(&self, server: Option<ServerUrl>) -> Result<Playback, Error> {
        let last_round = async |server: Option<ServerUrl>| {
            Ok::<_, Error>(match self.look_up(server.as_ref(), [ClientMessage::Records]).await?.pop() {
                Some(ServerMessage::Records(records)) => {
                    records.recent.into_iter().next().map(|round| (round, server))
                }
                _ => None,
            })
        };
        let elsewhere = match self.usual_server().filter(|_| server.is_none()) {
            Some(usual) => last_round(Some(usual)).await.unwrap_or_default(),
            None => None,
        };
        let latest =
            last_round(server).await?.into_iter().chain(elsewhere).max_by_key(|(round, _)| round.ended_ms);
        let (round, server) = latest.ok_or(Error::NoRound)?;
        self.replay_by_key(round.key, server).await
    }

    /// The answer to `records`, in which each tally with a best time has its `best` and `latest` times too.
    pub(crate) async fn records_as_json(&self, server: Option<&ServerUrl>) -> Result<Value, Error> {
        let Some(ServerMessage::Records(records)) =
            self.look_up(server, [ClientMessage::Records]).await?.pop()
        else {
            return Err(NetError::Unreadable("not records".into()).into());
        };
        let mut all = json!(records);
        for (index, tally) in
            records.tallies.into_iter().enumerate().filter(|(_, tally)| tally.best_ms.is_some())
        {
            // A server of release 1.0 keeps no such times.
            if let Ok([ServerMessage::Rounds(times)]) = self
                .look_up(server, [ClientMessage::Rounds { category: Some(tally.category), page: None }])
                .await
                .as_deref()
            {
                all["tallies"][index]["best"] = json!(times.best);
                all["tallies"][index]["latest"] = json!(times.latest);
            }
        }
        Ok(all)
    }
}

fn is_replay_key(text: &str) -> bool {
    text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
