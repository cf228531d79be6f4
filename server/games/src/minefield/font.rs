//! A font that is five cells high, for writing in mines.

pub(crate) const HEIGHT: usize = 5;
/// Two cells between letters leave a number beside each stroke that tells of that letter alone.
const GAP: usize = 2;

/// Each letter's rows, from the top.
const GLYPHS: &[(char, &str)] = &[
    ('A', ".*. *.* *** *.* *.*"),
    ('B', "**. *.* **. *.* **."),
    ('C', ".** *.. *.. *.. .**"),
    ('D', "**. *.* *.* *.* **."),
    ('E', "*** *.. **. *.. ***"),
    ('F', "*** *.. **. *.. *.."),
    ('G', ".*** *... *.** *..* .**."),
    ('H', "*.* *.* *** *.* *.*"),
    ('I', "*** .*. .*. .*. ***"),
    ('J', "..* ..* ..* *.* .*."),
    ('K', "*..* *.*. **.. *.*. *..*"),
    ('L', "*.. *.. *.. *.. ***"),
    ('M', "*...* **.** *.*.* *...* *...*"),
    ('N', "*..* **.* *.** *..* *..*"),
    ('O', ".**. *..* *..* *..* .**."),
    ('P', "**. *.* **. *.. *.."),
    ('Q', ".**. *..* *..* *.*. .*.*"),
    ('R', "**. *.* **. *.* *.*"),
    ('S', ".** *.. .*. ..* **."),
    ('T', "*** .*. .*. .*. .*."),
    ('U', "*.* *.* *.* *.* ***"),
    ('V', "*...* *...* .*.*. .*.*. ..*.."),
    ('W', "*...* *...* *.*.* **.** *...*"),
    ('X', "*.* *.* .*. *.* *.*"),
    ('Y', "*.* *.* .*. .*. .*."),
    ('Z', "*** ..* .*. *.. ***"),
    ('0', "*** *.* *.* *.* ***"),
    ('1', ".*. **. .*. .*. ***"),
    ('2', "**. ..* .*. *.. ***"),
    ('3', "**. ..* .*. ..* **."),
    ('4', "*.* *.* *** ..* ..*"),
    ('5', "*** *.. **. ..* **."),
    ('6', ".** *.. *** *.* ***"),
    ('7', "*** ..* .*. .*. .*."),
    ('8', "*** *.* *** *.* ***"),
    ('9', "*** *.* *** ..* **."),
    ('!', "* * * . *"),
    ('?', "**. ..* .*. ... .*."),
    ('.', ". . . . *"),
    (',', ".. .. .. .* *."),
    ('\'', "* * . . ."),
    ('-', "... ... *** ... ..."),
    ('+', "... .*. *** .*. ..."),
    (':', ". * . * ."),
    ('♥', ".*.*. ***** ***** .***. ..*.."),
];

/// The mines of a word as columns and rows, and its width. A character that the font lacks is the error.
pub(crate) fn word(text: &str) -> Result<(Vec<(usize, usize)>, usize), char> {
    let mut mines = Vec::new();
    let mut left = 0;
    // A phone's keyboard types a heart as an emoji, and an apostrophe as a quotation mark.
    for typed in text.replace("<3", "♥").replace('❤', "♥").replace('’', "'").replace('\u{fe0f}', "").chars()
    {
        let (_, glyph) = GLYPHS.iter().find(|glyph| glyph.0 == typed.to_ascii_uppercase()).ok_or(typed)?;
        for (y, row) in glyph.split(' ').enumerate() {
            mines.extend(row.match_indices('*').map(|(x, _)| (left + x, y)));
        }
        left += (glyph.len() + 1) / HEIGHT - 1 + GAP;
    }
    Ok((mines, left.saturating_sub(GAP)))
}
