//! Making secrets, and comparing them without giving them away.

use std::io;

use ring::rand::SystemRandom;
use serde::{Deserialize, Serialize};

/// The SHA-256 of a secret. Comparing digests, or looking one up, takes no longer for a near miss.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(text: &str) -> Self {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(ring::digest::digest(&ring::digest::SHA256, text.as_bytes()).as_ref());
        Self(bytes)
    }
}

/// 128 bits from the system's random source, in hexadecimal.
#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Secret(String);

const DIGITS: usize = 32;

impl Secret {
    pub fn draw() -> io::Result<Self> {
        let bytes = ring::rand::generate(&SystemRandom::new());
        let bytes = bytes.map_err(|_| io::Error::other("the system gives no random numbers"))?.expose();
        Ok(Self(format!("{:0DIGITS$x}", u128::from_le_bytes(bytes))))
    }

    /// Takes as long for a near miss as for any other.
    pub fn is(&self, text: &str) -> bool {
        Digest::of(&self.0) == Digest::of(text)
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

/// A damaged file must not leave a secret that is short or empty.
impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_whole = text.len() == DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_whole { Ok(Self(text)) } else { Err("a secret is 32 hexadecimal digits") }
    }
}
