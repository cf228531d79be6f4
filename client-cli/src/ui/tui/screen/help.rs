//! The list of keys.

use ratatui::text::{Line, Span};

use crate::game::text::column;
use crate::game::view::RoomView;
use crate::storage::settings::{Command, Key};
use crate::ui::tui::app::App;
use crate::ui::tui::palette::Paint;

const KEYS_WIDTH: usize = 16;
const LABEL_WIDTH: usize = 20;

/// The help's lines, in two columns if one would be too tall.
pub(super) fn lines(app: &App, view: &RoomView, width: u16, height: usize) -> Vec<Line<'static>> {
    let is_walking = app.walker.is_some();
    let moves = [
        (Command::Up, "up", "walk"),
        (Command::Down, "down", "walk back"),
        (Command::Left, "left", "turn left"),
        (Command::Right, "right", "turn right"),
        (Command::RowStart, "left edge", "quarter turn left"),
        (Command::RowEnd, "right edge", "quarter turn right"),
        (Command::Top, "top edge", "reach less far"),
        (Command::Bottom, "bottom edge", "reach past a wall"),
        (Command::GoTo, "go to a cell", "go near a cell"),
    ];
    let moves = moves.map(|(command, flat, walking)| (command, if is_walking { walking } else { flat }));
    let keys = |command| {
        app.appearance.keymap.keys(command).iter().map(Key::to_string).collect::<Vec<_>>().join(" ")
    };
    let mouse: &[_] = match (view.is_laying(), view.is_sweeping()) {
        (true, _) if view.is_drawing() => {
            &[("click, drag", "paint"), ("right click", "start"), ("paste", "load a board")]
        }
        (true, _) => &[("click", "mine"), ("right click", "start")],
        (_, true) => &[("click", "open/chord"), ("right click", "flag")],
        _ => &[],
    };
    let commands = app.commands(view);
    let offered = commands.iter().map(|(command, label)| (*command, label.as_str()));
    let rows = offered.chain(moves).map(|(command, label)| (keys(command), label));
    let rows: Vec<_> = rows
        .chain(mouse.iter().chain(&[("Ctrl-Z", "suspend")]).map(|&(button, label)| (button.into(), label)))
        .collect();

    let entry = |(keys, label): &(String, &str)| {
        [
            Span::styled(column(keys, KEYS_WIDTH), app.appearance.theme.text(Paint::Accent)),
            column(label, LABEL_WIDTH).into(),
        ]
    };
    let is_split = rows.len() > height && usize::from(width) >= 2 * (KEYS_WIDTH + LABEL_WIDTH);
    let length = if is_split { rows.len().div_ceil(2) } else { rows.len() };
    (0..length).map(|line| rows.iter().skip(line).step_by(length).flat_map(entry).collect()).collect()
}
