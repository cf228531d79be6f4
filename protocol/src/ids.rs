//! Names for rooms and players, and the secret that proves who a player is.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};
use sha2::{Digest, Sha256};
use uuid::{Builder, Uuid, Version};

/// Why some text is not a code, a token or a player id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum IdError {
    /// Not a [`RoomCode`].
    #[error("a room code has 8 letters and digits, and never 0, 1, I, L, O or U")]
    RoomCode,
    /// Not a [`Token`].
    #[error("that is not a token that a server issued; leave it out to get a new one")]
    Token,
    /// Not a [`PlayerId`].
    #[error("a player id has 32 hexadecimal digits")]
    PlayerId,
}

/// The name of a room, and all that it takes to enter it.
///
/// ```
/// let code: sapper_protocol::RoomCode = "k7qm-2xhd".parse()?;
/// assert_eq!(code.to_string(), "K7QM2XHD");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct RoomCode([u8; 8]);

impl RoomCode {
    /// Leaves out what is mistaken when read: 0 and O, 1, I and L, and U beside V.
    const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";

    /// The part of `text` that can be a code, without whatever a chat message put after the link.
    #[doc(hidden)]
    pub fn leading(text: &str) -> &str {
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != ' ').next().unwrap_or_default()
    }

    /// Makes a code from a source of numbers below the bound that it is given.
    #[doc(hidden)]
    pub fn generate(mut below: impl FnMut(usize) -> usize) -> Self {
        Self(std::array::from_fn(|_| Self::ALPHABET[below(Self::ALPHABET.len())]))
    }
}

/// Reads a code without regard to case, spaces or dashes.
impl FromStr for RoomCode {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        let code = text.replace(|c: char| c.is_whitespace() || c == '-', "").to_ascii_uppercase();
        let code: [u8; 8] = code.as_bytes().try_into().map_err(|_| IdError::RoomCode)?;
        code.iter().all(|c| Self::ALPHABET.contains(c)).then_some(Self(code)).ok_or(IdError::RoomCode)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&c| f.write_char(c.into()))
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A player's secret. `Debug` hides it, so that it cannot slip into a log.
///
/// ```
/// use sapper_protocol::Token;
///
/// let token = Token::generate();
/// let saved: Token = token.to_string().parse()?;
/// assert_eq!(saved.player(), token.player());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Token(Uuid);

impl Token {
    /// A new token from the operating system's generator.
    pub fn generate() -> Self {
        Self(Uuid::new_v4())
    }

    /// The player whom this token proves. It is a hash, so a server has nothing secret to store.
    pub fn player(&self) -> PlayerId {
        let hash = Sha256::new().chain_update("sapper player ").chain_update(self.0).finalize();
        PlayerId(Builder::from_custom_bytes(std::array::from_fn(|i| hash[i])).into_uuid())
    }
}

impl FromStr for Token {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        let random = simple_uuid(text).filter(|uuid| uuid.get_version() == Some(Version::Random));
        random.map(Self).ok_or(IdError::Token)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.simple().fmt(f)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// The public name of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct PlayerId(Uuid);

impl PlayerId {
    /// An id that no token proves, for tests and for members that the server plays itself.
    #[doc(hidden)]
    pub const fn from_number(number: u64) -> Self {
        Self(Uuid::from_u64_pair(0, number))
    }
}

impl FromStr for PlayerId {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        simple_uuid(text).map(Self).ok_or(IdError::PlayerId)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.simple().fmt(f)
    }
}

fn simple_uuid(text: &str) -> Option<Uuid> {
    Uuid::try_parse(text).ok().filter(|_| text.len() == uuid::fmt::Simple::LENGTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_reads_however_it_is_typed() {
        for typed in ["K7QM2XHD", "k7qm-2xhd", " k7 qm 2x hd\n"] {
            assert_eq!(typed.parse::<RoomCode>().unwrap().to_string(), "K7QM2XHD");
        }
        for wrong in ["", "K7QM2XH", "K7QM2XHDD", "K7QM2XH0", "K7QM2Xж"] {
            assert_eq!(wrong.parse::<RoomCode>(), Err(IdError::RoomCode), "{wrong}");
        }
    }

    #[test]
    fn a_token_always_proves_the_same_player() {
        let token: Token = "0123456789ab4def8123456789abcdef".parse().unwrap();
        assert_eq!(token.player().to_string(), "6dc9076e665f830b8f964faf30fee9b8");
        assert_ne!(Token::generate().player(), token.player());
    }

    #[test]
    fn only_issued_tokens_are_read() {
        let token = Token::generate();
        assert_eq!(token.to_string().parse(), Ok(token.clone()));
        for forged in [String::new(), "ann".into(), "0".repeat(32), token.player().to_string()] {
            assert_eq!(forged.parse::<Token>(), Err(IdError::Token), "{forged}");
        }
    }

    #[test]
    fn debug_output_hides_a_token() {
        let token = Token::generate();
        assert!(!format!("{token:?}").contains(&token.to_string()));
    }
}
