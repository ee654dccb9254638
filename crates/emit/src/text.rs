//! Templates, comments and names.

use itertools::Itertools;

/// Replaces each `{{key}}` of a template. What it inserts is not searched again.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (key, rest) = piece.split_once("}}").expect("a template closes each hole");
        let value = values.iter().find(|(name, _)| *name == key);
        text += value
            .unwrap_or_else(|| panic!("no value for the hole {key}"))
            .1;
        text += rest;
    }
    text
}

/// Drops the sections of a template that need a function that the library lacks.
///
/// A line `//? f g` starts a section that needs `f` and `g`, and a bare `//?` one that needs nothing.
pub fn sections(template: &str, has: impl Fn(&str) -> bool) -> String {
    let mut keep = true;
    let mut lines = template
        .lines()
        .filter(|line| match line.trim().strip_prefix("//?") {
            Some(needs) => {
                keep = needs.split_whitespace().all(&has);
                false
            }
            None => keep,
        });
    lines.join("\n") + if template.ends_with('\n') { "\n" } else { "" }
}

/// Each line behind a prefix, and ended by a newline.
pub fn prefixed(prefix: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let line = |line: &str| format!("{}\n", format!("{prefix}{line}").trim_end());
    lines.into_iter().map(|l| line(l.as_ref())).collect()
}

/// A comment with `prefix` on each line. No text can end it early or carry it on: control
/// characters, backslashes (Java's escapes, C's line splices), trigraphs and C's comment marks
/// are defused.
pub fn comment(prefix: &str, text: &str) -> String {
    let defuse = |line: &str| {
        let plain = |c: char| c == ' ' || c.is_ascii_graphic() && c != '\\';
        let line: String = line
            .chars()
            .map(|c| if plain(c) { c } else { '_' })
            .collect();
        line.replace("*/", "* /")
            .replace("/*", "/ *")
            .replace("??/", "?? /")
    };
    prefixed(prefix, text.lines().map(defuse))
}

/// A comment between `/*` and `*/`.
pub fn block_comment(text: &str) -> String {
    let lines = comment(" * ", text);
    format!("/*{} */\n", lines.get(2..).unwrap_or_default().trim_end())
}

/// A parameter's name, kept where it cannot be a keyword, a type, a macro or a printed variable in
/// any language, and prefixed otherwise.
pub fn parameter_name(name: &str) -> String {
    let is_plain = match name.as_bytes() {
        // To Go's assembler, g is a register.
        [letter] => letter.is_ascii_lowercase() && *letter != b'g',
        [b'f' | b'i' | b'u' | b'v', ..] => false,
        [letter, digits @ ..] => {
            letter.is_ascii_lowercase() && digits.iter().all(u8::is_ascii_digit)
        }
        [] => false,
    };
    match name {
        "in" => "in_".to_owned(),
        _ if is_plain || name == "out" => name.to_owned(),
        _ => format!("arg_{name}"),
    }
}

/// `from_bytes` as `FromBytes`.
pub fn upper_camel_case(name: &str) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('_')
        .filter(|word| !word.is_empty())
        .map(capital)
        .join("")
}

/// `from_bytes` as `fromBytes`.
pub fn camel_case(name: &str) -> String {
    let mut name = upper_camel_case(name);
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inserted_text_is_not_a_template() {
        assert_eq!(fill("{{a}}{{b}}", &[("a", "{{b}}"), ("b", "x")]), "{{b}}x");
    }

    #[test]
    fn text_stays_inside_its_comment() {
        let text = block_comment("a */ b /*/ c\\\n\\u000a d\re ??/");
        assert_eq!(text, "/* a * / b / * / c_\n * _u000a d_e ?? / */\n");
    }

    #[test]
    fn parameters_cannot_shadow_anything() {
        let names = ["a", "x1", "v1", "u8", "int", "in", "in_"].map(parameter_name);
        let expected = ["a", "x1", "arg_v1", "arg_u8", "arg_int", "in_", "arg_in_"];
        assert_eq!(names, expected);
    }
}
