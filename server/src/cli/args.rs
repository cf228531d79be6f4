//! The server's settings. A flag overrides an environment variable, then the settings file, then the default.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches};
use etcetera::BaseStrategy;

use super::admin::AdminArgs;
use super::settings_file::{self, SettingsFileError};
use crate::store::{DatabaseUrl, DatabaseUrlError};
use crate::{Config, DEFAULT_PORT, PublicUrl, PublicUrlError};

/// The server of Sapper, multiplayer Minesweeper
#[derive(Debug, clap::Parser)]
#[command(name = "sapper-server", version)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) subcommand: Option<Subcommand>,
    /// The address and port to take players on
    #[arg(long, value_name = "ADDR", default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    pub(super) listen: SocketAddr,
    /// The folder of the database [default: sapper-server in the platform's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// Keep everything in this PostgreSQL database instead, which several servers may share
    #[arg(long, value_name = "URL", global = true, hide_env_values = true, hide_default_value = true)]
    database: Option<String>,
    /// Where the other servers of that database reach this one [default: the listen address]
    #[arg(long, value_name = "ADDR", value_parser = node_address)]
    pub(super) advertise: Option<PublicUrl>,
    /// A TOML file whose keys are these flags
    #[arg(id = "config", long, value_name = "FILE", global = true)]
    settings_file: Option<PathBuf>,
    /// Serve https and wss with this PEM certificate chain
    #[arg(long, value_name = "FILE")]
    pub(super) tls_cert: Option<PathBuf>,
    /// The PEM private key of the certificate
    #[arg(long, value_name = "FILE")]
    pub(super) tls_key: Option<PathBuf>,
    /// Serve Prometheus metrics on this address
    #[arg(long, value_name = "ADDR")]
    pub(super) metrics: Option<SocketAddr>,
    /// The form of the log on standard error; RUST_LOG sets its detail
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    pub(super) log_format: LogFormat,
    #[command(flatten)]
    pub(super) config: Config,
}

#[derive(Debug, clap::Subcommand)]
pub(super) enum Subcommand {
    /// Copy the database to a new file, also while a server is using it
    Backup {
        /// The copy. To restore it, name it sapper.db in an empty data folder
        file: PathBuf,
    },
    /// Copy all that a stopped server keeps in --data into an empty --database
    Transfer,
    /// Moderate a running or a stopped server, or a cluster
    Admin(AdminArgs),
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

fn node_address(text: &str) -> Result<PublicUrl, PublicUrlError> {
    if text.contains("://") { text.parse() } else { format!("http://{text}").parse() }
}

impl Args {
    /// Parses the settings. Like clap, it exits on a bad command line or `--help`.
    pub(super) fn read() -> Result<Self, SettingsFileError> {
        let mut command = Self::command().mut_args(|arg| {
            let variable = format!("SAPPER_{}", arg.get_id().as_str().to_uppercase());
            // Compose files often pass on a variable that is set to nothing.
            if std::env::var_os(&variable).is_some_and(|value| value.is_empty()) {
                arg
            } else {
                arg.env(variable)
            }
        });
        let parse = |command: &clap::Command| {
            Self::from_arg_matches(&command.clone().get_matches()).unwrap_or_else(|error| error.exit())
        };
        if let Some(path) = parse(&command).settings_file {
            for (id, values) in settings_file::read(&path, &Self::command())? {
                command = command.mut_arg(id, |arg| arg.default_values(values));
            }
        }
        let args = parse(&command);
        // Clap's `requires` would not count a value from the file.
        if args.tls_cert.is_some() != args.tls_key.is_some() {
            command
                .error(
                    clap::error::ErrorKind::MissingRequiredArgument,
                    "--tls-cert and --tls-key go together",
                )
                .exit();
        }
        Ok(args)
    }

    /// Parsed here rather than by clap, whose error message would quote the password.
    pub(super) fn database_url(&self) -> Result<Option<DatabaseUrl>, DatabaseUrlError> {
        self.database.as_deref().map(str::parse).transpose()
    }

    pub(super) fn data_folder(&self) -> Result<PathBuf, etcetera::HomeDirError> {
        match &self.data {
            Some(folder) => Ok(folder.clone()),
            None => Ok(etcetera::base_strategy::choose_native_strategy()?.data_dir().join("sapper-server")),
        }
    }
}
