//! Messages and numbers, into and out of Java's arrays.

use std::ops::Range;

use aij_core::Value;
use jni::Env;
use jni::objects::{JIntArray, JLongArray, JObject, JObjectArray};

use crate::error::Result;
use crate::wire::{Crossing, Reader, Tag, Word};

/// The one value in the first `length` of `words`.
pub(crate) fn take(env: &Env, words: &JLongArray, length: i32) -> Result<Value> {
    Ok(Reader::new(&words_of(env, words, 0..length)?).read()?)
}

/// Returns a value as `MessageReader.result` takes it.
pub(crate) fn give(env: &mut Env, crossing: Crossing, result: &JObjectArray) -> Result<Word> {
    match crossing {
        Crossing::Immediate(word) => Ok(word),
        Crossing::Remote(part) => Ok(part.send()),
        Crossing::Packed(segment) => Ok(segment.send()),
        Crossing::Message(message) => {
            let words = JObject::from(long_array(env, &message.send())?);
            result.set_element(env, 0, words)?;
            Ok(Tag::NEXT.with(0))
        }
    }
}

pub(crate) fn words_of(env: &Env, array: &JLongArray, range: Range<i32>) -> Result<Vec<Word>> {
    let mut words = vec![0; range.len()];
    array.get_region(env, range.start, &mut words)?;
    Ok(words)
}

pub(crate) fn long_array<'l>(
    env: &mut Env<'l>,
    words: &[Word],
) -> jni::errors::Result<JLongArray<'l>> {
    let array = JLongArray::new(env, words.len())?;
    array.set_region(env, 0, words)?;
    Ok(array)
}

pub(crate) fn int_array<'l>(
    env: &mut Env<'l>,
    numbers: impl Iterator<Item = i32>,
) -> Result<JIntArray<'l>> {
    let numbers: Vec<_> = numbers.collect();
    let array = JIntArray::new(env, numbers.len())?;
    array.set_region(env, 0, &numbers)?;
    Ok(array)
}
