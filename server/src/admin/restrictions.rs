//! A server's copy of the bans and the forced names, so that a `hello` needs no query.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use ipnet::IpNet;
use sapper_protocol::PlayerId;

use crate::store::{AdminStore, Restriction, StoreError};

/// Whom a ban is for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BanTarget {
    Player(PlayerId),
    Network(IpNet),
}

impl FromStr for BanTarget {
    type Err = &'static str;

    /// A bare IPv6 address stands for its /64, since one subscriber can use all of that.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let of_address = |address: IpAddr| IpNet::new(address, if address.is_ipv4() { 32 } else { 64 }).ok();
        let network =
            text.parse::<IpAddr>().ok().and_then(|it| of_address(it.to_canonical())).or(text.parse().ok());
        let target =
            network.map(|network| Self::Network(network.trunc())).or(text.parse().ok().map(Self::Player));
        target.ok_or("give a player's id from `admin find`, an address, or a network such as 192.0.2.0/24")
    }
}

impl fmt::Display for BanTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(player) => player.fmt(f),
            Self::Network(network) => network.fmt(f),
        }
    }
}

/// The restrictions that a `hello` is checked against.
#[derive(Default)]
pub(crate) struct Restrictions {
    players: HashSet<PlayerId>,
    networks: Vec<IpNet>,
    names: HashMap<PlayerId, String>,
}

impl Restrictions {
    pub(crate) async fn load(store: AdminStore<'_>) -> Result<Self, StoreError> {
        let mut all = Self::default();
        for (target, _) in store.restrictions(Restriction::Ban).await? {
            match target.parse().map_err(|_| StoreError::Damaged)? {
                BanTarget::Player(player) => drop(all.players.insert(player)),
                BanTarget::Network(network) => all.networks.push(network),
            }
        }
        let names = store.restrictions(Restriction::Name).await?.into_iter();
        all.names = names.filter_map(|(player, name)| Some((player.parse().ok()?, name))).collect();
        Ok(all)
    }

    pub(crate) fn bans(&self, player: PlayerId, address: IpAddr) -> bool {
        self.players.contains(&player) || self.networks.iter().any(|network| network.contains(&address))
    }

    pub(crate) fn forced_name(&self, player: PlayerId) -> Option<String> {
        self.names.get(&player).cloned()
    }
}
