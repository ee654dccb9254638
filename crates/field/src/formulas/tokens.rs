//! The words of a formula file, and mistakes that point at them.

use std::fmt;

/// How much of a long line a mistake shows on each side of its caret.
const CONTEXT: usize = 60;

/// A mistake in a formula file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Mistake {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The line, counted from 1.
    pub line: usize,
    /// The character in it, counted from 1.
    pub column: usize,
    /// The line, or a part of it, with the caret below.
    excerpt: [String; 2],
}

impl Mistake {
    /// A mistake at this byte of the text.
    pub(super) fn at(text: &str, offset: usize, message: impl Into<String>) -> Mistake {
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let column = text[start..offset].chars().count();
        let skipped = column.saturating_sub(CONTEXT);
        let printable = |c: char| match c {
            _ if c.is_whitespace() => ' ',
            _ if c.is_control() => '?',
            _ => c,
        };
        let line = text[start..].lines().next().unwrap_or_default();
        let shown = line.chars().skip(skipped).take(2 * CONTEXT).map(printable);
        Mistake {
            message: message.into(),
            help: None,
            line: text[..start].matches('\n').count() + 1,
            column: column + 1,
            excerpt: [shown.collect(), " ".repeat(column - skipped) + "^"],
        }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Mistake {
        let help = Some(help.into());
        Mistake { help, ..self }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, [line, caret]) = (self.line.to_string(), &self.excerpt);
        let margin = " ".repeat(number.len());
        write!(f, "line {number}: {}", self.message)?;
        write!(
            f,
            "\n  {number} | {}\n  {margin} | {caret}",
            line.trim_end()
        )?;
        self.help
            .iter()
            .try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

/// A name, a number or a sign. The end of a statement is a token with no text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text {
            "" => f.write_str("the end of the line"),
            text => write!(f, "`{text:.100}`"),
        }
    }
}

/// The tokens of each statement. One ends with its line, unless a parenthesis is open.
pub fn statements(text: &str) -> Result<Vec<Vec<Token<'_>>>, Mistake> {
    let (mut statements, mut tokens) = (Vec::new(), Vec::<Token>::new());
    let (mut open, mut offset) = (Vec::new(), 0);
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while offset <= text.len() {
        let rest = &text[offset..];
        let first = rest.chars().next().unwrap_or('\n');
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '-' if rest.starts_with("->") => 2,
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match first {
            '\n' if open.is_empty() => {
                if let Some(last) = tokens.last() {
                    let offset = last.offset + last.text.len();
                    tokens.push(Token { text: "", offset });
                    statements.push(std::mem::take(&mut tokens));
                }
            }
            _ if first == '#' || first.is_whitespace() => {}
            '=' if !open.is_empty() => break,
            _ if is_word(first) || "+-*^(),=:".contains(first) => {
                match first {
                    '(' => open.push(offset),
                    ')' => drop(open.pop()),
                    _ => {}
                }
                let text = &rest[..length];
                tokens.push(Token { text, offset });
            }
            _ => {
                let message = format!("unexpected character {first:?}");
                return Err(Mistake::at(text, offset, message)
                    .help("expressions have + - * ^ and parentheses, and # starts a comment"));
            }
        }
        offset += length;
    }
    match open.pop() {
        Some(offset) => Err(Mistake::at(
            text,
            offset,
            "this parenthesis is never closed",
        )),
        None => Ok(statements),
    }
}
