//! Values that come to a call while it runs.

use hashbrown::HashMap;

use super::{Heap, Made, misuse};
use crate::{Ref, View};

impl Heap {
    /// A copy of `value`, with its sharing. A heap counts no references to the shared space, so it
    /// could point to `value` itself only by keeping that until the call ends.
    pub(crate) fn copy<'h>(&'h self, mut value: Ref) -> Made<'h> {
        let mut copies = HashMap::new();
        // Each cons on the way to `value`, with the copy of its car once that is made.
        let mut path: Vec<(Ref, Option<Ref<'h>>)> = Vec::new();
        loop {
            let known = value.may_be_aliased().then(|| copies.get(&value.identity())).flatten();
            let mut copy = match (known, value.view()) {
                (Some(&copy), _) => copy,
                (_, View::Cons(car, _)) => {
                    path.push((value, None));
                    value = car;
                    continue;
                }
                (_, View::Fixnum(n)) => self.integer(n)?,
                (_, View::Bignum(n)) => self.integer(n.clone())?,
                (_, View::Ratio(ratio)) => self.rational(ratio.clone())?,
                (_, View::Complex(complex)) => self.number(complex.clone())?,
                (_, View::Character(code)) => Ref::character(code),
                (_, View::String(characters)) => self.string(characters)?,
                (_, View::Symbol(symbol)) => Ref::symbol(symbol),
                (_, View::Array(_)) => return Err(misuse("a stobj is not an ordinary value")),
            };
            loop {
                if value.may_be_aliased() {
                    copies.insert(value.identity(), copy);
                }
                match path.pop() {
                    None => return Ok(copy),
                    Some((cons, Some(car))) => (value, copy) = (cons, self.cons(car, copy)?),
                    Some((cons, None)) => {
                        path.push((cons, Some(copy)));
                        value = cons.cdr();
                        break;
                    }
                }
            }
        }
    }
}
