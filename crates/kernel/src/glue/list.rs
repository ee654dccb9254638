//! Coq's lists: immutable, singly linked, and sharing their tails.

use std::fmt;
use std::rc::Rc;

/// A persistent list. Cloning it takes constant time, and dropping it takes constant stack.
pub struct List<T>(Option<Rc<(T, List<T>)>>);

impl<T> List<T> {
    /// The empty list.
    pub const fn new() -> Self {
        List(None)
    }

    /// `head :: tail`.
    pub fn cons(head: T, tail: Self) -> Self {
        List(Some(Rc::new((head, tail))))
    }

    /// The head and the tail, unless the list is empty.
    pub fn split(&self) -> Option<&(T, Self)> {
        self.0.as_deref()
    }

    /// Whether the list is empty.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The elements, from the head.
    pub fn iter(&self) -> Iter<'_, T> {
        Iter(self)
    }

    #[inline(never)]
    fn drop_unshared_cells(&mut self) {
        while let Some((_, mut tail)) = self.0.take().and_then(Rc::into_inner) {
            self.0 = tail.0.take();
        }
    }
}

impl<T> Drop for List<T> {
    #[inline]
    fn drop(&mut self) {
        if self
            .0
            .as_ref()
            .is_some_and(|cell| Rc::strong_count(cell) == 1)
        {
            self.drop_unshared_cells();
        }
    }
}

/// The elements of a [`List`].
pub struct Iter<'a, T>(&'a List<T>);

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        let (head, tail) = self.0.split()?;
        self.0 = tail;
        Some(head)
    }
}

impl<'a, T> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let backwards = Vec::from_iter(elements).into_iter().rev();
        backwards.fold(List::new(), |tail, head| List::cons(head, tail))
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        List(self.0.clone())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List::new()
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self).finish()
    }
}
