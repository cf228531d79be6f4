//! Parses the database URL, and chooses its TLS mode.

use std::borrow::Cow;
use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

/// The parameters whose value may hold an `@`.
const FREE_TEXT: [&str; 7] =
    ["application_name", "dbname", "host", "options", "password", "sslrootcert", "user"];

/// A `postgres://` URL. `Display` and `Debug` omit the password.
#[derive(Clone)]
pub struct DatabaseUrl {
    pub(super) config: Box<tokio_postgres::Config>,
    /// The certificates to trust instead of the system's authorities.
    pub(super) root_certificate: Option<PathBuf>,
    /// Whether the server's certificate must name the host.
    pub(super) checks_host_name: bool,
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
        let (address, pairs) = split_query(text)?;
        // `tokio_postgres` parses the URL, but would refuse `sslrootcert` and the `verify-*` modes.
        let theirs = pairs.iter().filter(|pair| !matches!(&*key(pair), "sslmode" | "sslrootcert"));
        let theirs: Vec<_> = theirs.copied().collect();
        let value = |wanted| {
            let pair = pairs.iter().rfind(|pair| key(pair) == wanted)?;
            Some(decode(pair.split_once('=').unwrap_or_default().1))
        };
        let mut config: tokio_postgres::Config = format!("{address}?{}", theirs.join("&"))
            .parse()
            // After an unescaped `&`, the rest of a password would be named as an unknown parameter.
            .map_err(|error| DatabaseUrlError(value("password").is_none().then(|| super::cause(&error))))?;
        let (mode, roots) = (value("sslmode"), value("sslrootcert"));
        let root_certificate = roots.as_deref().filter(|&path| path != "system").map(PathBuf::from);
        // A public authority signs for anyone, so its signature proves nothing without the name.
        let checks_host_name = mode.as_deref() != Some("verify-ca") || root_certificate.is_none();
        let is_near = config.get_hosts().iter().all(is_this_machine)
            && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
            && roots.is_none();
        let mode = match mode.as_deref() {
            Some("disable") => SslMode::Disable,
            None | Some("allow" | "prefer") if is_near => SslMode::Disable,
            None | Some("allow" | "prefer" | "require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some(_) => {
                return Err(DatabaseUrlError(Some("sslmode is disable, verify-ca or verify-full".into())));
            }
        };
        config.ssl_mode(mode).application_name("sapper-server");
        config.connect_timeout(Duration::from_secs(2)).target_session_attrs(TargetSessionAttrs::ReadWrite);
        Ok(Self { config: config.into(), root_certificate, checks_host_name })
    }
}

/// Splits off the `key=value` pairs where `tokio_postgres` does: at the first `?` after the password.
fn split_query(text: &str) -> Result<(&str, Vec<&str>), DatabaseUrlError> {
    let (credentials, rest) = text.split_once('@').unwrap_or(("", text));
    let mut before = credentials.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'));
    // What follows a stray `@` would be parsed as the host, and shown.
    if rest.contains('@') || before.any(|pair| pair.contains('=') && FREE_TEXT.contains(&&*key(pair))) {
        return Err(DatabaseUrlError(Some("write an @ in the password or a parameter as %40".into())));
    }
    let query = rest.find('?').map_or("", |start| &rest[start..]);
    let pairs = query.strip_prefix('?').unwrap_or_default().split('&').filter(|pair| !pair.is_empty());
    Ok((text.strip_suffix(query).unwrap_or(text), pairs.collect()))
}

fn key(pair: &str) -> Cow<'_, str> {
    decode(pair.split_once('=').map_or(pair, |(key, _)| key))
}

fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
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
            ("postgres://ann:a?b@localhost/games?sslmode=require", false),
            ("postgres://ann:a?b&sslmode=disable&@db.example/games", false),
            ("postgres://ann@localhost/games?ssl%6dode=%72equire", false),
        ] {
            let url: DatabaseUrl = text.parse().unwrap();
            assert_eq!(url.config.get_ssl_mode() == SslMode::Disable, is_plain, "{text}");
            assert_eq!(url.root_certificate, text.contains(".pem").then(|| "/a b.pem".into()));
        }
    }

    #[test]
    fn only_verify_ca_with_a_file_leaves_the_name_unchecked() {
        for (query, is_checked) in [
            ("sslmode=verify-ca&sslrootcert=a.pem", false),
            ("sslmode=verify-ca&sslrootcert=system", true),
            ("sslmode=verify-ca", true),
            ("sslmode=require&sslrootcert=a.pem", true),
        ] {
            let url: DatabaseUrl = format!("postgres://ann@db/games?{query}").parse().unwrap();
            assert_eq!(url.checks_host_name, is_checked, "{query}");
        }
    }

    #[test]
    fn a_password_is_never_shown() {
        for text in [
            "postgres://ann:hush@db/games",
            "postgres://ann:hush@db:x/games",
            "postgres://ann:a@hush@db/games",
            "postgres://ann:a?hush=&@db:x/games",
            "postgres://db/games?password=a@hush",
            "postgres://db/games?password=a&hush=b",
            "mysql://ann:hush@db",
        ] {
            assert!(!format!("{:?}", text.parse::<DatabaseUrl>()).contains("hush"));
        }
    }
}
