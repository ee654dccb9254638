//! The parser: recursive descent, after one pass that finds the lines that may be used before they
//! appear (named types, attribute groups and metadata).

mod body;
mod instruction;
mod location;
mod module;
mod types;
mod value;

use std::collections::HashMap;
use std::sync::Arc;

use crate::lexer::{Lexer, Token};
use crate::metadata::Metadata;
use crate::{Error, Location, Module, Type};

/// The longest text that is parsed.
pub const MAX_BYTES: usize = 256 << 20;
/// How deep types and constants may nest.
pub const MAX_NESTING: usize = 64;

type Result<T> = std::result::Result<T, Error>;

/// Parses `text`. Locations without debug information are lines of `file`.
pub fn parse(text: &str, file: &str) -> Result<Module> {
    let mut parser = Parser {
        lexer: Lexer::new(text, 1),
        file: file.into(),
        depth: 0,
        deepest: 0,
        widest_alignment: 16,
        types: HashMap::new(),
        groups: HashMap::new(),
        metadata: Metadata::default(),
        files: HashMap::new(),
        mentioned: Vec::new(),
        scope: body::Scope::default(),
    };
    if text.len() > MAX_BYTES {
        return parser.fail(format!("the file is larger than {} MiB", MAX_BYTES >> 20));
    }
    if text.starts_with("BC") {
        return parser.fail("this is LLVM bitcode; turn it into text with `llvm-dis`");
    }
    parser.index(text);
    parser.module()
}

enum NamedType<'a> {
    Unread(Lexer<'a>),
    Reading,
    /// With the depth of its nesting.
    Read(Type, usize),
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    file: Arc<str>,
    depth: usize,
    deepest: usize,
    /// The alignment of `i128`.
    widest_alignment: u64,
    types: HashMap<&'a str, NamedType<'a>>,
    groups: HashMap<&'a str, Lexer<'a>>,
    metadata: Metadata,
    /// The file of each scope of the debug information.
    files: HashMap<u32, Option<Arc<str>>>,
    /// Each use of an `@name`, and its line.
    mentioned: Vec<(&'a str, u32)>,
    scope: body::Scope<'a>,
}

impl<'a> Parser<'a> {
    fn index(&mut self, text: &'a str) {
        let mut start = 0;
        for (line, number) in text.split_inclusive('\n').zip(1..) {
            let rest = &text[start..];
            start += line.len();
            let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            if let Some(node) = line.strip_prefix('!') {
                if let Some((id, body)) = node.split_once('=')
                    && let Ok(id) = id.trim().parse()
                {
                    self.metadata.0.insert(id, body.into());
                }
            } else if line.starts_with("attributes")
                || (line.starts_with('%') && line.contains("type"))
            {
                let mut lexer = Lexer::new(rest, number);
                match [lexer.advance(), lexer.advance(), lexer.advance()] {
                    [
                        Token::Name('%', name),
                        Token::Mark('='),
                        Token::Word("type"),
                    ] => {
                        self.types.insert(name, NamedType::Unread(lexer));
                    }
                    [
                        Token::Word("attributes"),
                        Token::Name('#', name),
                        Token::Mark('='),
                    ] => {
                        self.groups.insert(name, lexer);
                    }
                    _ => {}
                }
            }
        }
    }

    fn at_line(&self, line: u32) -> Location {
        Location {
            file: self.file.clone(),
            line,
        }
    }

    fn fail_at<T>(&self, line: u32, message: impl Into<String>) -> Result<T> {
        Err(Error::Syntax {
            location: self.at_line(line),
            message: message.into(),
        })
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        self.fail_at(self.lexer.line, message)
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        self.fail(format!("expected {what}, found {}", self.lexer.token))
    }

    fn eat(&mut self, token: Token<'_>) -> bool {
        let found = self.lexer.token == token;
        if found {
            self.lexer.advance();
        }
        found
    }

    fn eat_mark(&mut self, mark: char) -> bool {
        self.eat(Token::Mark(mark))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.eat(Token::Word(word))
    }

    fn expect(&mut self, token: Token<'_>) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            self.expected(&token.to_string())
        }
    }

    fn mark(&mut self, mark: char) -> Result<()> {
        self.expect(Token::Mark(mark))
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        if let Token::Word(word) = self.lexer.token
            && let Ok(number) = word.parse()
        {
            self.lexer.advance();
            return Ok(number);
        }
        self.expected("a number in range")
    }

    fn alignment(&mut self) -> Result<u64> {
        match self.number::<u64>()? {
            align if align.is_power_of_two() && align <= 1 << 32 => Ok(align),
            align => self.fail(format!("{align} is not an alignment")),
        }
    }

    fn string(&mut self) -> Result<&'a str> {
        let Token::Text(text) = self.lexer.token else {
            return self.expected("a string");
        };
        self.lexer.advance();
        Ok(text)
    }

    /// Items between commas, up to and including `close`.
    fn list<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat_mark(close) {
            if !items.is_empty() && !self.eat_mark(',') {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn reach_depth(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_NESTING {
            return self.fail(format!(
                "types or constants nest more than {MAX_NESTING} deep"
            ));
        }
        Ok(())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.reach_depth(self.depth)?;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Skips one token, or all from an opening bracket to the one that closes it.
    fn skip(&mut self) -> Result<()> {
        let (line, mut open) = (self.lexer.line, 0usize);
        loop {
            match self.lexer.advance() {
                Token::Mark('(' | '[' | '{') => open += 1,
                Token::Mark(')' | ']' | '}') => open = open.saturating_sub(1),
                Token::End => {
                    return self.fail_at(line, "the file ends in the middle of what starts here");
                }
                _ => {}
            }
            if open == 0 {
                return Ok(());
            }
        }
    }

    fn skip_parentheses(&mut self) -> Result<()> {
        if self.lexer.token == Token::Mark('(') {
            self.skip()
        } else {
            Ok(())
        }
    }

    fn at_line_end(&self) -> bool {
        self.lexer.starts_line || matches!(self.lexer.token, Token::End | Token::Mark('}'))
    }

    /// Takes `!name !node`, and returns the node if the name is `dbg`.
    fn attachment(&mut self) -> Result<Option<u32>> {
        let is_debug = self.lexer.advance() == Token::Name('!', "dbg");
        let Token::Name('!', node) = self.lexer.token else {
            return self.expected("metadata");
        };
        self.lexer.advance();
        if node.is_empty() {
            self.skip()?
        } else {
            self.skip_parentheses()?
        }
        Ok(node.parse().ok().filter(|_| is_debug))
    }
}
