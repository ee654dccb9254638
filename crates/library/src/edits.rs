//! Which edits of a `.S` file one assembly of it can vouch for.
//!
//! The file is checked as it assembles here. That says nothing of a condition that holds under other
//! flags, of a symbol made weak, or of a constructor. So an edit may change only the plain lines of
//! the functions (instructions, labels and data words) and comments. The rest is the file's *frame*.

const DATA_DIRECTIVES: [&str; 5] = [".quad", ".long", ".byte", ".p2align", ".balign"];

const PREPROCESSOR_DIRECTIVES: [&str; 9] = [
    "if", "el", "endif", "define", "undef", "include", "import", "pragma", "embed",
];

/// The first line of `edited` that changes the frame of `printed`, if there is one.
pub(crate) fn beyond_instructions(printed: &str, edited: &str) -> Option<String> {
    let (printed, edited) = (frame(printed), frame(edited));
    let same = printed
        .iter()
        .zip(&edited)
        .take_while(|(a, b)| a == b)
        .count();
    edited.get(same).or(printed.get(same)).cloned()
}

fn frame(text: &str) -> Vec<String> {
    let mut among_functions = false;
    let mut frame = Vec::new();
    for line in without_comments(text).lines() {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_directive = is_for_preprocessor(&line);
        among_functions = (among_functions || line == ".text") && !is_directive;
        // To the assembler, `#` starts a comment.
        let code = line.split('#').next().unwrap_or_default();
        if is_directive
            || line.contains('\\')
            || !(code.is_empty() || among_functions && is_plain(code))
        {
            frame.push(line);
        }
    }
    frame
}

fn is_for_preprocessor(line: &str) -> bool {
    let directive = line.strip_prefix('#').map(str::trim_start);
    directive.is_some_and(|rest| {
        PREPROCESSOR_DIRECTIVES
            .iter()
            .any(|name| rest.starts_with(name))
    })
}

/// A macro may differ between builds, so a plain line has none but those of the unwind tables.
fn is_plain(code: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || " $%(),+-*._:;".contains(c);
    let mut words = code.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
    let is_macro = |word: &str| {
        word.starts_with('_') || ["EXPORT", "SIZE", "READ_ONLY", "linux", "unix"].contains(&word)
    };
    let mut statements = code
        .split(';')
        .filter_map(|statement| statement.rsplit(':').next()?.split_whitespace().next());
    code.chars().all(is_allowed)
        && !words.any(is_macro)
        && statements.all(|first| !first.starts_with('.') || DATA_DIRECTIVES.contains(&first))
}

/// A comment is kept where a quote or a backslash makes its extent doubtful.
fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = rest.find('/') {
        let (before, from) = rest.split_at(start);
        kept += before;
        let end = match from.get(..2) {
            Some("/*") => from[2..].find("*/").map(|end| end + 4),
            Some("//") => from.find('\n').or(Some(from.len())),
            _ => None,
        };
        let is_quoted = kept
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.contains(['"', '\'']));
        match end.filter(|&end| !is_quoted && !from[..end].contains('\\')) {
            Some(end) => (kept, rest) = (kept + " ", &from[end..]),
            None if end.is_some() => return kept + "\\" + from,
            None => (kept, rest) = (kept + "/", &from[1..]),
        }
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRINTED: &str =
        "/* f */\n#if X\n#define f _f\n\t.text\n\tEXPORT(f)\nf:\n\tret\n\tSIZE(f)\n#endif\n";

    fn is_vouched_for(old: &str, new: &str) -> bool {
        beyond_instructions(PRINTED, &PRINTED.replace(old, new)).is_none()
    }

    #[test]
    fn instructions_labels_and_comments_may_change() {
        for new in [
            "nop; ret",
            "1: adc .Lf+8(%rip), %rax # why",
            ".byte 0xc3",
            "ret /* a\n#if b */ // c",
            "# a note\n",
        ] {
            assert!(is_vouched_for("ret", new), "{new}");
        }
        assert!(is_vouched_for("/* f */", "# mine\n\n// it's mine"));
    }

    #[test]
    fn nothing_else_may() {
        let edits = [
            "#ifdef __OPTIMIZE__\nnop\n#endif",
            "# /**/ if 0\n#endif",
            ".weak f",
            "1: .section .init_array",
            "nop; .weak f",
            "mov $__PIC__, %al",
            "// \\",
            "f = 1",
        ];
        for new in edits {
            assert!(!is_vouched_for("ret", new), "{new}");
        }
        assert!(
            !is_vouched_for("EXPORT(f)", "")
                && !is_vouched_for("#define f _f", "#define f _f\nnop")
        );
    }
}
