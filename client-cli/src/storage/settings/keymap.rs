//! Key bindings.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use serde::Deserialize;
use toml::Spanned;

/// Declares each command with its default keys. Commands that share a key never apply at the same time.
macro_rules! commands {
    ($($name:ident $keys:literal)+) => {
        /// Something that a key can be bound to.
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
    Redo "x"  Mirror "b"  Write "i"  Resize "z"  Load "o"  SaveDraft "o"  Lock "m"  Publish "!"  MakePuzzle "!"  Unseal "u"
    TestPlay "n"  Solve "="  StepBack "<"  StepOn "> space"  HardStep "b"  LastStep "e"
    LayOwn "b"  TryBoard "o"  Reveal "m"  Ranking "o"  LastReplay ";"  Restart "backspace f2"
    SitOut "z"  GoOn "*"  CopySpoilers "#"
}

/// A key, normalised so that the keyboard layout and Caps Lock do not matter.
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
    F2,
}

const NAMED: [(Key, KeyCode); 14] = [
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
    (Key::F2, KeyCode::F(2)),
];

/// The letters of the Russian layout, then the extra Ukrainian and Belarusian ones. `LATIN` has the
/// characters on the same keys, in the same order.
const CYRILLIC: &str = "йцукенгшщзхъфывапролджэячсмитьбюіїєў";
const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'o";

impl Key {
    pub(crate) fn of(event: &KeyEvent) -> Option<Self> {
        let named = NAMED.iter().find(|(_, code)| *code == event.code).map(|(key, _)| *key);
        let held = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        match event.code {
            // Ctrl and Alt together are let through, since Windows reports AltGr that way.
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

/// One command's binding in the settings file: a key or a list of keys.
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

/// The keys of every command: the defaults, with the player's rebindings applied.
#[derive(Clone, Debug)]
pub(crate) struct Keymap(BTreeMap<Command, Vec<Key>>);

impl Default for Keymap {
    fn default() -> Self {
        let keys = |names: &str| names.split(' ').filter_map(|name| name.parse().ok()).collect();
        Self(USUAL_KEYS.iter().map(|&(command, names)| (command, keys(names))).collect())
    }
}

impl Keymap {
    /// Applies the rebindings. A rebound key is removed from the commands that it would conflict with.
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
                // Commands after `Quit` are newer than some settings files, which must go on working.
                if taken.is_empty() && !rebindings.contains_key(other) && *other <= Command::Quit {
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

    /// The first of `commands` that is bound to the event's key.
    pub(crate) fn find(
        &self,
        event: &KeyEvent,
        commands: impl IntoIterator<Item = Command>,
    ) -> Option<Command> {
        let key = Key::of(event)?;
        commands.into_iter().find(|&command| self.keys(command).contains(&key))
    }

    /// The name of the command's first key, to show in a hint.
    pub(crate) fn name(&self, command: Command) -> String {
        self.keys(command).first().map_or_else(|| "(no key)".into(), Key::to_string)
    }
}
