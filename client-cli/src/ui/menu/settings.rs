//! The page of settings.

use clap::ValueEnum;

use super::{Menu, MenuAction, Row};
use crate::client::Client;
use crate::error::Error;
use crate::storage::settings::Settings;

/// A setting that the menu can change.
#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Theme,
    Colours,
    Ascii,
    Timer,
    Bell,
}

pub(super) fn page(client: &Client) -> Menu {
    let Settings { theme, colours, ascii, timer, bell, .. } = client.settings;
    let switch = |is_on| String::from(if is_on { "on" } else { "off" });
    let rows = [
        ("Theme", name(&theme), Setting::Theme),
        ("Colours", name(&colours), Setting::Colours),
        ("ASCII only", switch(ascii), Setting::Ascii),
        ("Clock", switch(timer), Setting::Timer),
        ("Bell", switch(bell), Setting::Bell),
    ];
    let rows = rows
        .map(|(label, value, setting)| Row::new(format!("{label:<12}{value}"), MenuAction::Change(setting)));
    let path = sapper_protocol::printable(&client.home.settings_path().to_string_lossy());
    let notes = ["", "Your server and the keys are set in", &path].map(Row::text);
    let name = Row::new(
        format!("{:<12}{}", "Name", sapper_protocol::printable(&client.name())),
        MenuAction::AskForName,
    );
    Menu::new("Settings", rows.into_iter().chain([name]).chain(notes))
}

impl Setting {
    /// Cycles to the next value, and saves it in the settings file.
    pub(crate) fn change(self, client: &mut Client) -> Result<(), Error> {
        fn cycle<T: ValueEnum + PartialEq>(value: &mut T) -> toml_edit::Value {
            let mut later = T::value_variants().iter().cycle().skip_while(|other| *other != value);
            *value = later.nth(1).unwrap_or(value).clone();
            name(value).into()
        }
        let flip = |switch: &mut bool| {
            *switch = !*switch;
            (*switch).into()
        };
        let settings = &mut client.settings;
        let (key, value) = match self {
            Self::Theme => ("theme", cycle(&mut settings.theme)),
            Self::Colours => ("colours", cycle(&mut settings.colours)),
            Self::Ascii => ("ascii", flip(&mut settings.ascii)),
            Self::Timer => ("timer", flip(&mut settings.timer)),
            Self::Bell => ("bell", flip(&mut settings.bell)),
        };
        Ok(Settings::store(client.home.settings_path(), key, value)?)
    }
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}
