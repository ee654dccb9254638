//! Undoes the typography of papers, standards and OpenSSL's output.

use dashu_int::UBig;

use super::Error;

/// Replaces typeset operators, spaces and superscripts by their ASCII forms.
pub(super) fn to_ascii(text: &str) -> String {
    let text = text.replace("\\cdot", "*").replace("\\times", "*");
    let mut ascii = String::new();
    let mut raised = false;
    for c in text.replace("**", "^").chars() {
        let digit = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|raised| raised == c);
        if digit.is_some() && !raised {
            ascii.push('^');
        }
        raised = digit.is_some();
        match (c, digit) {
            (_, Some(digit)) => ascii.push(char::from(b'0' + digit as u8)),
            ('\u{2010}'..='\u{2015}' | '\u{2212}', _) => ascii.push('-'),
            ('·' | '⋅' | '×' | '∗', _) => ascii.push('*'),
            ('\u{feff}' | '\u{200b}' | '$' | '\\', _) => {}
            ('\n', _) => ascii.push(c),
            _ if c.is_whitespace() => ascii.push(' '),
            _ => ascii.push(c),
        }
    }
    ascii
}

/// Drops a leading `p =` or `Prime:`, and the space around the rest.
pub(super) fn without_label(text: &str) -> &str {
    let is_label = |label: &str| {
        let label = label.trim_end_matches(':').trim();
        label.starts_with(|c: char| c.is_ascii_alphabetic())
            && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let is_hex = |label: &str| {
        let digits = label.trim().trim_start_matches("0x");
        digits.chars().all(|c| c.is_ascii_hexdigit())
    };
    match (text.split_once('='), text.split_once(':')) {
        (Some((label, rest)), _) if is_label(label) => rest.trim(),
        (_, Some((label, rest))) if is_label(label) && !is_hex(label) => rest.trim(),
        _ => text.trim(),
    }
}

/// Reads a text that is one number, whose digits may be set in groups or on several lines.
pub(super) fn grouped_number(text: &str) -> Result<Option<UBig>, Error> {
    let unprefixed = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let body = unprefixed.unwrap_or(text);
    let groups: Vec<&str> = body
        .split([' ', '\n', ':', '_'])
        .filter(|group| !group.is_empty())
        .collect();
    let digits = groups.concat();
    if digits.is_empty() || !digits.chars().all(|c| c.is_ascii_hexdigit()) {
        return Ok(None);
    }
    let hexadecimal =
        unprefixed.is_some() || body.contains(':') || !digits.chars().all(|c| c.is_ascii_digit());
    let spaced = body.lines().any(|line| line.trim().contains(' '));
    let in_threes_or_fives = [3, 5].iter().any(|&size| {
        let (first, last) = (groups[0], groups[groups.len() - 1]);
        let full = groups.iter().filter(|group| group.len() == size).count();
        full + 1 >= groups.len() && first.len() <= size && last.len() <= size
    });
    if !hexadecimal && spaced && !in_threes_or_fives {
        return Err(Error::Ambiguous(
            "these groups of digits may be decimal or hexadecimal\n  \
             help: start with 0x for hexadecimal, or remove the spaces for decimal",
        ));
    }
    Ok(UBig::from_str_radix(&digits, if hexadecimal { 16 } else { 10 }).ok())
}
