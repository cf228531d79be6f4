//! The cases of the benchmark. Each prints its rows of one table.

mod moves;
mod rooms;
mod strain;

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
        moves::steady,
        moves::peers,
        moves::flat,
        moves::boards,
        moves::wide,
        moves::million,
        moves::hop,
        rooms::idle,
        rooms::watchers,
        rooms::snake,
        strain::overload,
        strain::solver,
        strain::races,
        strain::churn
    );
}
