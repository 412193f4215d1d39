//! Copies between an array field of a stobj and a primitive array of Java.

use std::ops::RangeInclusive;

use aij_core::{Element, Heap, Integers, Native, Ref, Value};
use jni::Env;
use jni::objects::{JByteArray, JIntArray, JLongArray, JObject, JShortArray};

use crate::error::Result;

/// What `ArrayCopy.java` asks for.
pub(crate) struct ArrayCopy {
    pub(crate) stobj: Value,
    /// Where the stobj keeps the array, and what kind of array that is.
    pub(crate) slot: i32,
    pub(crate) element: Element,
    /// The first index in the field, and in Java's array.
    pub(crate) start: usize,
    pub(crate) offset: i32,
    pub(crate) count: usize,
    /// The bits of Java's elements, negated if they are taken as signed.
    pub(crate) bits: i32,
    pub(crate) to_java: bool,
}

impl ArrayCopy {
    /// Gives how many elements were copied before one did not fit, or the complement of the
    /// field's length if that is too short.
    pub(crate) fn run(&self, env: &Env, java: JObject) -> Result<i64> {
        macro_rules! copy {
            ($array:ty, $signed:ty) => {{
                let java = env.cast_local::<$array>(java)?;
                let mut buffer = vec![0; self.count];
                if self.to_java {
                    let copied = self.read(&mut buffer, |n| n as $signed)?;
                    java.set_region(env, self.offset, &buffer[..copied.max(0) as usize])?;
                    return Ok(copied);
                }
                java.get_region(env, self.offset, &mut buffer)?;
                self.write(&buffer)
            }};
        }
        match self.bits.abs() {
            8 => copy!(JByteArray, i8),
            16 => copy!(JShortArray, i16),
            32 => copy!(JIntArray, i32),
            _ => copy!(JLongArray, i64),
        }
    }

    fn read<T>(&self, buffer: &mut [T], narrow: impl Fn(i128) -> T) -> Result<i64> {
        let fitting = self.range();
        self.on_field(|field| {
            for (copied, place) in buffer.iter_mut().enumerate() {
                match field.get(self.start + copied).filter(|n| fitting.contains(n)) {
                    Some(n) => *place = narrow(n),
                    None => return Ok(copied),
                }
            }
            Ok(self.count)
        })
    }

    fn write<T: Copy + Into<i128>>(&self, buffer: &[T]) -> Result<i64> {
        let mask = if self.bits < 0 { -1 } else { *self.range().end() };
        self.on_field(|field| {
            for (index, &n) in (self.start..).zip(buffer) {
                field.set(index, n.into() & mask)?;
            }
            Ok(self.count)
        })
    }

    fn range(&self) -> RangeInclusive<i128> {
        match self.bits {
            bits @ 0.. => 0..=(1 << bits) - 1,
            bits => -(1 << !bits)..=(1 << !bits) - 1,
        }
    }

    fn on_field(
        &self,
        work: impl FnOnce(Integers) -> Result<usize, aij_core::EvalError>,
    ) -> Result<i64> {
        Ok(Heap::scoped(|heap| {
            let place = [Ref::from(0), self.stobj.as_ref(), self.slot.into()];
            let field = heap.integers(self.element, Native::ArrayGet.call(heap, &place)?)?;
            if self.start.saturating_add(self.count) > field.length() {
                return Ok(!(field.length() as i64));
            }
            Ok(work(field)? as i64)
        })?)
    }
}
