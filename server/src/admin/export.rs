//! All that a server stores about one player, as one JSON document.

use sapper_protocol::PlayerId;
use serde_json::{Value, json};

use crate::store::{AdminStore, StoreError};

impl AdminStore<'_> {
    /// It holds no board but those of the player's own puzzles, so they may see all of it.
    pub(crate) async fn export(self, player: PlayerId) -> Result<Value, StoreError> {
        let records = self.archive.records(player).await?;
        let chat = self.entries_with_chat(player).await?.into_iter().flat_map(|(room, entry)| {
            let kept = entry["chat"]["lines"].as_array().into_iter().flatten();
            let own = kept.chain([&entry["event"]["said"]]).filter(|line| line["from"] == json!(player));
            own.map(|line| json!({"room": room, "name": line["name"], "text": line["text"]}))
                .collect::<Vec<_>>()
        });
        let mut data = self.export_rows(player).await?;
        data["player"] = json!(player);
        data["name"] = json!(self.archive.names([player].into()).await?.remove(&player));
        data["chat"] = chat.collect();
        data["rooms"] = json!(self.rooms_mentioning(player).await?);
        data["tallies"] = json!(records.tallies);
        data["rivals"] = json!(records.rivals);
        data["rounds"] =
            self.rounds_naming(player).await?.into_iter().map(|(.., round)| json!(round)).collect();
        data["restrictions"] = json!(self.restrictions_of(player).await?);
        Ok(data)
    }
}
