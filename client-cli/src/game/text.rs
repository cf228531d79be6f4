//! Text for both frontends: the guide's sentences, and those that only this client can add.

use sapper_guide::{Note, SealCheck, Tone};
use sapper_protocol::{ChatLine, Phase, Role, printable};
use unicode_width::UnicodeWidthStr;

use crate::address::Reach;
use crate::game::sheet::share_line;
use crate::game::view::{RoomView, Sharing};
use crate::net::tunnel::TunnelStatus;

const PLACES_NOTED: usize = 10;

pub(crate) fn headline(view: &RoomView) -> (String, Tone) {
    view.guide().headline.at(view.now_ms())
}

/// The guide's notes, with the check of the seal and the answer to its look-up.
pub(crate) fn notes(view: &RoomView) -> Vec<String> {
    // Hide countdowns while offline, since the action that they announce needs a connection.
    let applies = |note: &&Note| {
        view.outage().is_none() || !matches!(note, Note::Line(line) if line.countdown.is_some())
    };
    let mut notes: Vec<String> =
        view.guide().notes.iter().filter(applies).map(|note| note.at(view.now_ms())).collect();
    if let Some(sheet) = &view.sheet {
        let title = (view.game().phase == Phase::Waiting).then(|| format!("{}.", sheet.title));
        notes.splice(
            0..0,
            title
                .into_iter()
                .chain(sheet.lines.iter().map(|line| line.text.clone()))
                .chain(result_line(view)),
        );
    }
    if let Some(news) = tunnel_news(view).filter(|_| {
        view.game().phase != Phase::Playing
            || !matches!(
                &view.sharing,
                Some(Sharing { tunnel: TunnelStatus::Up { has_moved: false, .. }, .. })
            )
    }) {
        notes.insert(0, news);
    }
    match view.seal_check() {
        Some(SealCheck::Broken) => notes.insert(0, SealCheck::Broken.line().text),
        Some(check) => notes.push(check.line().text),
        None => {}
    }
    if let Some(ranking) = view.sheet.as_ref().and_then(|sheet| sheet.sections.first()) {
        notes.push(
            ranking
                .rows
                .iter()
                .take(PLACES_NOTED)
                .map(|row| row.cells.join(" "))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    notes
}

pub(crate) fn chat_line(line: &ChatLine) -> String {
    format!(
        "<{}{}> {}",
        printable(&line.name),
        if line.aside { ", to watchers" } else { "" },
        printable(&line.text)
    )
}

/// The result to share, with a link so that friends can try the same board.
pub(crate) fn result_line(view: &RoomView) -> Option<String> {
    share_line(view.sheet.as_ref()?, view.server.as_ref())
}

/// Sanitises untrusted text, and truncates or pads it to exactly `width` columns.
pub(crate) fn column(text: &str, width: usize) -> String {
    let mut text = printable(text);
    if text.width() > width {
        while text.width() + 2 > width && text.pop().is_some() {}
        text += &".."[..width.min(2)];
    }
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// The invite link, and from where it can be reached.
pub(crate) fn invitation(view: &RoomView) -> Option<(String, &'static str)> {
    view.guide().invitation?;
    if view.sharing.as_ref().is_some_and(|sharing| {
        matches!(sharing.tunnel, TunnelStatus::Starting { .. } | TunnelStatus::Restarting)
    }) {
        return None;
    }
    let reach = match view.server.as_ref()?.reach() {
        Reach::ThisMachine => "on this machine only",
        Reach::LocalNetwork => "on your local network only",
        Reach::Anywhere => "anywhere",
    };
    Some((view.invite_link()?, reach))
}

/// What to do about a link that does not reach everyone.
pub(crate) fn reach_advice(view: &RoomView) -> Option<&'static str> {
    Some(match (view.server.as_ref()?.reach(), &view.sharing) {
        (Reach::Anywhere, _) | (_, Some(Sharing { tunnel: TunnelStatus::Up { .. }, .. })) => return None,
        (_, Some(_)) => "For a friend elsewhere, share it through a tunnel.",
        (_, None) => {
            "Others need another address of this server: give that as --server, or start the server with --public-url."
        }
    })
}

/// How the tunnel is doing, and who carries its traffic.
pub(crate) fn tunnel_news(view: &RoomView) -> Option<String> {
    Some(match &view.sharing.as_ref()?.tunnel {
        TunnelStatus::Off => return None,
        TunnelStatus::Starting { carrier } => {
            format!("Opening a tunnel. The game's traffic will pass through {carrier}.")
        }
        TunnelStatus::Up { has_moved: true, .. } => {
            "The tunnel is back under a new link. The old one is dead, so send this one.".into()
        }
        TunnelStatus::Up { carrier, .. } => {
            format!("The link leads through {carrier}, while Sapper runs here.")
        }
        TunnelStatus::Restarting => "The tunnel has dropped. Opening it again; the link may change.".into(),
        TunnelStatus::Failed(why) => format!("No tunnel: {}. The local link still works.", printable(why)),
    })
}

/// Such as `duel 8x8, 10 mines`.
pub(crate) fn title(view: &RoomView) -> String {
    view.guide().title.clone()
}

/// Enough to recognise the game in a list.
pub(crate) fn summary(view: &RoomView) -> String {
    let others = view.guide().roster.iter().filter(|entry| entry.player != view.me && entry.seat.is_some());
    let opponent: String = others.map(|entry| format!(", with {}", entry.name)).collect();
    let part = if view.game().role == Role::Layer && !view.is_drawing() { ", as the layer" } else { "" };
    title(view) + &opponent + part
}

/// Turns a refusal's clause into a sentence.
pub(crate) fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}

/// A leading cell name is not capitalised.
pub(crate) fn capitalised(clause: &str) -> String {
    let first_word = clause.split(' ').next().unwrap_or_default();
    let capitals = usize::from(!first_word.contains(|c: char| c.is_ascii_digit()));
    clause.chars().take(capitals).flat_map(char::to_uppercase).chain(clause.chars().skip(capitals)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_as_wide_whatever_the_script() {
        for name in
            ["ann", "扫雷高手扫雷高手", "e\u{301}e\u{301}", "👩\u{200d}🚀👩\u{200d}🚀x", "a\x1b[2Jb", ""]
        {
            for width in 0..9 {
                assert_eq!(column(name, width).width(), width, "{name}");
            }
        }
        assert_eq!([column("扫雷高手", 7), column("ann", 5)], ["扫雷.. ", "ann  "]);
    }
}
