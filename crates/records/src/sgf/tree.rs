//! The syntax of SGF: a collection of trees, of which each one's main line is kept.

use std::iter::Peekable;
use std::str::Chars;

use crate::error::Result;
use crate::text::quote;
use crate::{Error, MAX_NESTING};

/// One value of one property. `AB[aa][bb]` is two of these.
#[derive(Debug)]
pub(super) struct Property {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) line: usize,
}

/// The properties along a tree's first variation, in order.
#[derive(Debug)]
pub(super) struct MainLine {
    pub(super) line: usize,
    pub(super) properties: Vec<Property>,
}

impl MainLine {
    /// The first property of this name that is not blank.
    pub(super) fn find(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name && !property.value.trim().is_empty())
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.find(name).map(|property| property.value.as_str())
    }
}

/// Reads the trees of a collection one after another, without recursion.
pub(super) struct Trees<'a> {
    chars: Peekable<Chars<'a>>,
    line: usize,
    /// The properties worth keeping. Comments and markup are most of a large file.
    wanted: &'a [&'a str],
}

impl Iterator for Trees<'_> {
    type Item = Result<MainLine>;

    fn next(&mut self) -> Option<Self::Item> {
        // Text between trees is allowed: files are pasted from mail and web pages.
        loop {
            if self.advance()? == '(' && self.peek_past_space().is_none_or(|next| next == ';') {
                return Some(self.tree());
            }
        }
    }
}

impl<'a> Trees<'a> {
    pub(super) fn new(text: &'a str, wanted: &'a [&'a str]) -> Self {
        Self { chars: text.chars().peekable(), line: 1, wanted }
    }

    fn tree(&mut self) -> Result<MainLine> {
        let mut main = MainLine { line: self.line, properties: Vec::new() };
        let mut depth = 1;
        // The first `)` closes the first variation of every tree that is open.
        let mut on_main_line = true;
        while depth > 0 {
            match self.peek_past_space() {
                None => return Err(Error::at(main.line, "this game's `(` is never closed")),
                Some(letter) if letter.is_ascii_alphabetic() => {
                    self.property(on_main_line.then_some(&mut main.properties))?;
                    continue;
                }
                Some('(') if depth == MAX_NESTING => {
                    return Err(Error::at(
                        self.line,
                        format!("variations nest past the limit of {MAX_NESTING}"),
                    ));
                }
                Some('(') => depth += 1,
                Some(')') => (depth, on_main_line) = (depth - 1, false),
                Some(';') => {}
                Some(other) => {
                    let found = quote(&other.to_string());
                    return Err(Error::at(self.line, format!("expected a property, found {found}")));
                }
            }
            self.advance();
        }
        Ok(main)
    }

    fn property(&mut self, kept: Option<&mut Vec<Property>>) -> Result<()> {
        let name = self.name();
        if self.peek_past_space() != Some('[') {
            return Err(Error::at(self.line, format!("the property {} has no value", quote(&name))));
        }
        let mut kept = kept.filter(|_| self.wanted.contains(&name.as_str()));
        while self.peek_past_space() == Some('[') {
            let line = self.line;
            let value = self.value().ok_or_else(|| Error::at(line, "this `[` is never closed"))?;
            if let Some(kept) = &mut kept {
                if kept.len() == MAX_PROPERTIES {
                    return Err(Error::at(line, "this game has more moves and stones than any board holds"));
                }
                kept.push(Property { name: name.clone(), value, line });
            }
        }
        Ok(())
    }

    fn name(&mut self) -> String {
        let name: String = std::iter::from_fn(|| self.chars.next_if(char::is_ascii_alphabetic)).collect();
        // Before FF[4], `PlayerBlack` was a way to write `PB`.
        let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
        if capitals.is_empty() { name.to_ascii_uppercase() } else { capitals }
    }

    fn value(&mut self) -> Option<String> {
        self.advance();
        let mut value = String::new();
        loop {
            match self.advance()? {
                ']' => return Some(value),
                '\\' => value.extend(Some(self.advance()?).filter(|&escaped| escaped != '\n')),
                '\n' | '\t' => value.push(' '),
                other => value.push(other),
            }
        }
    }

    fn peek_past_space(&mut self) -> Option<char> {
        while self.chars.peek()?.is_whitespace() {
            self.advance();
        }
        self.chars.peek().copied()
    }

    fn advance(&mut self) -> Option<char> {
        let next = self.chars.next()?;
        self.line += usize::from(next == '\n');
        Some(next)
    }
}

/// Well above the moves and stones of any game, and low enough to bound the memory that a file can claim.
const MAX_PROPERTIES: usize = 20_000;
