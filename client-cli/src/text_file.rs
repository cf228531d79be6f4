//! Text as editors save it.

use std::io::{self, Read};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and with any line ends.
pub(crate) fn read(source: impl Read, max_bytes: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)? > max_bytes {
        return Err(io::Error::other(format!("it is longer than {} MiB", max_bytes >> 20)));
    }
    let unmarked = match bytes[..] {
        [0, 1..=127, ..] => UTF_16BE,
        [1..=127, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    match unmarked.decode(&bytes) {
        (_, _, true) => Err(io::Error::other("it is not text in UTF-8 or UTF-16")),
        // DOS ends a file with Ctrl-Z.
        (text, ..) => Ok(text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n")),
    }
}
