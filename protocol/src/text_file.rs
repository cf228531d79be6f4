//! Text as editors save it, for every reader of files in Sapper's own programs.

use std::io::{self, Read};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and with any line ends. Bytes that are
/// neither become [`char::REPLACEMENT_CHARACTER`], so that a stray one in a comment does no harm.
pub fn decode(bytes: &[u8]) -> String {
    decode_noting_damage(bytes).0
}

fn decode_noting_damage(bytes: &[u8]) -> (String, bool) {
    let unmarked = match bytes {
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let (text, _, is_damaged) = unmarked.decode(bytes);
    // DOS ends a file with Ctrl-Z.
    (text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n"), is_damaged)
}

/// As [`decode`], for a source of at most `max_bytes`.
pub fn read(source: impl Read, max_bytes: usize) -> io::Result<String> {
    Ok(decode(&read_bytes(source, max_bytes)?))
}

/// As [`read`], for a format without comments, in which no byte may be lost.
pub fn read_undamaged(source: impl Read, max_bytes: usize) -> io::Result<String> {
    match decode_noting_damage(&read_bytes(source, max_bytes)?) {
        (text, false) => Ok(text),
        (_, true) => Err(io::Error::other("it is not text in UTF-8 or UTF-16")),
    }
}

fn read_bytes(source: impl Read, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)? > max_bytes {
        return Err(io::Error::other(format!("it is longer than {} MiB", max_bytes >> 20)));
    }
    Ok(bytes)
}

/// The number of the line, from 1, that the byte at `offset` is in.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Explains a TOML error at `offset`. The parser takes a word without quotes for a misspelled `false` or `nan`.
pub fn explain_toml<'a>(text: &str, offset: usize, message: &'a str) -> &'a str {
    let is_bare_word = text.split_at_checked(offset).is_some_and(|(before, value)| {
        let word = value.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        before.trim_end_matches([' ', '\t']).ends_with('=') && !matches!(word, "" | "true" | "false")
    });
    if is_bare_word {
        "write text in quotes, a number in digits, and a switch as true or false"
    } else {
        message
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_text_reads_alike() {
        for mark in ["", "\u{feff}"] {
            for end in ["\n", "\r\n", "\r"] {
                let text = format!("{mark}·name{end}扫雷{end}\x1a");
                let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [little, big, text.into_bytes()] {
                    assert_eq!(decode(&bytes), "·name\n扫雷\n", "{bytes:?}");
                }
            }
        }
    }

    #[test]
    fn an_endless_source_is_refused_at_its_limit() {
        assert_eq!(read(io::repeat(b'a'), 1 << 20).unwrap_err().to_string(), "it is longer than 1 MiB");
    }
}
