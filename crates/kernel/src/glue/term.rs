//! Values as Coq source, so that Coq can repeat a computation.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::{Fun, Int, List};

/// A value that Coq can read back, wherever it knows which type to expect.
///
/// Names are fully qualified. For the numbers, the file must import `Limbsmith.Extraction.Numeral`.
pub trait Term {
    /// Appends the term, in parentheses unless it is atomic.
    fn write(&self, out: &mut String);

    /// The term.
    fn to_coq(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }
}

pub fn write_application(out: &mut String, head: &str, arguments: &[&dyn Term]) {
    out.push('(');
    out.push_str(head);
    for argument in arguments {
        out.push(' ');
        argument.write(out);
    }
    out.push(')');
}

impl Term for Int {
    fn write(&self, out: &mut String) {
        out.push_str(&format!("({:#x})%Z", self.to_ibig()));
    }
}

impl Term for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }
}

impl Term for () {
    fn write(&self, out: &mut String) {
        out.push_str("tt");
    }
}

impl Term for Ordering {
    fn write(&self, out: &mut String) {
        out.push_str(match self {
            Ordering::Less => "Lt",
            Ordering::Equal => "Eq",
            Ordering::Greater => "Gt",
        });
    }
}

impl<T: Term> Term for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => write_application(out, "Some", &[value]),
            None => out.push_str("None"),
        }
    }
}

impl<A: Term, B: Term> Term for (A, B) {
    fn write(&self, out: &mut String) {
        write_application(out, "pair", &[&self.0, &self.1]);
    }
}

impl<T: Term> Term for Rc<T> {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }
}

impl<T: Term> Term for List<T> {
    fn write(&self, out: &mut String) {
        // Coq's parser recurses at each parenthesis, so a long list is the sum of its halves.
        const LONGEST: usize = 64;
        let elements: Vec<&T> = self.iter().collect();
        fn write_all<T: Term>(elements: &[&T], out: &mut String) {
            if elements.len() > LONGEST {
                let (first, second) = elements.split_at(elements.len() / 2);
                out.push_str("(app ");
                write_all(first, out);
                out.push(' ');
                write_all(second, out);
                return out.push(')');
            }
            for element in elements {
                out.push_str("(cons ");
                element.write(out);
                out.push(' ');
            }
            out.push_str("nil");
            out.extend(elements.iter().map(|_| ')'));
        }
        write_all(&elements, out);
    }
}

/// A closure has no source, so it leaves a hole that Coq refuses.
impl<A, R> Term for Fun<A, R> {
    fn write(&self, out: &mut String) {
        out.push('_');
    }
}
