//! The cases of the benchmark. Each prints its rows of one table.

mod moves;
mod peers;
mod rooms;
mod strain;
mod watchers;

use std::time::Duration;

/// How long a case is measured, unless it says otherwise.
const MEASURED: Duration = Duration::from_secs(20);

/// The default load: `RATE` moves a second, spread over `ROOMS` rooms of two players.
const RATE: f64 = 5000.0;
const ROOMS: usize = 1000;

/// Runs the cases that are named, or all.
pub(crate) async fn run(names: &[String]) {
    macro_rules! cases {
        ($($module:ident::$name:ident),+) => {
            let known = [$(stringify!($name)),+];
            assert!(names.iter().all(|name| known.contains(&name.as_str())), "the cases are {known:?}");
            println!("| Case | Measured |\n|---|---|");
            $(if names.is_empty() || names.iter().any(|name| name == stringify!($name)) {
                Box::pin($module::$name()).await;
            })+
        };
    }
    cases!(
        peers::coop,
        peers::duels,
        peers::guide,
        moves::flat,
        watchers::watchers,
        strain::solver,
        strain::races,
        rooms::idle,
        moves::boards,
        moves::wide,
        moves::million,
        moves::hop,
        rooms::restart,
        rooms::snake,
        strain::overload,
        strain::churn
    );
}
