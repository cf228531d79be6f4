//! The values that an offer asks for before its request is sent.

use sapper_protocol::ClientMessage;
use serde::Serialize;
use serde_json::{Value, json};

use super::Offer;

/// One value to ask for. It goes into the offer's request, or into the action of that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Field {
    /// Its key.
    pub name: &'static str,
    /// What to call it.
    pub label: &'static str,
    /// What it takes.
    #[serde(flatten)]
    pub input: FieldInput,
}

/// The kinds of value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
pub enum FieldInput {
    /// Up to `max` characters.
    Text { max: usize },
    /// A whole number from 1 to `max`, which is `value` so far.
    Number { max: usize, value: usize },
    /// Yes or no, and no so far.
    Switch,
}

impl Field {
    /// The label with what a typed answer may be, such as `Columns (13)`.
    pub fn prompt(&self) -> String {
        match self.input {
            FieldInput::Text { .. } => format!("{}:", self.label),
            FieldInput::Number { value, .. } => format!("{} ({value}):", self.label),
            FieldInput::Switch => format!("{} (y/N):", self.label),
        }
    }

    /// Reads a typed answer. An empty one leaves the value as it is. The error is a clause.
    pub fn read(&self, typed: &str) -> Result<Value, String> {
        match (self.input, typed.trim()) {
            (FieldInput::Text { max }, text) if text.chars().count() <= max => Ok(text.into()),
            (FieldInput::Text { max }, _) => Err(format!("that may have {max} characters at most")),
            (FieldInput::Number { value, .. }, "") => Ok(value.into()),
            (FieldInput::Number { max, .. }, digits) => {
                let number = digits.parse().ok().filter(|number| (1..=max).contains(number));
                number.map(Value::from).ok_or_else(|| format!("type a number from 1 to {max}"))
            }
            (FieldInput::Switch, answer) => match answer.to_lowercase().as_str() {
                "y" | "yes" => Ok(true.into()),
                "n" | "no" | "" => Ok(false.into()),
                _ => Err("type y or n".into()),
            },
        }
    }
}

impl Offer {
    /// Its request, with the `values` that [`Field::read`] gave for its fields.
    pub fn filled(&self, values: Vec<Value>) -> Option<ClientMessage> {
        let mut request = json!(self.request);
        let target = if request["action"].is_object() { &mut request["action"] } else { &mut request };
        target.as_object_mut()?.extend(self.fields.iter().map(|field| field.name.into()).zip(values));
        serde_json::from_value(request).ok()
    }

    pub(crate) fn asking<const N: usize>(
        self,
        fields: [(&'static str, &'static str, FieldInput); N],
    ) -> Self {
        Self { fields: fields.map(|(name, label, input)| Field { name, label, input }).into(), ..self }
    }
}
