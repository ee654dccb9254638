//! Debug information. Most of it is never asked for, so a node stays text until it is.

use std::collections::HashMap;

use crate::lexer::{Lexer, Token, text_of};

/// The text of each numbered node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata(pub HashMap<u32, Box<str>>);

/// A node such as `!DIFile(filename: "a.c")`, or with an empty kind a list such as `!{!1, null}`.
pub(crate) struct Node<'a> {
    pub kind: &'a str,
    /// Each value with the name of its field. A field of several flags has an entry for each.
    fields: Vec<(&'a str, Token<'a>)>,
}

fn reference(token: Token<'_>) -> Option<u32> {
    match token {
        Token::Name('!', number) => number.parse().ok(),
        _ => None,
    }
}

impl Metadata {
    pub fn node(&self, id: u32) -> Option<Node<'_>> {
        let mut lexer = Lexer::new(self.0.get(&id)?, 0);
        if lexer.token == Token::Word("distinct") {
            lexer.advance();
        }
        let Token::Name('!', kind) = lexer.advance() else {
            return None;
        };
        let (mut fields, mut name) = (Vec::new(), "");
        loop {
            match lexer.advance() {
                Token::End => return Some(Node { kind, fields }),
                Token::Label(label) => name = label,
                Token::Mark(_) => {}
                value => fields.push((name, value)),
            }
        }
    }

    /// The items of the list in field `name` of `node`. `None` is `null`.
    pub fn list(&self, node: &Node<'_>, name: &str) -> Vec<Option<u32>> {
        let list = node.reference(name).and_then(|id| self.node(id));
        list.map(|list| {
            list.fields
                .iter()
                .map(|(_, item)| reference(*item))
                .collect()
        })
        .unwrap_or_default()
    }
}

impl<'a> Node<'a> {
    fn field(&self, name: &str) -> Option<Token<'a>> {
        self.fields
            .iter()
            .find(|field| field.0 == name)
            .map(|field| field.1)
    }

    pub fn reference(&self, name: &str) -> Option<u32> {
        reference(self.field(name)?)
    }

    pub fn word(&self, name: &str) -> Option<&'a str> {
        match self.field(name)? {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.word(name)?.parse().ok()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        match self.field(name)? {
            Token::Text(text) => Some(text_of(text)),
            _ => None,
        }
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.fields.contains(&("flags", Token::Word(flag)))
    }
}
