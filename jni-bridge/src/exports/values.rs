//! Values from and to text, data and Java's arrays.

use std::io::{self, Write};

use aij_core::{Element, Package, Value, codec, reader};
use jni::objects::{JByteArray, JLongArray, JObject, JObjectArray};

use crate::arrays::{give, take};
use crate::bulk::ArrayCopy;
use crate::error::{Error, Kind, Result};
use crate::handles::{self, Handle};
use crate::host::run_interruptibly;
use crate::wire::{Crossing, Word};

/// The longest text that one value may print as.
const MAX_TEXT_BYTES: usize = 1 << 28;

throwing!(
    fn read<'l>(env: &mut Env<'l>, text: JByteArray<'l>, result: JObjectArray<'l>) -> Result<Word> {
        let text = env.convert_byte_array(text)?;
        Package::define_standard();
        let value = run_interruptibly(env, || reader::read_one(&text, Package::ACL2))?;
        let value = value.map_err(Error::illegal_argument)?;
        give(env, Crossing::of_new(&value), &result)
    }

    fn decode<'l>(
        env: &mut Env<'l>,
        data: JByteArray<'l>,
        result: JObjectArray<'l>,
    ) -> Result<Word> {
        let data = env.convert_byte_array(data)?;
        let value = codec::decode_value(&data).map_err(Error::illegal_argument)?;
        give(env, Crossing::of_new(&value), &result)
    }

    fn export<'l>(
        env: &mut Env<'l>,
        words: JLongArray<'l>,
        length: i32,
        as_data: bool,
    ) -> Result<JByteArray<'l>> {
        let value = take(env, &words, length)?;
        let bytes = match as_data {
            true => codec::encode_value(&value),
            false => run_interruptibly(env, || text(&value))??,
        };
        Ok(env.byte_array_from_slice(&bytes)?)
    }

    fn copy_array<'l>(
        env: &mut Env<'l>,
        stobj: Handle,
        slot: i32,
        element: i32,
        start: i64,
        array: JObject<'l>,
        offset: i32,
        count: i32,
        bits: i32,
        to_java: bool,
    ) -> Result<i64> {
        let element = Element::from_code(element.into()).expect("a kind of array");
        let stobj = handles::value(stobj).expect("a stobj's handle");
        let (start, count) = (start as usize, count as usize);
        let copy = ArrayCopy { stobj, slot, element, start, offset, count, bits, to_java };
        // Writing commits pages of a sparse array, and this thread may make no call afterwards.
        copy.run(env, array).inspect(|_| _ = Value::count_shared_bytes())
    }
);

/// Sharing lets a small value have a text that no memory could hold.
fn text(value: &Value) -> Result<Vec<u8>> {
    struct Bounded(Vec<u8>);

    impl Write for Bounded {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(&bytes[..bytes.len().min(MAX_TEXT_BYTES - self.0.len())])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    Package::define_standard();
    let mut text = Bounded(Vec::new());
    value.printed().write_to(&mut text).map_err(|_| {
        Error::new(
            Kind::HeapExhausted,
            format!("the text would have more than {MAX_TEXT_BYTES} characters"),
        )
    })?;
    Ok(text.0)
}
