//! Parses the database URL, and chooses its TLS mode.

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

/// Options for every connection. The timeouts release the lock of a node that is paused during a
/// quick match or a migration, and the snapshot of one that has stopped reading.
const OPTIONS: &str = concat!(
    r"-c search_path=sapper -c default_transaction_isolation=read\ committed",
    " -c idle_in_transaction_session_timeout=5s -c tcp_user_timeout=30s",
);

/// A `postgres://` URL. `Display` and `Debug` omit the password.
#[derive(Clone)]
pub struct DatabaseUrl {
    pub(super) config: Box<tokio_postgres::Config>,
    /// The certificate authority to trust instead of the system's.
    pub(super) root_certificate: Option<PathBuf>,
}

/// Why some text is not a [`DatabaseUrl`]. It never quotes the text, which may hold a password.
#[derive(Debug, thiserror::Error)]
#[error("write the database as postgres://USER:PASSWORD@HOST/NAME{}", .0.as_ref().map(|why| format!(" ({why})")).unwrap_or_default())]
pub struct DatabaseUrlError(Option<String>);

/// TLS is always verified. It is used unless the database is on this machine, or `sslmode` says otherwise.
impl FromStr for DatabaseUrl {
    type Err = DatabaseUrlError;

    fn from_str(text: &str) -> Result<Self, DatabaseUrlError> {
        if !text.starts_with("postgres://") && !text.starts_with("postgresql://") {
            return Err(DatabaseUrlError(None));
        }
        // With an unescaped `@`, the rest of the password would be parsed as the host, and shown.
        if text.matches('@').count() > 1 {
            return Err(DatabaseUrlError(Some("write an @ in the password as %40".into())));
        }
        // `tokio_postgres` supports neither `sslrootcert` nor the `verify-*` modes, so they are parsed here.
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let (ours, theirs): (Vec<_>, Vec<_>) = query
            .split('&')
            .partition(|pair| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert="));
        let value = |key| ours.iter().rev().find_map(|pair| pair.strip_prefix(key));
        let mut config: tokio_postgres::Config = format!("{address}?{}", theirs.join("&"))
            .parse()
            .map_err(|error| DatabaseUrlError(Some(super::cause(&error))))?;
        let root_certificate = value("sslrootcert=")
            .filter(|&path| path != "system")
            .map(|path| PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy()));
        let is_near = config.get_hosts().iter().all(is_this_machine)
            && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
            && value("sslrootcert=").is_none();
        let mode = match value("sslmode=") {
            Some("disable") => SslMode::Disable,
            None | Some("allow" | "prefer") if is_near => SslMode::Disable,
            None | Some("allow" | "prefer" | "require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some(_) => return Err(DatabaseUrlError(Some("sslmode is disable or verify-full".into()))),
        };
        let options = format!("{} {OPTIONS}", config.get_options().unwrap_or_default());
        config.ssl_mode(mode).options(options).application_name("sapper-server");
        config.connect_timeout(Duration::from_secs(2)).target_session_attrs(TargetSessionAttrs::ReadWrite);
        Ok(Self { config: config.into(), root_certificate })
    }
}

fn is_this_machine(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        match self.config.get_hosts() {
            [Host::Tcp(host), ..] => write!(f, "the database {name} at {host}"),
            _ => write!(f, "the database {name}"),
        }
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_reached_without_tls_unless_that_is_asked_for() {
        for (text, is_plain) in [
            ("postgres://ann@127.0.0.1/games", true),
            ("postgresql://ann@localhost/games?sslmode=prefer&connect_timeout=9", true),
            ("postgres://ann@localhost/games?sslrootcert=/a%20b.pem", false),
            ("postgres://ann@localhost/games?sslmode=verify-full", false),
            ("postgres://ann@db.example/games?sslmode=prefer", false),
            ("postgres://ann@localhost,db.example/games", false),
            ("postgres://ann@localhost/games?hostaddr=192.0.2.1", false),
            ("postgres://ann@/games?hostaddr=192.0.2.1", false),
            ("postgres://ann@db.example/games?sslmode=disable", true),
        ] {
            let url: DatabaseUrl = text.parse().unwrap();
            assert_eq!(url.config.get_ssl_mode() == SslMode::Disable, is_plain, "{text}");
            assert_eq!(url.root_certificate, text.contains(".pem").then(|| "/a b.pem".into()));
        }
    }

    #[test]
    fn a_password_is_never_shown() {
        for text in [
            "postgres://ann:hush@db/games",
            "postgres://ann:hush@db:x/games",
            "postgres://ann:a@hush@db/games",
            "mysql://ann:hush@db",
        ] {
            assert!(!format!("{:?}", text.parse::<DatabaseUrl>()).contains("hush"));
        }
    }
}
