//! Tokens. The lexer is a small `Copy` value, so looking ahead is copying it.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// A keyword or a number.
    Word(&'a str),
    /// A name after one of `% @ ! # $ ^`, with its escapes.
    Name(char, &'a str),
    /// A string, with its escapes.
    Text(&'a str),
    /// A name and a colon.
    Label(&'a str),
    Mark(char),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Token::Word(word) => write!(f, "`{word:.40}`"),
            Token::Name(sigil, name) => write!(f, "`{sigil}{name:.40}`"),
            Token::Text(_) => f.write_str("a string"),
            Token::Label(name) => write!(f, "`{name:.40}:`"),
            Token::Mark(mark) => write!(f, "`{}`", mark.escape_default()),
            Token::End => f.write_str("the end of the file"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lexer<'a> {
    rest: &'a str,
    /// The next token.
    pub token: Token<'a>,
    /// Its line.
    pub line: u32,
    /// Whether it is the first on its line.
    pub starts_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, line: u32) -> Lexer<'a> {
        let mut lexer = Lexer {
            rest: text,
            token: Token::End,
            line,
            starts_line: false,
        };
        lexer.advance();
        lexer
    }

    /// Takes the next token.
    pub fn advance(&mut self) -> Token<'a> {
        let taken = self.token;
        self.skip_blanks();
        self.token = self.scan();
        taken
    }

    /// The token after the next.
    pub fn second(mut self) -> Token<'a> {
        self.advance();
        self.token
    }

    /// Drops the rest of the line unread.
    pub fn drop_line(&mut self) {
        self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        self.advance();
    }

    fn skip_blanks(&mut self) {
        self.starts_line = false;
        loop {
            let length = match self.rest.as_bytes() {
                [b'\n', ..] => {
                    self.line += 1;
                    self.starts_line = true;
                    1
                }
                [b' ' | b'\t' | b'\r', ..] => 1,
                [b';', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [0x80..=0xff, ..] => match self.rest.chars().next() {
                    Some(blank) if blank.is_whitespace() || blank == '\u{feff}' => blank.len_utf8(),
                    _ => return,
                },
                _ => return,
            };
            self.rest = &self.rest[length..];
        }
    }

    fn word(&mut self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let mut length = 0;
        while let Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'-' | b'+' | b'$') =
            bytes.get(length)
        {
            length += 1;
        }
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        word
    }

    /// A string that closes on its line.
    fn quoted(&mut self) -> Option<&'a str> {
        let body = self.rest.strip_prefix('"')?;
        let (text, rest) = body.split_at(body.find(['"', '\n'])?);
        self.rest = rest.strip_prefix('"')?;
        Some(text)
    }

    fn labelled(&mut self, name: &'a str, otherwise: Token<'a>) -> Token<'a> {
        let Some(rest) = self.rest.strip_prefix(':') else {
            return otherwise;
        };
        self.rest = rest;
        Token::Label(name)
    }

    fn scan(&mut self) -> Token<'a> {
        let Some(first) = self.rest.chars().next() else {
            return Token::End;
        };
        if let '%' | '@' | '!' | '#' | '$' | '^' = first {
            self.rest = &self.rest[1..];
            return match self.quoted() {
                Some(name) => Token::Name(first, name),
                None => Token::Name(first, self.word()),
            };
        }
        if let Some(text) = self.quoted() {
            return self.labelled(text, Token::Text(text));
        }
        let word = self.word();
        if word.is_empty() {
            self.rest = &self.rest[first.len_utf8()..];
            return Token::Mark(first);
        }
        self.labelled(word, Token::Word(word))
    }
}

/// The bytes of a string in which `\\` and `\XX` are escapes.
pub(crate) fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut at) = (Vec::with_capacity(text.len()), 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let coded = || u8::from_str_radix(text.get(at + 1..at + 3)?, 16).ok();
        let (byte, length) = match byte {
            b'\\' if text[at + 1..].starts_with('\\') => (byte, 2),
            b'\\' => coded().map_or((byte, 1), |byte| (byte, 3)),
            _ => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
    bytes
}

/// A name or a string as text. A leading `\01` only tells LLVM not to mangle a name.
pub(crate) fn text_of(escaped: &str) -> String {
    String::from_utf8_lossy(&unescape(escaped.strip_prefix("\\01").unwrap_or(escaped))).into_owned()
}
