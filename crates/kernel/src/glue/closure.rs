//! Functions as values.

use std::fmt;
use std::rc::Rc;

/// A Coq function of one argument. One of two arguments is a `Fun<A, Fun<B, R>>`.
pub struct Fun<A, R>(Rc<dyn Fn(&A) -> R>);

impl<A, R> Fun<A, R> {
    /// Wraps a closure.
    pub fn new(function: impl Fn(&A) -> R + 'static) -> Self {
        Fun(Rc::new(function))
    }

    /// Applies the function.
    pub fn call(&self, argument: &A) -> R {
        (self.0)(argument)
    }
}

impl<A, R> Clone for Fun<A, R> {
    fn clone(&self) -> Self {
        Fun(self.0.clone())
    }
}

/// Functions are compared by identity. Extracted code never uses this.
impl<A, R> PartialEq for Fun<A, R> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<A, R> Eq for Fun<A, R> {}

impl<A, R> fmt::Debug for Fun<A, R> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("<fun>")
    }
}

type OpenRecursion<A, R> = dyn Fn(&Fix<A, R>, A) -> R;

/// A local fixpoint: a closure that receives itself and a tuple of arguments.
pub struct Fix<A, R>(Rc<OpenRecursion<A, R>>);

impl<A, R> Fix<A, R> {
    pub fn new(function: impl Fn(&Self, A) -> R + 'static) -> Self {
        Fix(Rc::new(function))
    }

    pub fn call(&self, arguments: A) -> R {
        (self.0)(self, arguments)
    }
}

impl<A, R> Clone for Fix<A, R> {
    fn clone(&self) -> Self {
        Fix(self.0.clone())
    }
}
