//! `sapper-server admin`. Where no server is running, it starts one without a port for the length of the command.

mod args;
mod commands;

use std::fs::File;
use std::path::Path;

pub(super) use args::AdminArgs;
use sapper_protocol::{Refusal, printable};
use serde_json::Value;

use crate::admin::{Admin, AdminError, Nodes, Order, wall_ms};
use crate::store::{
    ConnectError, DatabaseUrl, OpenError, Postgres, PostgresAdmin, Sqlite, Store, StoreError,
};
use crate::{Config, Server};

/// Why an admin command failed.
#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Admin(#[from] AdminError),
    #[error(transparent)]
    Name(#[from] Refusal),
    #[error("there is no {0}")]
    Missing(String),
}

/// What a command prints.
enum Output {
    /// The names of the columns, and an array for each row.
    Table(&'static [&'static str], Vec<Value>),
    Document(Value),
    Done(String),
}

pub(super) async fn run_on_folder(
    args: &AdminArgs,
    folder: &Path,
    config: &Config,
) -> Result<String, CommandError> {
    // Commands take turns, or one would take the other for a running server. Windows cannot lock a folder.
    let _turn = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
    let (store, is_in_use) = Sqlite::open_for_admin(folder)?;
    if !is_in_use {
        return run_alone(args, store, config).await;
    }
    let printed = run(args, Admin { store: store.admin(), nodes: Nodes::Polling(1) }, config).await;
    store.close().await;
    printed
}

pub(super) async fn run_on_database(
    args: &AdminArgs,
    url: &DatabaseUrl,
    config: &Config,
) -> Result<String, CommandError> {
    let database = PostgresAdmin::connect(url).await?;
    match database.store().count_nodes().await? {
        // No node can dial this address, so none sends players here.
        0 => {
            run_alone(
                args,
                Postgres::connect(url, |_| format!("admin-{}", rand::random::<u32>())).await?,
                config,
            )
            .await
        }
        count => run(args, Admin { store: database.store(), nodes: Nodes::Polling(count) }, config).await,
    }
}

async fn run_alone(args: &AdminArgs, store: impl Store, config: &Config) -> Result<String, CommandError> {
    let server = Server::without_upkeep(store, config.clone());
    let printed = run(args, server.admin(), config).await;
    server.stop().await;
    printed
}

async fn run(args: &AdminArgs, admin: Admin<'_>, config: &Config) -> Result<String, CommandError> {
    let for_log = args.command.for_log();
    admin.store.log_command(&for_log.to_string(), wall_ms()).await?;
    let (logged, output) =
        tokio::join!(admin.order(Order::Log(for_log)), commands::run(&args.command, admin, config));
    let output = output?;
    logged?;
    Ok(match (output, args.json) {
        (Output::Table(columns, rows), true) => {
            let object = |row: &Value| {
                columns.iter().zip(0..).map(|(&name, at)| (name, row[at].clone())).collect::<Value>()
            };
            format!("{:#}", rows.iter().map(object).collect::<Value>())
        }
        (Output::Table(columns, rows), false) => {
            let line =
                |row: &Value| (0..columns.len()).map(|at| text(&row[at])).collect::<Vec<_>>().join("\t");
            [columns.join("\t")].into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
        }
        (Output::Document(document), _) => format!("{document:#}"),
        (Output::Done(what), true) => serde_json::json!({"done": what}).to_string(),
        (Output::Done(what), false) => what,
    })
}

fn text(cell: &Value) -> String {
    match cell {
        Value::Null => "-".into(),
        Value::String(text) => printable(text),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Object(session) => format!("{} ({})", text(&session["name"]), text(&session["player"])),
        other => other.to_string(),
    }
}
