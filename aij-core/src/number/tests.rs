//! Every fast path, against plain num-bigint and num-rational.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use proptest::prelude::*;

use super::Int;
use crate::testing::{integers, rationals, seeded};
use crate::{BigRational, Complex, Console, Native, Value};

fn apply(native: Native, arguments: &[Value]) -> Value {
    native.apply(arguments, &mut Console).unwrap()
}

macro_rules! check {
    ($native:ident($($argument:expr),*) == $expected:expr) => {
        let actual = apply(Native::$native, &[$(Value::from($argument.clone())),*]);
        prop_assert_eq!(actual, Value::from($expected), "{}", stringify!($native));
    };
}

fn round_to_even(exact: &BigRational) -> BigRational {
    let two = BigInt::from(2);
    if *exact.denom() == two { (exact / &two).round() * two } else { exact.round() }
}

fn check_rationals(x: &BigRational, y: &BigRational) -> Result<(), TestCaseError> {
    check!(Add(x, y) == x + y);
    check!(Subtract(x, y) == x - y);
    check!(Multiply(x, y) == x * y);
    check!(Negate(x) == -x);
    check!(Less(x, y) == x < y);
    if !y.is_zero() {
        let exact = x / y;
        check!(Reciprocal(y) == y.recip());
        check!(Divide(x, y) == exact.clone());
        check!(MultiplyFloor(x, x, y) == (x * &exact).floor());
        check!(MultiplyTruncate(x, x, y) == (x * &exact).trunc());
        check!(Floor(x, y) == exact.floor());
        check!(Ceiling(x, y) == exact.ceil());
        check!(Truncate(x, y) == exact.trunc());
        check!(Round(x, y) == round_to_even(&exact));
        check!(Mod(x, y) == x - exact.floor() * y);
        check!(Rem(x, y) == x - exact.trunc() * y);
        check!(Expt(y, -3) == y.pow(-3));
    }
    Ok(())
}

fn moduli() -> impl Strategy<Value = BigInt> {
    let below_power = (1..10u32, 0..3u32, integers(1))
        .prop_map(|(words, spare, less)| (BigInt::one() << (64 * words - spare)) - less.abs());
    prop_oneof![2 => integers(10), 1 => below_power]
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn integer_arithmetic(x in integers(20), y in integers(3), exponent in 0..9u32) {
        check!(Expt(y, exponent) == y.pow(exponent));
        check!(Evenp(x) == x.is_even());
        let (x, y) = (BigRational::from(x), BigRational::from(y));
        check_rationals(&x, &y)?;
        check_rationals(&y, &x)?;
    }

    #[test]
    fn small_quotients(y in integers(6), quotient in integers(1), rest in integers(6)) {
        for rest in [rest, BigInt::ZERO, BigInt::one(), -BigInt::one()] {
            let x = &y * (&quotient >> 9u8) + rest;
            check_rationals(&x.into(), &y.clone().into())?;
        }
    }

    #[test]
    fn bits(x in integers(4), y in integers(3), count in 0..300u32) {
        check!(Logand(x, y) == &x & &y);
        check!(Logior(x, y) == &x | &y);
        check!(Logxor(x, y) == &x ^ &y);
        check!(Lognot(x) == !&x);
        check!(Ash(x, count) == &x << count);
        check!(Ash(x, -i64::from(count)) == x.div_floor(&(BigInt::one() << count)));
        check!(Logbitp(count, x) == (&x >> count).is_odd());
        let ones = if x.is_negative() { !&x } else { x.clone() };
        check!(Logcount(x) == ones.magnitude().count_ones());
        check!(IntegerLength(x) == ones.bits());
        for bits in [ones.bits().saturating_sub(1), ones.bits(), ones.bits() + 1] {
            let bound = BigInt::one() << bits;
            check!(UnsignedByteP(bits, x) == (BigInt::zero()..bound.clone()).contains(&x));
            check!(SignedByteP(bits + 1, x) == (-&bound..bound).contains(&x));
        }
    }

    #[test]
    fn greatest_common_divisors(x in integers(12), y in integers(8), factor in integers(4)) {
        let (x, y) = (x * &factor, y * factor);
        prop_assert_eq!(Int::from(&x).gcd(&Int::from(&y)), Int::from(x.gcd(&y)));
    }

    #[test]
    fn sums_of_products(x in integers(25), y in integers(6), a in integers(1), b in integers(1)) {
        let [xi, yi, ai, bi] = [&x, &y, &a, &b].map(Int::from);
        prop_assert_eq!(Int::dot([&xi, &ai], [&bi, &yi]), Ok((&x * &a + &b * &y).into()));
        prop_assert_eq!(Int::dot([&yi, &bi], [&-bi.borrow(), &yi]), Ok(Int::ZERO));
    }

    #[test]
    fn fused_operations(x in integers(10), y in integers(10), modulus in moduli()) {
        let reduced = |n: BigInt| if modulus.is_zero() { n } else { n.mod_floor(&modulus) };
        let largest: BigInt = (BigInt::one() << modulus.bits().next_multiple_of(64)) - 1;
        // A modulus takes another path once it has been seen.
        let given = (x.clone(), y.clone());
        for (x, y) in [given, (reduced(x), -reduced(y)), (largest.clone(), largest)] {
            check!(MultiplyMod(x, y, modulus) == reduced(&x * &y));
            check!(AddMod(x, y, modulus) == reduced(&x + &y));
            check!(SubtractMod(x, y, modulus) == reduced(&x - &y));
            check!(Mod(&x * &y, modulus) == reduced(&x * &y));
            check!(ModExpt(x, 3, modulus) == reduced(x.pow(3)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn rational_arithmetic(x in rationals(), y in rationals()) {
        check_rationals(&x, &y)?;
        check_rationals(&x, &x)?;
        check_rationals(&x, &(-&x + y.trunc()))?;
    }

    #[test]
    fn complex_arithmetic(a in rationals(), b in rationals(), c in rationals(), d in rationals()) {
        let complex = |real, imaginary| Value::from(Complex { real, imaginary });
        let (x, y) = (complex(a.clone(), b.clone()), complex(c.clone(), d.clone()));
        check!(Add(x, y) == complex(&a + &c, &b + &d));
        check!(Subtract(x, y) == complex(&a - &c, &b - &d));
        check!(Multiply(x, y) == complex(&a * &c - &b * &d, &a * &d + &b * &c));
        check!(Expt(x, 2) == complex(&a * &a - &b * &b, &a * &b * BigInt::from(2)));
        check!(Less(x, y) == (&a, &b) < (&c, &d));
        let reciprocal = apply(Native::Reciprocal, std::slice::from_ref(&x));
        check!(Multiply(x, reciprocal) == i32::from(x != 0.into()));
    }
}
