//! The `sapper-server` program.

mod admin;
mod args;
mod settings_file;

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use args::{Args, LogFormat, Subcommand};
use sapper_protocol::count;
use tracing_subscriber::EnvFilter;

use crate::store::{ConnectError, DatabaseUrlError, OpenError, Postgres, Sqlite, TransferError, transfer};
use crate::{ListenError, Server, Tls, TlsError, listen, stop_signal};

/// File descriptors reserved for the store, the listeners and connections that are being refused.
const SPARE_FILES: u64 = 128;

/// Why the program exits with a failure.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Settings(#[from] settings_file::SettingsFileError),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    DatabaseUrl(#[from] DatabaseUrlError),
    #[error(transparent)]
    Database(#[from] ConnectError),
    #[error(transparent)]
    Transfer(#[from] TransferError),
    #[error(transparent)]
    Admin(#[from] admin::CommandError),
    #[error("name the PostgreSQL database to copy into with --database")]
    NoDatabase,
    #[error("backup is for the embedded database; for PostgreSQL, use pg_dump")]
    NotEmbedded,
    #[error("{0}; choose another with --listen")]
    Listen(#[from] ListenError),
    #[error("{0}; choose another with --metrics")]
    Metrics(ListenError),
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error("there is no home folder to keep the data in; give --data")]
    NoHome(#[from] etcetera::HomeDirError),
    #[error(transparent)]
    System(#[from] io::Error),
}

/// Runs the server as the command line says, until it is asked to stop.
pub fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "sapper-server: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Error> {
    let args = Args::read()?;
    start_logging(args.log_format);
    let runtime = runtime()?;
    let outcome = match &args.subcommand {
        Some(subcommand) => runtime.block_on(run_subcommand(subcommand, &args)),
        None => runtime.block_on(serve(args)),
    };
    runtime.shutdown_background();
    outcome
}

/// Builds the Tokio runtime, which the benchmarks' bare relay uses too. It leaves one core to the
/// store and the solver, since surplus workers waste much CPU waking each other.
pub fn runtime() -> io::Result<tokio::runtime::Runtime> {
    let workers = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1).max(1);
    tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()
}

async fn run_subcommand(subcommand: &Subcommand, args: &Args) -> Result<(), Error> {
    let report = match (subcommand, args.database_url()?) {
        (Subcommand::Backup { file }, None) => {
            Sqlite::back_up(&args.data_folder()?, file)?;
            format!("wrote {}", file.display())
        }
        (Subcommand::Backup { .. }, Some(_)) => return Err(Error::NotEmbedded),
        (Subcommand::Transfer, Some(database)) => {
            let (rooms, rounds) = transfer(&args.data_folder()?, &database).await?;
            format!(
                "copied {} and {} into {database}",
                count(rooms as usize, "room"),
                count(rounds as usize, "round")
            )
        }
        (Subcommand::Admin(admin), None) => {
            admin::run_on_folder(admin, &args.data_folder()?, &args.config).await?
        }
        (Subcommand::Admin(admin), Some(database)) => {
            admin::run_on_database(admin, &database, &args.config).await?
        }
        (Subcommand::Transfer, None) => return Err(Error::NoDatabase),
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}

async fn serve(mut args: Args) -> Result<(), Error> {
    let stop = stop_signal(false)?;
    let database = args.database_url()?;
    // In a cluster, a player whose room is on another node needs a second socket.
    fit_file_limit(&mut args.config.limits.max_connections, if database.is_some() { 2 } else { 1 })?;
    let tls_files = args.tls_cert.as_ref().zip(args.tls_key.as_ref());
    let tls = tls_files.map(|(chain, key)| Tls::from_pem_files(chain, key)).transpose()?;
    let scheme = if tls.is_some() { "https" } else { "http" };
    let open_ports = || {
        Ok::<_, Error>((listen(args.listen)?, args.metrics.map(listen).transpose().map_err(Error::Metrics)?))
    };

    let (server, (listener, metrics)) = if let Some(database) = database {
        let ports = open_ports()?;
        let own = ports.0.local_addr()?;
        let advertise = async |seen_from| match &args.advertise {
            Some(url) => url.to_string(),
            None if own.ip().is_unspecified() => {
                let host = database.own_address(seen_from, &ports.0).await;
                format!("{scheme}://{}", SocketAddr::new(host, own.port()))
            }
            None => format!("{scheme}://{own}"),
        };
        (Server::start(Postgres::connect_with(&database, advertise).await?, args.config.clone()), ports)
    } else {
        let data = args.data_folder()?;
        let store = Sqlite::open(&data)?;
        let ports = open_ports()?;
        tracing::info!(data = %data.display(), "opened the database");
        let server = Server::start(store, args.config.clone());
        server.take_orders();
        (server, ports)
    };
    let mut greeting = format!("listening on {scheme}://{}\n", listener.local_addr()?);
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
    server.serve(listener, tls);
    if let Some(metrics) = metrics {
        greeting += &format!("metrics at http://{}/metrics\n", metrics.local_addr()?);
        server.serve_metrics(metrics);
    }
    // A closed standard output is no reason not to serve.
    let _ = io::stdout().write_all(greeting.as_bytes());

    stop.await;
    tracing::info!("stopping");
    server.stop().await;
    Ok(())
}

fn start_logging(format: LogFormat) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        // Reporting a failed log write would itself panic when the log is on a full disk.
        .log_internal_errors(false);
    match format {
        LogFormat::Text => logs.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
}

/// Raises the limit on open files, and lowers `max_connections` if that is not enough.
fn fit_file_limit(max_connections: &mut u32, files_each: u64) -> io::Result<()> {
    let wanted = u64::from(*max_connections) * files_each + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(wanted)?;
    if allowed < wanted {
        *max_connections = (allowed.saturating_sub(SPARE_FILES) / files_each).max(1) as u32;
        tracing::warn!(max_connections, open_files = allowed, "the limit on open files caps the connections");
    }
    Ok(())
}
