//! Extracted from `FMapPositive`. Do not edit.

use crate::prelude::*;

pub fn positive_map_add<T1: Clone + 'static>(i: &fmap_positive::PositiveMapKey, v: &T1, m: &fmap_positive::PositiveMapT<T1>) -> fmap_positive::PositiveMapT<T1> {
  match (m) {
    fmap_positive::PositiveMapTree::Leaf => match Int::as_positive(i) {
      Binary::Odd(ii) => fmap_positive::PositiveMapTree::Node(Rc::new(fmap_positive::PositiveMapTree::Leaf), None, Rc::new(fmap_positive::positive_map_add(&ii, v, &fmap_positive::PositiveMapTree::Leaf))),
      Binary::Even(ii) => fmap_positive::PositiveMapTree::Node(Rc::new(fmap_positive::positive_map_add(&ii, v, &fmap_positive::PositiveMapTree::Leaf)), None, Rc::new(fmap_positive::PositiveMapTree::Leaf)),
      Binary::One => fmap_positive::PositiveMapTree::Node(Rc::new(fmap_positive::PositiveMapTree::Leaf), Some(Clone::clone(v)), Rc::new(fmap_positive::PositiveMapTree::Leaf)),
    },
    fmap_positive::PositiveMapTree::Node(l, o, r) => match Int::as_positive(i) {
      Binary::Odd(ii) => fmap_positive::PositiveMapTree::Node(l.clone(), Clone::clone(o), Rc::new(fmap_positive::positive_map_add(&ii, v, &**r))),
      Binary::Even(ii) => fmap_positive::PositiveMapTree::Node(Rc::new(fmap_positive::positive_map_add(&ii, v, &**l)), Clone::clone(o), r.clone()),
      Binary::One => fmap_positive::PositiveMapTree::Node(l.clone(), Some(Clone::clone(v)), r.clone()),
    },
  }
}

pub fn positive_map_elements<T1: Clone + 'static>(m: &fmap_positive::PositiveMapT<T1>) -> List<(fmap_positive::PositiveMapKey, T1)> {
  fmap_positive::positive_map_xelements(m, &Int::small(1))
}

pub fn positive_map_empty<T1: Clone + 'static>() -> fmap_positive::PositiveMapT<T1> {
  fmap_positive::PositiveMapTree::Leaf
}

pub fn positive_map_find<T1: Clone + 'static>(i: &fmap_positive::PositiveMapKey, m: &fmap_positive::PositiveMapT<T1>) -> Option<T1> {
  let mut i = Clone::clone(i);
  let mut m = m;
  loop {
    let __next = match (m) {
      fmap_positive::PositiveMapTree::Leaf => return None,
      fmap_positive::PositiveMapTree::Node(l, o, r) => match Int::as_positive(&i) {
        Binary::Odd(ii) => (ii, &**r, ),
        Binary::Even(ii) => (ii, &**l, ),
        Binary::One => return Clone::clone(o),
      },
    };
    (i, m, ) = __next;
  }
}

pub type PositiveMapKey = Int;

pub type PositiveMapT<TA> = fmap_positive::PositiveMapTree<TA>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PositiveMapTree<TA> {
  Leaf,
  Node(Rc<fmap_positive::PositiveMapTree<TA>>, Option<TA>, Rc<fmap_positive::PositiveMapTree<TA>>),
}
impl<TA: Term> Term for PositiveMapTree<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      fmap_positive::PositiveMapTree::Leaf => write_application(out, "@FMapPositive.PositiveMap.Leaf _", &[]),
      fmap_positive::PositiveMapTree::Node(ref x0, ref x1, ref x2) => write_application(out, "@FMapPositive.PositiveMap.Node _", &[x0, x1, x2]),
    }
  }
}

pub fn positive_map_xelements<T1: Clone + 'static>(m: &fmap_positive::PositiveMapT<T1>, i: &fmap_positive::PositiveMapKey) -> List<(fmap_positive::PositiveMapKey, T1)> {
  match (m) {
    fmap_positive::PositiveMapTree::Leaf => List::new(),
    fmap_positive::PositiveMapTree::Node(l, o, r) => match (o) {
      Some(x) => datatypes::app(&fmap_positive::positive_map_xelements(&**l, &fmap_positive::append(i, &Int::small(2))), &List::cons((Clone::clone(i), Clone::clone(x)), fmap_positive::positive_map_xelements(&**r, &fmap_positive::append(i, &Int::small(3))))),
      None => datatypes::app(&fmap_positive::positive_map_xelements(&**l, &fmap_positive::append(i, &Int::small(2))), &fmap_positive::positive_map_xelements(&**r, &fmap_positive::append(i, &Int::small(3)))),
    },
  }
}

pub fn append(i: &Int, j: &Int) -> Int {
  match Int::as_positive(i) {
    Binary::Odd(ii) => Int::succ_double(&fmap_positive::append(&ii, j)),
    Binary::Even(ii) => Int::double(&fmap_positive::append(&ii, j)),
    Binary::One => Clone::clone(j),
  }
}
