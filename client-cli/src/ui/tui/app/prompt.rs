//! Lines that are typed during a game.

use std::path::Path;

use sapper_guide::Offer;
use sapper_protocol::ClientMessage;
use serde_json::Value;

use super::{App, Effect};
use crate::game::cell_name::read_cell;
use crate::game::text;
use crate::game::view::RoomView;
use crate::storage::board_file;
use crate::ui::tui::line_editor::LineEditor;

/// What the line being typed is for.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::ui::tui) enum Prompt {
    Chat,
    GoTo,
    Load,
    /// The next of an offer's fields, after those values.
    Field(Box<Offer>, Vec<Value>),
}

impl Prompt {
    pub(in crate::ui::tui) fn label(&self) -> String {
        match self {
            Self::Chat => "Say:".into(),
            Self::GoTo => "Go to cell:".into(),
            Self::Load => "Board file (or Esc, and paste a board):".into(),
            Self::Field(offer, values) => {
                offer.fields.get(values.len()).map(|field| field.prompt()).unwrap_or_default()
            }
        }
    }
}

impl App {
    pub(super) fn ask(&mut self, prompt: Prompt) {
        self.prompt = Some((prompt, LineEditor::default()));
    }

    pub(super) fn enter(&mut self, prompt: Prompt, text: String, view: &RoomView) -> Option<Effect> {
        match (prompt, read_cell(&text)) {
            (Prompt::Field(offer, values), _) => return self.fill(offer, values, &text),
            _ if text.is_empty() => {}
            (Prompt::Chat, _) => return Some(Effect::Send(ClientMessage::Chat { text })),
            (Prompt::Load, _) => match board_file::read_typed(Path::new(text.trim_matches(['"', '\'']))) {
                Ok(reading) => return Some(self.import(reading)),
                Err(error) => self.show_error(&sapper_protocol::printable(&error.to_string())),
            },
            (_, Ok(pos)) if view.field().get(pos).is_some() => self.go_to(pos, view),
            (_, Ok(pos)) => self.show_error(&format!("{pos} is off the board")),
            (_, Err(why)) => self.show_error(why),
        }
        None
    }

    pub(super) fn import(&mut self, (board, warning): board_file::Reading) -> Effect {
        self.import_warning = warning.as_deref().map(text::sentence);
        self.notice.clone_from(&self.import_warning);
        board_file::import(&board).into()
    }

    fn fill(&mut self, offer: Box<Offer>, mut values: Vec<Value>, typed: &str) -> Option<Effect> {
        self.notice = None;
        match offer.fields.get(values.len())?.read(typed) {
            Ok(value) => values.push(value),
            Err(why) => self.show_error(&why),
        }
        if values.len() == offer.fields.len() {
            return offer.filled(values).map(Effect::Send);
        }
        self.ask(Prompt::Field(offer, values));
        None
    }
}
