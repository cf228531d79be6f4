//! Reads a TOML file whose keys are flags. Each value is checked by its flag's own parser.

use std::collections::BTreeMap;
use std::fs::File;
use std::num::{IntErrorKind, ParseIntError};
use std::path::{Path, PathBuf};

use sapper_protocol::text_file;
use toml::{Spanned, Value};

const MAX_BYTES: usize = 1 << 20;

/// Why the settings file cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum SettingsFileError {
    #[error("cannot read {path}: {cause}")]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{path}, line {line}: {cause}")]
    Mistake { path: PathBuf, line: usize, cause: String },
}

/// Returns the file's values, each with the id of its flag.
pub(super) fn read(
    path: &Path,
    flags: &clap::Command,
) -> Result<Vec<(String, Vec<String>)>, SettingsFileError> {
    let text = File::open(path).and_then(|file| text_file::read(file, MAX_BYTES));
    let text = text.map_err(|cause| SettingsFileError::Unreadable { path: path.into(), cause })?;
    let mistake = |offset: usize, cause: String| {
        let line = text_file::line_at(&text, offset);
        SettingsFileError::Mistake { path: path.into(), line, cause: sapper_protocol::printable(&cause) }
    };
    let data: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        mistake(offset, text_file::explain_toml(&text, offset, error.message()).to_owned())
    })?;
    let checked = |(key, value): (Spanned<String>, Value)| {
        setting(flags, key.get_ref(), value).map_err(|cause| mistake(key.span().start, cause))
    };
    data.into_iter().map(checked).collect()
}

fn setting(flags: &clap::Command, key: &str, value: Value) -> Result<(String, Vec<String>), String> {
    let id = key.replace('-', "_");
    let known = flags.get_arguments().find(|flag| flag.get_id() == &id && id != "config");
    let flag = known.ok_or_else(|| format!("{key} is not a setting; --help lists them"))?;
    let values = match value {
        Value::Array(values) if matches!(flag.get_action(), clap::ArgAction::Append) => values,
        value => vec![value],
    };
    let checked = |value| {
        let text = match value {
            Value::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(format!("{key} cannot be read; save the file as UTF-8"));
            }
            Value::String(text) => text,
            Value::Integer(number) => number.to_string(),
            Value::Boolean(switch) => switch.to_string(),
            other => return Err(format!("{key} cannot be of type {}", other.type_str())),
        };
        let alone = clap::Arg::new("value").ignore_case(true).value_parser(flag.get_value_parser().clone());
        match clap::Command::new("").arg(alone).try_get_matches_from(["", "--", &text]) {
            Ok(_) => Ok(text),
            Err(error) => {
                let allowed: Vec<_> =
                    flag.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
                let why = match std::error::Error::source(&error) {
                    _ if !allowed.is_empty() => format!("write one of {}", allowed.join(", ")),
                    Some(cause)
                        if cause
                            .downcast_ref::<ParseIntError>()
                            .is_some_and(|it| *it.kind() == IntErrorKind::InvalidDigit) =>
                    {
                        "write a whole number, in digits only".into()
                    }
                    cause => cause.map_or("see --help".into(), ToString::to_string),
                };
                Err(format!("{key} cannot be {text:?}: {why}"))
            }
        }
    };
    values.into_iter().map(checked).collect::<Result<_, _>>().map(|values| (id, values))
}
