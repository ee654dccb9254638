//! From `!dbg` to a file and a line.

use std::sync::Arc;

use super::Parser;
use crate::Location;

/// How many inlined frames are looked through for one in the user's own source.
const MAX_FRAMES: usize = 8;

impl Parser<'_> {
    /// Where the node `debug` says, else `line` of the IR. Code inlined from one of Clang's own
    /// headers is placed at its call.
    pub(super) fn locate(&mut self, debug: Option<u32>, line: u32) -> Location {
        let (mut found, mut next) = (None, debug);
        for _ in 0..MAX_FRAMES {
            let Some(id) = next else { break };
            let Some(mut node) = self.metadata.node(id) else {
                break;
            };
            let mut scope = if node.kind == "DILocation" {
                node.reference("scope")
            } else {
                Some(id)
            };
            if let Some(variable) = node.reference("var") {
                let Some(inner) = self.metadata.node(variable) else {
                    break;
                };
                (node, scope) = (inner, Some(variable));
            }
            next = node.reference("inlinedAt");
            let line = node
                .number("line")
                .and_then(|line| u32::try_from(line).ok())
                .filter(|&line| line > 0);
            if let (Some(line), Some(file)) = (line, scope.and_then(|scope| self.file_of(scope))) {
                let is_clangs = file.contains("/clang/") && file.contains("/include/");
                found = Some(Location { file, line });
                if !is_clangs {
                    break;
                }
            }
        }
        found.unwrap_or_else(|| self.at_line(line))
    }

    fn file_of(&mut self, scope: u32) -> Option<Arc<str>> {
        let metadata = &self.metadata;
        let read = || {
            let name = metadata
                .node(metadata.node(scope)?.reference("file")?)?
                .text("filename")?;
            Some(name.trim_start_matches("./").into())
        };
        self.files.entry(scope).or_insert_with(read).clone()
    }
}
