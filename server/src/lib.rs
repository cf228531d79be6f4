//! Sapper's server, as a library: a [`Server`] is handed its [`store::Store`] and its listeners.
//!
//! Each room is an actor. It applies a move, waits for the store to commit it, and then tells its members.
//!
//! ```
//! use sapper_server::store::Sqlite;
//! use sapper_server::{Config, Server};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let server = Server::start(Sqlite::open(folder.path())?, Config::default());
//! server.serve(sapper_server::listen("127.0.0.1:0".parse()?)?, None);
//! server.stop().await;
//! # Ok(())
//! # }
//! ```

#![cfg_attr(
    not(feature = "postgres"),
    allow(dead_code, unused_imports, reason = "only a cluster uses some of the store")
)]

mod admin;
#[cfg(feature = "postgres")]
#[doc(hidden)]
pub mod cli;
mod clock;
mod cluster;
mod config;
mod daily;
mod finished_round;
mod jobs;
mod load;
mod metrics;
mod net;
mod origin;
mod pool;
mod puzzles;
mod room;
mod server;
mod services;
mod signal;
mod socket;
pub mod store;
mod tls;
mod token_bucket;
mod user_text;

pub use config::{Config, Limits, PublicUrl, PublicUrlError};
pub use net::{ListenError, listen};
#[cfg(feature = "fuzzing")]
pub use room::play_script;
pub use server::Server;
pub use signal::stop_signal;
pub use tls::{Tls, TlsError, tls_client_config};

/// The port that a server listens on unless told otherwise.
pub const DEFAULT_PORT: u16 = 7878;

/// Locks a mutex and ignores poisoning. Only for state that a panic cannot leave half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[expect(clippy::expect_used, reason = "only a map with keys other than strings fails, and there is none")]
fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("JSON has a form for every type that is sent or stored")
}
