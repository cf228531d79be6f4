//! Who a session's player is: the `hello`, their name, and what is stored of them.

use std::time::Duration;

use futures_util::future::AbortHandle;
use sapper_protocol::{
    ClientMessage, Envelope, ErrorCode, PROTOCOL, PlayerId, Preferences, Refusal, ServerMessage, Token,
};
use tokio::time::timeout;

use super::Session;
use crate::net::limiter::Rate;
use crate::net::sessions::banned;
use crate::net::{Connected, own_data};
use crate::room::{ClientInfo, frame};
use crate::socket::{CloseReason, SocketEvent};
use crate::user_text::clean_name;

const BOT_TAG: &str = " (bot)";

impl Session<'_> {
    /// Waits for the `hello`. From then on, a kick or the server's stop ends the session by aborting `end`.
    pub(super) async fn greet(&mut self, end: AbortHandle) -> Result<ClientInfo, CloseReason> {
        let services = &self.app.services;
        let time_limit = Duration::from_secs(services.config.limits.hello_seconds.into());
        match services.stopping.run_until_cancelled(timeout(time_limit, self.answer_hello(end))).await {
            // The stop may have come just before the session was registered.
            Some(greeted) if !services.stopping.is_cancelled() => {
                greeted.map_err(|_| CloseReason::NoHello)?
            }
            _ => Err(CloseReason::Stopping),
        }
    }

    async fn answer_hello(&mut self, end: AbortHandle) -> Result<ClientInfo, CloseReason> {
        let Envelope { message, id } = loop {
            match self.socket.listen(true).await? {
                SocketEvent::Message(message) => break message.decode(),
                SocketEvent::Silence => self.socket.keep_alive().await?,
            }
        };
        let (client, token) = match self.identify(message, end).await {
            Ok(identity) => identity,
            Err(refusal) => return self.reply(id, Err(refusal)).await.and(Err(CloseReason::NoHello)),
        };
        let services = &self.app.services;
        let welcome = ServerMessage::Welcome {
            protocol: PROTOCOL,
            player: client.player,
            token,
            public_url: services.public_url().map(|url| url.to_string()),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            instance: self.is_tunnelled.then(|| services.instance.clone()),
        };
        self.reply(id, Ok(Some(frame(&welcome)))).await.map(|()| client)
    }

    async fn identify(
        &mut self,
        message: Result<ClientMessage, Refusal>,
        end: AbortHandle,
    ) -> Result<(ClientInfo, Token), Refusal> {
        let ClientMessage::Hello { name, token, .. } = message? else {
            return Err(ErrorCode::BadMessage.because("say hello first"));
        };
        let token = token.unwrap_or_else(Token::generate);
        let player = token.player();
        let address = self.permit.address();
        self.player = Some(player);
        let restrictions = self.app.restrictions().await;
        if restrictions.bans(player, address) {
            return Err(banned());
        }
        let name = restrictions.forced_name(player).unwrap_or(self.clean_name(&name, player)?);
        let who = Connected { player, name: name.clone(), address, room: None };
        self.registration = Some(self.app.sessions.register(who, end));
        Ok((
            ClientInfo { player, name, preferences: Default::default(), origin: self.permit.origin() },
            token,
        ))
    }

    pub(super) async fn prefer(&mut self, client: &mut ClientInfo, preferences: Preferences) {
        // The rooms make one view for each kind of preferences, and the name is nothing to them.
        client.preferences = Preferences { stored_name: false, ..preferences };
        if preferences.stored_name {
            // A failing store must not keep a player from their seat.
            let stored =
                self.app.services.store.archive().names([client.player].into()).await.unwrap_or_default();
            stored.into_values().for_each(|name| client.name = name);
        }
    }

    pub(super) async fn set_name(&mut self, client: &mut ClientInfo, name: &str) -> Result<(), Refusal> {
        if self.app.restrictions().await.forced_name(client.player).is_some() {
            return Err(ErrorCode::NotAllowed.because("the operator of this server has set your name"));
        }
        let tag = if client.name.ends_with(BOT_TAG) { BOT_TAG } else { "" };
        client.name = self.clean_name(name, client.player)? + tag;
        let services = &self.app.services;
        services
            .store
            .archive()
            .set_name(client.player, &client.name)
            .await
            .map_err(|error| services.refusal(&error, None))
    }

    pub(super) async fn declare_bot(&mut self, client: &mut ClientInfo) -> Result<(), Refusal> {
        own_data::declare_bot(self.app, self.permit, client.player).await?;
        client.name = client.name.trim_end_matches(BOT_TAG).to_owned() + BOT_TAG;
        Ok(())
    }

    pub(super) async fn erase(&mut self, player: PlayerId) -> Result<(), Refusal> {
        self.permit.spend(Rate::DataRequests)?;
        self.leave_room();
        self.has_stored_name = false;
        self.registration.iter().for_each(|registration| registration.spare_from_erasure());
        own_data::erase(self.app.clone(), player).await
    }

    fn clean_name(&self, name: &str, player: PlayerId) -> Result<String, Refusal> {
        clean_name(name, player, self.app.services.config.limits.max_name_chars)
    }
}
