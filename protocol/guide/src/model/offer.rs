//! What a player can do: offers, which become buttons or keys, and tools, which act on a cell.

use sapper_protocol::minesweeper::Settings;
use sapper_protocol::{Action, ClientMessage, GameSettings, Millis, ReportKind};
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::Field;

/// Tells a client which key to give an offer, and what to do for one that has no request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum OfferKind {
    Claim,
    Sit,
    Rotate,
    Fill,
    Undo,
    Clear,
    Repair,
    Seal,
    Ready,
    Invite,
    Again,
    CopyResult,
    Replay,
    Save,
    Hint,
    Odds,
    Pause,
    Resign,
    AddBot,
    ChangeGame,
    SetPublic,
    Remove,
    Leave,
    Redo,
    Mirror,
    Write,
    Resize,
    Load,
    TestPlay,
    Explain,
    StepBack,
    StepOn,
    HardStep,
    LastStep,
    Publish,
    Unseal,
    MakePuzzle,
    LayOwn,
    TryBoard,
    Reveal,
    Ranking,
    Begin,
    Open,
    Change,
    LayNext,
    LastReplay,
    Drop,
    Restart,
    SitOut,
    GoOn,
    Lock,
    Report,
    CopySpoilers,
    Refresh,
}

/// One thing that the player can do now.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Offer {
    /// What it is.
    pub kind: OfferKind,
    /// Its name, in lower case.
    pub label: String,
    /// What to send. Without it, the client does the work or lets the player choose.
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub request: Option<ClientMessage>,
    /// What to send next, once that has succeeded.
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub then: Option<ClientMessage>,
    /// What to ask the player for. The answers complete the request.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    /// The requests to choose between, where there are several. With `confirm`, the other ways to say yes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// What to ask before anything is sent.
    pub confirm: Option<Confirmation>,
    /// It is the natural next step.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_primary: bool,
    /// It has been taken, and stays only so that the buttons do not move.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_disabled: bool,
    /// The reading of the server's clock from which it can be taken.
    pub from_ms: Option<Millis>,
}

/// One of an offer's variants.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Choice {
    /// Its name.
    pub label: &'static str,
    /// What to send.
    #[cfg_attr(test, schemars(with = "serde_json::Value"))]
    pub request: ClientMessage,
}

/// A question that names what an offer costs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Confirmation {
    /// The question.
    pub text: String,
    /// What a yes does, in a word or two.
    pub yes: &'static str,
    /// It destroys something that a player has made, so even a typed command is confirmed.
    #[serde(skip)]
    pub destroys: bool,
}

impl Offer {
    /// One that the client carries out itself.
    pub(crate) fn local(kind: OfferKind, label: impl Into<String>) -> Self {
        Self {
            kind,
            label: label.into(),
            request: None,
            then: None,
            fields: Vec::new(),
            choices: Vec::new(),
            confirm: None,
            is_primary: false,
            is_disabled: false,
            from_ms: None,
        }
    }

    pub(crate) fn request(kind: OfferKind, label: impl Into<String>, request: ClientMessage) -> Self {
        Self { request: Some(request), ..Self::local(kind, label) }
    }

    pub(crate) fn report(kind: ReportKind, target: impl ToString, what: &str) -> Self {
        Self::request(OfferKind::Report, "report", ClientMessage::Report { kind, target: target.to_string() })
            .confirmed(
                format!("Report {what} as abusive? The operator of this server will see that."),
                "report it",
            )
    }

    pub(crate) fn act(kind: OfferKind, label: &str, action: Action) -> Self {
        Self::request(kind, label, ClientMessage::Act { action })
    }

    pub(crate) fn create(kind: OfferKind, label: &str, settings: Settings) -> Self {
        Self::request(
            kind,
            label,
            ClientMessage::Create { game: GameSettings::Minesweeper(settings), public: false },
        )
    }

    /// Also says `ready`, so that it takes one key.
    pub(crate) fn and_ready(self) -> Self {
        Self { then: Some(ClientMessage::Act { action: Action::Ready }), ..self }
    }

    pub(crate) fn and_again(self) -> Self {
        Self { then: Some(ClientMessage::Act { action: Action::Again }), ..self }
    }

    pub(crate) fn primary_if(self, is_primary: bool) -> Self {
        Self { is_primary, ..self }
    }

    pub(crate) fn confirmed(self, text: impl Into<String>, yes: &'static str) -> Self {
        Self { confirm: Some(Confirmation { text: text.into(), yes, destroys: false }), ..self }
    }

    /// Adds `loss` to the question, where there is one.
    pub(crate) fn losing(mut self, loss: Option<String>) -> Self {
        if let Some((confirm, loss)) = self.confirm.as_mut().zip(loss) {
            confirm.text = format!("{} {loss}", confirm.text);
            confirm.destroys = true;
        }
        self
    }
}

/// The things that pointing at a cell can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "they are named after their actions")]
pub enum ToolKind {
    Lay,
    Start,
    Lock,
    Open,
    Flag,
    Mark,
    Bomb,
    Ship,
    Fire,
    Place,
    Steer,
}

/// One thing that pointing at a cell can do now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Tool {
    /// What it does.
    pub kind: ToolKind,
    /// Its name, in lower case.
    pub label: &'static str,
}

impl From<ToolKind> for Tool {
    fn from(kind: ToolKind) -> Self {
        let label = match kind {
            ToolKind::Lay => "mine",
            ToolKind::Start => "start",
            ToolKind::Lock => "lock",
            ToolKind::Open => "open",
            ToolKind::Flag => "flag",
            ToolKind::Mark => "mark",
            ToolKind::Bomb => "bomb",
            ToolKind::Ship => "place/lift",
            ToolKind::Fire => "fire",
            ToolKind::Place => "play",
            ToolKind::Steer => "steer",
        };
        Self { kind, label }
    }
}
