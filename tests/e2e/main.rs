//! The real programs, over real sockets, files and terminals.
#![cfg(unix)]
#![expect(clippy::unwrap_used, clippy::panic, reason = "test helpers fail by panicking")]

/// Makes a SQLite test and a PostgreSQL test from each function that takes a server, which is started with `flags`.
macro_rules! on_both_stores {
    ($($test:ident),+ $(,)?) => { on_both_stores!(flags: [], $($test),+); };
    (flags: $flags:expr, $($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                super::$test(crate::support::ServerProcess::start(&$flags).await).await;
            })+
        }
        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                let database = crate::support::Database::start();
                super::$test(crate::support::ServerProcess::start(&[&["--database", &database.url][..], &$flags].concat()).await).await;
            })+
        }
    };
}

mod admin;
mod by_post;
mod cluster;
mod compatibility;
mod crashes;
mod fair_shares;
mod faults;
mod games;
mod hosted;
mod keeping_out;
mod limits;
mod lists;
mod modes;
mod old_server;
mod operating;
mod plain_client;
mod plain_modes;
mod puzzles;
mod reconnecting;
mod records;
mod rooms;
mod solver;
mod store;
mod support;
mod terminal_client;
mod terminal_manners;
mod terminal_puzzles;
mod timers;
mod tools;
mod tunnels;
