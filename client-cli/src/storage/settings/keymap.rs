//! Which key gives which command.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde::Deserialize;
use toml::Spanned;

/// Declares each command once, with its usual keys. Commands that share one never apply together.
macro_rules! commands {
    ($($name:ident $keys:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Command { $($name),+ }

        const USUAL_KEYS: &[(Command, &str)] = &[$((Command::$name, $keys)),+];
    };
}

commands! {
    Left "left h a"  Down "down j s"  Up "up k w"  Right "right l d"
    RowStart "home 0"  RowEnd "end 9"  Top "pageup ["  Bottom "pagedown ]"  NextCell "n"  GoTo "g"
    Open "space enter"  Flag "f"  Mark "m"  Chord "c"  Bomb "b"  Hint "i"  Odds "o"  Pause "z"  Resign "x"
    Start "t"  Fill "f"  Repair "r"  Undo "u"  Clear "c"  Seal "e"  Rotate "r"
    Ready "r"  Again "n"  Replay "r"  Save "e"  Claim "c"  Sit "t"  Bot "+"  ChangeGame "m"
    View "v"  Invite "y"  People "p"  Chat "/ ."  Details "tab"  Help "? ,"  Quit "q"
}

/// A key, whatever the layout and Caps Lock make of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Char(char),
    Space,
    Enter,
    Tab,
    Backspace,
    Delete,
    Left,
    Down,
    Up,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
}

const NAMED: [(Key, KeyCode); 13] = [
    (Key::Space, KeyCode::Char(' ')),
    (Key::Enter, KeyCode::Enter),
    (Key::Tab, KeyCode::Tab),
    (Key::Backspace, KeyCode::Backspace),
    (Key::Delete, KeyCode::Delete),
    (Key::Left, KeyCode::Left),
    (Key::Down, KeyCode::Down),
    (Key::Up, KeyCode::Up),
    (Key::Right, KeyCode::Right),
    (Key::Home, KeyCode::Home),
    (Key::End, KeyCode::End),
    (Key::PageUp, KeyCode::PageUp),
    (Key::PageDown, KeyCode::PageDown),
];

/// The letters of the Russian layout, then those in which the Ukrainian and the Belarusian
/// differ, over the Latin letters on the same keys.
const CYRILLIC: &str = "йцукенгшщзхъфывапролджэячсмитьбюіїєў";
const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'o";

impl Key {
    pub(crate) fn of(event: &KeyEvent) -> Option<Self> {
        let named = NAMED.iter().find(|(_, code)| *code == event.code).map(|(key, _)| *key);
        let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        match event.code {
            // Windows reports AltGr as both.
            _ if held == KeyModifiers::CONTROL || held == KeyModifiers::ALT => None,
            KeyCode::Char(typed) if named.is_none() => Some(Self::of_character(typed)),
            _ => named,
        }
    }

    fn of_character(typed: char) -> Self {
        let lower = typed.to_lowercase().next().unwrap_or(typed);
        Self::Char(
            CYRILLIC.chars().zip(LATIN.chars()).find(|pair| pair.0 == lower).map_or(lower, |pair| pair.1),
        )
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = NAMED.iter().map(|(key, _)| *key).find(|key| key.to_string().eq_ignore_ascii_case(text));
        match (named, text.parse::<char>()) {
            (Some(key), _) => Ok(key),
            (_, Ok(' ')) => Ok(Self::Space),
            (_, Ok(typed)) if !typed.is_control() => Ok(Self::of_character(typed)),
            _ => Err(format!(
                "{text:?} is not a key; write one character, or a name such as space, tab or left"
            )),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(typed) => typed.fmt(f),
            named => fmt::Debug::fmt(named, f),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Keys(Vec<Key>);

impl TryFrom<toml::Value> for Keys {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let key = |value: &toml::Value| value.as_str().ok_or("a key is written in quotes")?.parse();
        value
            .as_array()
            .map_or(std::slice::from_ref(&value), Vec::as_slice)
            .iter()
            .map(key)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// As the settings file spells it.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// The `[keys]` table of the settings file.
pub(super) type Rebindings = BTreeMap<Command, Spanned<Keys>>;

#[derive(Clone, Debug)]
pub(crate) struct Keymap(BTreeMap<Command, Vec<Key>>);

impl Default for Keymap {
    fn default() -> Self {
        let keys = |names: &str| names.split(' ').filter_map(|name| name.parse().ok()).collect();
        Self(USUAL_KEYS.iter().map(|&(command, names)| (command, keys(names))).collect())
    }
}

impl Keymap {
    /// A key that is given to one command is taken from those that it would get in the way of.
    pub(super) fn new(rebindings: &Rebindings) -> Result<Self, (Range<usize>, String)> {
        let usual = Self::default();
        let mut keymap = Self::default();
        for (&command, chosen) in rebindings {
            let Keys(keys) = chosen.get_ref();
            let may_share = |other: &Command| usual.keys(*other) == usual.keys(command);
            for (other, taken) in keymap.0.iter_mut().filter(|(other, _)| !may_share(other)) {
                let rebound = rebindings.get(other).map_or(&[][..], |it| &it.get_ref().0);
                if let Some(key) = keys.iter().find(|key| rebound.contains(key)) {
                    return Err((chosen.span(), format!("{key} is the key of both {command} and {other}")));
                }
                taken.retain(|key| !keys.contains(key));
                if taken.is_empty() && !rebindings.contains_key(other) {
                    return Err((
                        chosen.span(),
                        format!("this leaves {other} without a key; give it another, or []"),
                    ));
                }
            }
            keymap.0.insert(command, keys.clone());
        }
        Ok(keymap)
    }

    pub(crate) fn keys(&self, command: Command) -> &[Key] {
        self.0.get(&command).map_or(&[], Vec::as_slice)
    }

    /// The first of `commands` that the event gives.
    pub(crate) fn find(
        &self,
        event: &KeyEvent,
        commands: impl IntoIterator<Item = Command>,
    ) -> Option<Command> {
        let key = Key::of(event)?;
        commands.into_iter().find(|&command| self.keys(command).contains(&key))
    }

    /// Its first key, for a hint.
    pub(crate) fn name(&self, command: Command) -> String {
        self.keys(command).first().map_or_else(|| "(no key)".into(), Key::to_string)
    }
}
