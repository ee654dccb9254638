//! One linked function, with what messages need to know of its file.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Image;

/// A function from a file, ready for the checker.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its code and constants. Addresses are the file's own; in an object, those of the function's
    /// section.
    pub image: Image,
    pub(super) obstacles: BTreeMap<u64, String>,
    pub(super) labels: BTreeMap<u64, String>,
    /// Where the sections lie, if the file is an object.
    pub(super) sections: Option<Vec<Range<u64>>>,
}

impl Function {
    /// Why the instruction at this address was left out of the image, if it was.
    pub fn obstacle(&self, address: u64) -> Option<&str> {
        self.obstacles.get(&address).map(String::as_str)
    }

    /// The address, with its distance from the symbol before it.
    pub fn label(&self, address: u64) -> String {
        match self.labels.range(..=address).next_back() {
            Some((start, name)) => format!("{address:#x} <{name}+{:#x}>", address - start),
            None => format!("{address:#x}"),
        }
    }

    /// Whether the address is in no section, so that it holds whatever a linker puts there.
    pub fn is_between_sections(&self, address: u64) -> bool {
        let sections = self.sections.as_ref();
        sections.is_some_and(|sections| sections.iter().all(|span| !span.contains(&address)))
    }
}

impl From<Image> for Function {
    fn from(image: Image) -> Function {
        Function {
            image,
            obstacles: BTreeMap::new(),
            labels: BTreeMap::new(),
            sections: None,
        }
    }
}
