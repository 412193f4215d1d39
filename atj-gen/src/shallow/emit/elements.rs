//! The elements of the arrays behind stobjs and hash tables, which `LispArray` has on the JVM.

use aij_core::ir::{Expr, Op, Range, Type};
use aij_core::{Kinds, Native};

use super::convert::new_box;
use super::uses::Use;
use super::values::Want;
use super::{Block, Emitter, Typed};
use crate::java::tree::Expression;
use crate::shallow::rep::Rep;
use crate::shallow::runtime::ARRAY;

/// As `LispArray.FIELDS`.
const FIELDS: i128 = 256;

impl<'c> Emitter<'_, 'c> {
    /// Reads or writes an element. The operands are the kind, the array, the index and any value.
    pub(super) fn element(
        &mut self,
        native: Native,
        operands: &'c [Expr],
        usage: Use,
        out: &mut Block,
    ) -> Typed {
        let kind = &operands[0];
        let is_constant = |at: usize, range| {
            operands[at].as_constant().is_some() && operands[at].ty.is_within(range)
        };
        if is_constant(0, Range::new(0, 0)) && is_constant(2, Range::new(0, FIELDS - 1)) {
            return self.field(&operands[1..], usage, out);
        }
        let element = Op::from(Native::ArrayGet).result_on(&[kind.ty, Type::ANY, Type::ANY]);
        let methods = kind.as_constant().and_then(|kind| methods(kind.as_fixnum()?));
        let is_long = operands[2].ty.is_within(Range::SIGNED_WORD);
        let is_bits = methods.is_some() && element.is_word();
        let fits = is_bits && operands.get(3).is_some_and(|new| new.ty.is_within(element.range()));

        let wants =
            [true, false, is_long, fits].map(|it| if it { Want::WORD } else { Want::VALUE });
        let found = self.operands(&operands.iter().zip(wants).collect::<Vec<_>>(), out);
        let mut arguments: Vec<_> = found.into_iter().map(|operand| operand.code).collect();
        if !is_long {
            arguments[2] = ARRAY.call("index", [arguments[2].clone()]);
        }
        if is_bits && !fits && native == Native::ArraySet {
            arguments[3] = ARRAY.call("bitsOf", [arguments[0].clone(), arguments[3].clone()]);
        }
        let [get, set] = methods.unwrap_or(["get", "set"]);
        let arguments = arguments.into_iter().skip(usize::from(methods.is_some()));
        match native {
            Native::ArrayGet if is_bits => Typed::new(ARRAY.call(get, arguments), Rep::of(element)),
            Native::ArrayGet => Typed::object(ARRAY.call(get, arguments)),
            _ => Typed::object(ARRAY.call(set, arguments)),
        }
    }

    /// Reads or writes an early element of any value, such as a stobj's field, which may be held as
    /// a `long`. The operands are the array, the index and any value.
    fn field(&mut self, operands: &'c [Expr], usage: Use, out: &mut Block) -> Typed {
        let (method, want) = match operands.get(2).map(|new| new.ty) {
            Some(ty) if ty.is_within(Range::SIGNED_WORD) => ("setLong", Want::WORD),
            Some(ty) if ty.may_be(Kinds::INTEGER) => ("setField", Want::VALUE),
            Some(_) => ("setValue", Want::VALUE),
            None if usage == Use::NotNumber => ("getNonInteger", Want::VALUE),
            None => ("getValue", Want::VALUE),
        };
        let wants: Vec<_> = operands.iter().zip([Want::VALUE, Want::WORD, want]).collect();
        let arguments: Vec<_> = self.operands(&wants, out).into_iter().map(|it| it.code).collect();
        let call = |method| ARRAY.call(method, arguments.clone());
        // The choice is made here, and not in a method, so that HotSpot profiles each on its own.
        Typed::object(match arguments[..] {
            [Expression::Name(_), _] if usage == Use::Number => {
                call("holdsLong").choose(new_box(call("getLong")).code, call(method))
            }
            _ => call(method),
        })
    }
}

/// The methods that read and write an array of this kind.
fn methods(kind: i64) -> Option<[&'static str; 2]> {
    Some(match kind {
        0 => ["getValue", "setValue"],
        1 | 8 => ["get8", "set8"],
        16 => ["get16", "set16"],
        32 => ["get32", "set32"],
        -32 => ["getSigned32", "set32"],
        64 | -64 => ["get64", "set64"],
        _ => return None,
    })
}
