//! The line on which a part of a JSON document starts. It is looked for only once there is an error.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};

enum Step<'a> {
    Index(usize),
    Key(&'a str),
}

/// The line of `part`, which lies inside `document`, which was parsed from `text`.
pub fn line_of(text: &str, document: &Value, part: &Value) -> Option<usize> {
    let mut rest = text;
    for step in steps_back(document, part)?.iter().rev() {
        rest = after_mark(rest)?;
        match *step {
            Step::Index(index) => {
                for _ in 0..index {
                    rest = pass::<IgnoredAny>(rest)?.1;
                }
            }
            Step::Key(wanted) => loop {
                let key: String;
                (key, rest) = pass(rest)?;
                if key == wanted {
                    break;
                }
                rest = pass::<IgnoredAny>(rest)?.1;
            },
        }
    }
    let before = &text[..text.len() - rest.trim_start().len()];
    Some(1 + before.matches('\n').count())
}

/// The way from a value to one inside it, the last step first.
fn steps_back<'a>(from: &'a Value, to: &Value) -> Option<Vec<Step<'a>>> {
    let through = |step, child| {
        let mut steps = steps_back(child, to)?;
        steps.push(step);
        Some(steps)
    };
    match from {
        _ if std::ptr::eq(from, to) => Some(Vec::new()),
        Value::Array(items) => (0..)
            .zip(items)
            .find_map(|(i, item)| through(Step::Index(i), item)),
        Value::Object(fields) => fields
            .iter()
            .find_map(|(key, item)| through(Step::Key(key), item)),
        _ => None,
    }
}

/// What follows a bracket, a colon or a comma.
fn after_mark(text: &str) -> Option<&str> {
    text.trim_start().get(1..)
}

/// Reads one value and the mark after it.
fn pass<T: DeserializeOwned>(text: &str) -> Option<(T, &str)> {
    let mut values = Deserializer::from_str(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, after_mark(&text[values.byte_offset()..])?))
}
