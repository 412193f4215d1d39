//! Reads what ACL2's `serialize-write` writes: version 3 of the format in `serialize-raw.lisp`.

use aij_core::{BigRational, Complex, Package, Value};
use num_bigint::{BigInt, BigUint};

const MAGIC: [u8; 4] = [0xAC, 0x12, 0x0B, 0xC9];

/// The value in `bytes`, with its sharing, if they are well formed and its packages are defined.
pub fn decode(bytes: &[u8]) -> Option<Value> {
    let mut input = Input(bytes.strip_prefix(&MAGIC)?.strip_suffix(&MAGIC)?);
    let root = input.count()?;
    // Conses refer to their parts by position here.
    let mut objects = vec![Value::NIL, Value::T];
    input.extend(&mut objects, |input| Some(input.natural()?.into()))?;
    input.extend(&mut objects, |input| Some(input.rational()?.into()))?;
    input.extend(&mut objects, |input| {
        Some(Complex { real: input.rational()?, imaginary: input.rational()? }.into())
    })?;
    input.extend(&mut objects, |input| Some(Value::character(input.take(1)?[0])))?;
    input.extend(&mut objects, |input| input.string().map(Value::string))?;
    for _ in 0..input.count()? {
        let package = find_package(input.string()?)?;
        input.extend(&mut objects, |input| Some(package.intern(input.string()?).into()))?;
    }
    for _ in 0..input.count()? {
        // The low bit says whether the cons was a hons.
        let car = objects.get(input.count()? >> 1)?.clone();
        let cdr = objects.get(input.count()?)?.clone();
        objects.push(Value::cons(car, cdr));
    }
    objects.get(root).cloned()
}

/// The file has the host Lisp's names for packages, which are not always ACL2's.
fn find_package(name: &[u8]) -> Option<Package> {
    Package::find(name).or((name == b"LISP").then_some(Package::COMMON_LISP))
}

struct Input<'b>(&'b [u8]);

impl<'b> Input<'b> {
    /// Reads a count, then that many objects.
    fn extend(
        &mut self,
        objects: &mut Vec<Value>,
        read: impl Fn(&mut Self) -> Option<Value>,
    ) -> Option<()> {
        for _ in 0..self.count()? {
            objects.push(read(self)?);
        }
        Some(())
    }

    fn take(&mut self, length: usize) -> Option<&'b [u8]> {
        self.0.split_off(..length)
    }

    /// A number's digits in base 128, lowest first. All but the last have their top bit set.
    fn digits(&mut self) -> Option<impl DoubleEndedIterator<Item = u8>> {
        let last = self.0.iter().position(|byte| byte & 0x80 == 0)?;
        Some(self.take(last + 1)?.iter().map(|byte| byte & 0x7F))
    }

    fn count(&mut self) -> Option<usize> {
        self.digits()?.rev().try_fold(0_usize, |n, d| Some(n.checked_mul(128)? | usize::from(d)))
    }

    fn natural(&mut self) -> Option<BigInt> {
        BigUint::from_radix_le(&self.digits()?.collect::<Vec<_>>(), 128).map(BigInt::from)
    }

    fn rational(&mut self) -> Option<BigRational> {
        let (sign, numerator, denominator) = (self.count()?, self.natural()?, self.natural()?);
        let numerator = if sign == 0 { numerator } else { -numerator };
        (denominator != BigInt::ZERO).then(|| BigRational::new(numerator, denominator))
    }

    fn string(&mut self) -> Option<&'b [u8]> {
        // The low bit says whether the string was normed.
        let length = self.count()? >> 1;
        self.take(length)
    }
}
