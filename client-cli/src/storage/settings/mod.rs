//! The player's settings file.

mod keymap;

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
pub(crate) use keymap::{Command, Key, Keymap};
use sapper_protocol::text_file;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::address::ServerUrl;
use crate::storage::home::{HomeError, write_private};

const MAX_BYTES: usize = 1 << 20;

/// Why the settings file could not be read or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingsError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path}, line {line}: {cause}")]
    Mistake { path: PathBuf, line: usize, cause: String },
    #[error(transparent)]
    Unwritable(#[from] HomeError),
}

/// The contents of the settings file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) name: Option<String>,
    pub(crate) server: Option<ServerUrl>,
    #[serde(alias = "share-with")]
    pub(crate) share_with: Option<String>,
    #[serde(deserialize_with = "choice")]
    pub(crate) theme: ThemeName,
    #[serde(alias = "colors", deserialize_with = "choice")]
    pub(crate) colours: Colours,
    #[serde(deserialize_with = "switch")]
    pub(crate) ascii: bool,
    #[serde(deserialize_with = "switch")]
    pub(crate) timer: bool,
    #[serde(deserialize_with = "switch")]
    pub(crate) bell: bool,
    keys: keymap::Rebindings,
    #[serde(skip)]
    pub(crate) keymap: Keymap,
}

/// The colour themes that a player can choose from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum ThemeName {
    #[default]
    Dark,
    Light,
    #[value(alias = "color-blind")]
    ColourBlind,
}

/// How many colours the terminal is taken to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Colours {
    #[default]
    Auto,
    None,
    Basic,
    Indexed,
    Full,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: None,
            server: None,
            share_with: None,
            theme: ThemeName::default(),
            colours: Colours::default(),
            ascii: false,
            timer: true,
            bell: true,
            keys: keymap::Rebindings::default(),
            keymap: Keymap::default(),
        }
    }
}

impl Settings {
    /// Returns the defaults if the file does not exist.
    pub(crate) fn read(path: &Path) -> Result<Self, SettingsError> {
        Self::parse(&read_text(path)?, path)
    }

    /// Changes one value in the file, and leaves the rest of it as the player wrote it.
    pub(crate) fn store(path: &Path, key: &str, value: toml_edit::Value) -> Result<(), SettingsError> {
        let text = read_text(path)?;
        let mut document: toml_edit::DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            toml_mistake(path, &text, error.span(), error.message())
        })?;
        let key = if key == "colours" && document.contains_key("colors") { "colors" } else { key };
        let comments = document.get(key).and_then(|old| old.as_value()).map(|old| old.decor().clone());
        let mut value = value;
        *value.decor_mut() = comments.unwrap_or_default();
        document[key] = value.into();
        Ok(write_private(path, document.to_string().as_bytes())?)
    }

    fn parse(text: &str, path: &Path) -> Result<Self, SettingsError> {
        let settings: Self =
            toml::from_str(text).map_err(|error| toml_mistake(path, text, error.span(), error.message()))?;
        let keymap =
            Keymap::new(&settings.keys).map_err(|(span, cause)| mistake(path, text, Some(span), &cause))?;
        Ok(Self { keymap, ..settings })
    }
}

/// Reads one of a few words, in any letter case.
fn choice<'de, D: Deserializer<'de>, T: ValueEnum>(deserializer: D) -> Result<T, D::Error> {
    let value = toml::Value::deserialize(deserializer)?;
    value.as_str().and_then(|word| T::from_str(word, true).ok()).ok_or_else(|| {
        let allowed = T::value_variants().iter().filter_map(T::to_possible_value);
        let allowed: Vec<_> = allowed.map(|it| format!("{:?}", it.get_name())).collect();
        D::Error::custom(format!("write one of {}", allowed.join(", ")))
    })
}

fn switch<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    toml::Value::deserialize(deserializer)?
        .as_bool()
        .ok_or_else(|| D::Error::custom("write true or false, without quotes"))
}

fn read_text(path: &Path) -> Result<String, SettingsError> {
    match std::fs::File::open(path).and_then(|file| text_file::read(file, MAX_BYTES)) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(String::new())
        }
        Err(cause) => Err(SettingsError::Unreadable { path: path.into(), cause }),
        // Reject undecodable text even in a comment, since `store` would write the damage back.
        Ok(text) if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) => {
            Err(mistake(path, &text, Some(at..at), "this cannot be read; save the file as UTF-8"))
        }
        Ok(text) => Ok(text),
    }
}

fn mistake(path: &Path, text: &str, span: Option<std::ops::Range<usize>>, cause: &str) -> SettingsError {
    let line = text_file::line_at(text, span.map_or(0, |span| span.start));
    SettingsError::Mistake { path: path.into(), line, cause: cause.into() }
}

fn toml_mistake(
    path: &Path,
    text: &str,
    span: Option<std::ops::Range<usize>>,
    message: &str,
) -> SettingsError {
    let cause = span.as_ref().map_or(message, |span| text_file::explain_toml(text, span.start, message));
    mistake(path, text, span, cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Settings, String> {
        Settings::parse(text, Path::new("s.toml")).map_err(|error| error.to_string())
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (line, cause) in [
            ("them = 'dark'", "unknown field `them`"),
            ("theme = 'pink'", r#"one of "dark", "light", "colour-blind""#),
            ("bell = 'yes'", "true or false"),
            ("theme = dark", "write text in quotes"),
            ("colours = full", "write text in quotes"),
            ("bell = no", "true or false"),
            ("server = 'ftp://x'", "http"),
            ("keys.jump = 'x'", "unknown variant `jump`"),
            ("keys.flag = 'ctrl+x'", "is not a key"),
            ("keys = { flag = 'a', go_to = ['A'] }", "a is the key of both go_to and flag"),
            ("keys.quit = 'x'", "leaves resign without a key"),
        ] {
            let message = parse(&format!("# mine\ntimer = false\n{line}\n")).unwrap_err();
            assert!(message.starts_with("s.toml, line 3: ") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_key_under_a_banner_is_not_taken_for_a_value() {
        assert!(parse("# === Looks ===\nthem = 'dark'").unwrap_err().contains("unknown field `them`"));
    }

    #[test]
    fn a_key_that_is_rebound_loses_its_usual_meaning() {
        let keymap = parse("[keys]\nflag = ['A', 'tab']\nfill = 'a'\ndetails = []").unwrap().keymap;
        assert_eq!(keymap.keys(Command::Flag), [Key::Char('a'), Key::Tab]);
        assert_eq!(keymap.keys(Command::Left), [Key::Left, Key::Char('h')]);
        assert_eq!(keymap.keys(Command::Details), []);
    }

    #[test]
    fn storing_a_value_keeps_the_comments() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        Settings::store(&path, "bell", false.into()).unwrap();
        assert!(!Settings::read(&path).unwrap().bell);
        std::fs::write(&path, "\u{feff}# mine\r\ntheme = 'dark' # at night\r\n[keys]\r\nflag = 'a'\r\n")
            .unwrap();
        Settings::store(&path, "theme", "light".into()).unwrap();
        Settings::store(&path, "timer", false.into()).unwrap();
        let stored = std::fs::read_to_string(&path).unwrap();
        assert_eq!(stored, "# mine\ntheme = \"light\" # at night\ntimer = false\n[keys]\nflag = 'a'\n");
    }

    #[test]
    fn a_choice_reads_in_any_letter_case() {
        assert_eq!(parse("theme = 'LIGHT'").unwrap().theme, ThemeName::Light);
    }
}
