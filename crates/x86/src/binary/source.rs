//! Assembly source, through the system's assembler.

use std::ffi::OsString;
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::LoadError;

/// The bytes of a binary file, or of the object that a `.S`, `.s` or `.asm` file assembles to.
///
/// GNU source goes to `$CC`, else `cc`, and NASM source to `$NASM`, else `nasm`, each with the
/// `arguments` added.
pub fn read_or_assemble(file: &Path, arguments: &[OsString]) -> Result<Vec<u8>, LoadError> {
    let unreadable = |error| LoadError::Unreadable(file.to_owned(), error);
    if !fs::metadata(file).map_err(unreadable)?.is_file() {
        return Err(unreadable(io::Error::other("it is not a regular file")));
    }
    // An absolute path cannot be mistaken for an option.
    let source = path::absolute(file).map_err(unreadable)?;
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let mut include = OsString::from("-I");
    include.push(source.with_file_name(""));
    let (variable, default, flags) = match extension.to_str() {
        _ if file.extension().is_some_and(|end| end == "s")
            && !has_directives(&fs::read(file).map_err(unreadable)?) =>
        {
            ("CC", "cc", ["-c", "-x", "assembler"])
        }
        Some("s" | "sx") => ("CC", "cc", ["-c", "-x", "assembler-with-cpp"]),
        Some("asm" | "nasm") => ("NASM", "nasm", ["-f", "elf64", "-Ox"]),
        _ => return fs::read(file).map_err(unreadable),
    };
    let tool = env::var(variable)
        .ok()
        .filter(|tool| !tool.trim().is_empty());
    let tool = tool.unwrap_or_else(|| default.to_owned());
    let scratch = tempfile::tempdir().map_err(unreadable)?;
    let object = scratch.path().join("assembled.o");
    let mut words = tool.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(default));
    command.args(words).args(flags).args(arguments).arg(include);
    command
        .arg(&source)
        .arg("-o")
        .arg(&object)
        .stdin(Stdio::null());
    match command.output() {
        Err(error) => Err(LoadError::NoAssembler(tool, error)),
        Ok(output) if output.status.success() => fs::read(object).map_err(unreadable),
        Ok(output) => {
            const LINES_SHOWN: usize = 10;
            let complaint = String::from_utf8_lossy(&output.stderr);
            let lines = complaint
                .lines()
                .take(LINES_SHOWN)
                .map(|line| format!("    {line}"));
            Err(LoadError::Assembler(
                tool,
                lines.collect::<Vec<_>>().join("\n"),
            ))
        }
    }
}

/// Some projects preprocess their `.s` files too. To the assembler alone, `# if` starts a comment.
fn has_directives(source: &[u8]) -> bool {
    let directives = ["#if ", "#ifdef", "#ifndef", "#include", "#define"];
    let mut lines = source.split(|&byte| byte == b'\n');
    lines.any(|line| {
        directives
            .iter()
            .any(|word| line.starts_with(word.as_bytes()))
    })
}
