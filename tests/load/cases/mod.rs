//! The cases of the benchmark. Each prints one Markdown table.

mod moves;
mod neighbours;
mod peers;
mod rooms;
mod strain;
mod watchers;

use std::path::Path;
use std::time::Duration;

use crate::target::servers;

/// How long a case is measured, unless it says otherwise.
const MEASURED: Duration = Duration::from_secs(20);

const DEFAULT_CASES: [&str; 8] = ["coop", "duels", "guide", "flat", "watchers", "solver", "races", "idle"];

/// These take over 20 minutes together and `hop` needs PostgreSQL, so they run only when named.
const LONG_CASES: [&str; 8] = ["boards", "wide", "million", "hop", "restart", "snake", "overload", "churn"];

/// Runs the cases that are named, or the default ones.
pub(crate) async fn run(names: &[String]) {
    let names =
        if names.is_empty() { DEFAULT_CASES.to_vec() } else { names.iter().map(String::as_str).collect() };
    let known = [DEFAULT_CASES, LONG_CASES].concat();
    assert!(names.iter().all(|name| known.contains(name)), "the cases are {known:?}");
    let servers = servers();
    if divisor() > 1 {
        println!("A trial run: the sizes are divided by {}, whatever the rows say.", divisor());
    }
    for name in names {
        println!("\n### {name}\n");
        match name {
            "coop" => peers::coop(&servers).await,
            "duels" => peers::duels(&servers).await,
            "guide" => peers::guide(&servers).await,
            _ => {
                println!("| Case | Measured |\n|---|---|");
                for server in &servers {
                    if servers.len() > 1 {
                        println!("| **{}** | |", server.display());
                    }
                    Box::pin(run_on(name, server)).await;
                }
            }
        }
    }
}

async fn run_on(name: &str, server: &Path) {
    match name {
        "flat" => moves::flat(server).await,
        "watchers" => watchers::watchers(server).await,
        "solver" => neighbours::solver(server).await,
        "races" => neighbours::races(server).await,
        "idle" => rooms::idle(server).await,
        "boards" => moves::boards(server).await,
        "wide" => moves::wide(server).await,
        "million" => moves::million(server).await,
        "hop" => moves::hop(server).await,
        "restart" => rooms::restart(server).await,
        "snake" => rooms::snake(server).await,
        "overload" => strain::overload(server).await,
        "churn" => strain::churn(server).await,
        _ => unreachable!(),
    }
}

/// The default load's moves a second.
fn rate() -> f64 {
    scaled(5000) as f64
}

/// The default load's rooms, of two players each.
fn rooms() -> usize {
    scaled(1000)
}

fn scaled(count: usize) -> usize {
    (count / divisor()).max(2)
}

/// `SAPPER_SHRINK` divides the default cases' sizes, so that a debug build can try them.
fn divisor() -> usize {
    std::env::var("SAPPER_SHRINK").map_or(1, |divisor| divisor.parse().unwrap())
}
