//! A one-line text input. `tui-input` does the editing, with the usual readline keys.

use crossterm::event::{Event, KeyCode};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use sapper_protocol::printable;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthStr;

use super::palette::Paint;
use super::theme::Theme;

/// The server's default limit for a chat message, which is also longer than any link.
const MAX_CHARS: usize = 500;

/// The text being typed, with its cursor.
#[derive(Clone, Debug, Default)]
pub(super) struct LineEditor(Input);

/// The state of the input after an event.
pub(super) enum Typed {
    Unfinished,
    Cancelled,
    Entered(String),
}

impl LineEditor {
    pub(super) fn handle(&mut self, event: &Event) -> Typed {
        let text = self.0.value().trim();
        match (event, event.as_key_event().map(|key| key.code)) {
            (_, Some(KeyCode::Esc)) => return Typed::Cancelled,

            (_, Some(KeyCode::Enter)) => return Typed::Entered(text.into()),
            (Event::Paste(text), _) => {
                for pasted in printable(text).chars().take(MAX_CHARS) {
                    self.edit(InputRequest::InsertChar(pasted));
                }
            }
            _ if let Some(request) = to_input_request(event) => self.edit(request),
            _ => {}
        }
        Typed::Unfinished
    }

    fn edit(&mut self, request: InputRequest) {
        if !matches!(request, InputRequest::InsertChar(_)) || self.0.value().chars().count() < MAX_CHARS {
            self.0.handle(request);
        }
    }

    /// The line to draw. If the text does not fit, it shows the part around the cursor.
    pub(super) fn line(&self, label: &str, theme: Theme, width: u16) -> Line<'static> {
        let label = Span::styled(format!(" {label} "), theme.text(Paint::Accent));
        let mut rest = self.0.value().chars();
        let mut before: String = rest.by_ref().take(self.0.cursor()).collect();
        while !before.is_empty() && label.width() + before.width() >= width.into() {
            before.remove(0);
        }
        let cursor =
            rest.next().map_or("_".into(), |under| Span::styled(under.to_string(), Style::new().reversed()));
        Line::from(vec![label, before.into(), cursor, rest.as_str().to_owned().into()])
    }
}
