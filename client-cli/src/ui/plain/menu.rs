//! The menu, as numbered lines.

use std::io;

use super::{StdinLines, say};
use crate::ui::menu::{Menu, Pick};

pub(crate) async fn choose(menu: &Menu, lines: &mut StdinLines) -> io::Result<Pick> {
    menu.error_text.iter().chain([&menu.heading]).try_for_each(say)?;
    let mut numbered = Vec::new();
    for (index, row) in menu.rows.iter().enumerate() {
        numbered.extend(row.choice.as_ref().map(|_| index));
        let number = if row.choice.is_some() { format!("{}. ", numbered.len()) } else { String::new() };
        say(format_args!("{number}{}", row.label.trim_end()))?;
    }
    let others = if menu.has_parent { "back, or quit" } else { "paste a link, or quit" };
    say(format_args!("Type a number, {others}."))?;
    while let Some(line) = lines.next().await {
        let row = line.parse::<usize>().ok().and_then(|number| numbered.get(number.checked_sub(1)?));
        match (line.to_lowercase().as_str(), row) {
            (_, Some(&row)) => return Ok(Pick::Row(row)),
            ("quit" | "exit" | "q", _) => break,
            ("back", _) if menu.has_parent => return Ok(Pick::Back),
            _ if line.contains('/') => return Ok(Pick::Pasted(line)),
            _ => say(format_args!("Type a number from 1 to {}, {others}.", numbered.len()))?,
        }
    }
    Ok(Pick::Quit)
}

pub(crate) async fn ask(question: &str, lines: &mut StdinLines) -> io::Result<Option<String>> {
    say(question)?;
    Ok(lines.next().await.filter(|line| !line.is_empty()))
}
