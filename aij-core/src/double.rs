//! Conversions between doubles and rationals, and the text of a double.
//!
//! In ACL2's logic a `df` is the rational that a finite double represents. So it is here.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::float::FloatCore;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::{BigRational, View};

const PRECISION: i64 = f64::MANTISSA_DIGITS as i64;
/// The exponent of the least positive double.
const MIN_EXPONENT: i64 = -1074;
/// The exponent of the last bit of the largest double.
const MAX_EXPONENT: i64 = 971;

/// The rational that the finite `number` represents.
pub(crate) fn to_rational(number: f64) -> BigRational {
    let (mantissa, exponent, sign) = FloatCore::integer_decode(number);
    if mantissa == 0 {
        return BigRational::zero();
    }
    let zeros = mantissa.trailing_zeros();
    let odd_part = BigInt::from((mantissa >> zeros).cast_signed() * i64::from(sign));
    match i32::from(exponent) + zeros.cast_signed() {
        exponent @ 0.. => BigRational::from_integer(odd_part << exponent),
        exponent => BigRational::new_raw(odd_part, BigInt::one() << -exponent),
    }
}

/// The double nearest to a rational `value`, and whether it is equal to it. A tie goes to the even
/// mantissa, and an overflow gives an infinity.
pub(crate) fn round<T>(value: &View<T>) -> Option<(f64, bool)> {
    match *value {
        View::Fixnum(n) => Some((n as f64, n as f64 as i64 == n)),
        View::Bignum(n) => Some(round_quotient(n, &BigUint::one())),
        View::Ratio(ratio) => Some(round_quotient(ratio.numer(), ratio.denom().magnitude())),
        _ => None,
    }
}

fn round_quotient(numerator: &BigInt, denominator: &BigUint) -> (f64, bool) {
    let sign = if numerator.is_negative() { -1.0 } else { 1.0 };
    let numerator = numerator.magnitude();
    let [length, denominator_length] = [numerator, denominator].map(|n| n.bits().cast_signed());
    // The quotient is between 2^(magnitude - 1) and 2^(magnitude + 1).
    let magnitude = length - denominator_length;
    if magnitude > MAX_EXPONENT + PRECISION {
        return (sign * f64::INFINITY, false);
    } else if magnitude < MIN_EXPONENT - 1 {
        return (0.0, false);
    } else if length <= PRECISION
        && denominator.count_ones() == 1
        && 1 - denominator_length >= MIN_EXPONENT
    {
        return (sign * scale(numerator, 1 - denominator_length), true);
    }
    let divide = |exponent: i64| {
        let divisor = denominator << exponent.max(0);
        let (mantissa, remainder) = (numerator << (-exponent).max(0)).div_rem(&divisor);
        (mantissa, remainder, divisor)
    };
    let mut exponent = (magnitude - PRECISION).max(MIN_EXPONENT);
    let (mut mantissa, mut remainder, mut divisor) = divide(exponent);
    if mantissa.bits().cast_signed() > PRECISION {
        exponent += 1;
        (mantissa, remainder, divisor) = divide(exponent);
    }
    let is_exact = remainder.is_zero();
    if (remainder << 1_u8) + u8::from(mantissa.is_odd()) > divisor {
        mantissa += 1_u8;
    }
    let rounded = scale(&mantissa, exponent);
    (sign * rounded, is_exact && rounded.is_finite())
}

/// `mantissa * 2^exponent`, for a `mantissa` of at most 2^53 and an `exponent` from -1074 to 1023.
fn scale(mantissa: &BigUint, exponent: i64) -> f64 {
    let bits = match exponent + 1023 {
        biased @ 1.. => biased << (PRECISION - 1),
        _ => 1 << (exponent - MIN_EXPONENT),
    };
    mantissa.to_u64().expect("a mantissa fits a word") as f64 * f64::from_bits(bits.cast_unsigned())
}

/// Common Lisp's `rationalize`: the rational with the least denominator that is within half a unit
/// in the last place of `number`. A double of 2^52 or more is an integer, and gives that.
pub(crate) fn rationalize(number: f64) -> BigRational {
    let (mut mantissa, mut exponent, sign) = FloatCore::integer_decode(number);
    if mantissa == 0 || exponent >= 0 {
        return to_rational(number);
    } else if number.is_subnormal() {
        // `integer_decode` doubles the mantissa of a subnormal number.
        (mantissa, exponent) = (mantissa >> 1, exponent + 1);
    }
    let bound = |offset: i8| {
        BigRational::new(BigInt::from(2 * mantissa) + offset, BigInt::one() << (1 - exponent))
    };
    // Follows the continued fractions of both bounds, until an integer lies between them.
    let (mut low, mut high) = (bound(-1), bound(1));
    let mut terms = Vec::new();
    while low.ceil() >= high {
        let term = low.ceil() - BigInt::one();
        (low, high) = ((high - &term).recip(), (low - &term).recip());
        terms.push(term);
    }
    terms.into_iter().rfold(low.ceil(), |rest, term| term + rest.recip()) * BigInt::from(sign)
}

/// The text that ACL2's `df-string` gives: as `0.001` from there up to 10^7, else as `1.0E-4`.
pub(crate) fn format(number: f64) -> String {
    let with_point = |text: &str| format!("{text}{}", if text.contains('.') { "" } else { ".0" });
    if number == 0.0 {
        return "0.0".into();
    } else if (1e-3..1e7).contains(&number.abs()) {
        return with_point(&number.to_string());
    }
    let text = if number.is_subnormal() { format_subnormal(number) } else { format!("{number:e}") };
    let (digits, exponent) = split_exponent(&text);
    format!("{}E{exponent:+}", with_point(digits))
}

/// Lisp prints the digits that would identify a subnormal `number` among doubles of full precision.
fn format_subnormal(number: f64) -> String {
    const SHIFT: i32 = 128;
    let find_text = |precision: usize| {
        let text = format!("{:.precision$e}", number.abs());
        let (digits, exponent) = split_exponent(&text);
        let nearest: u64 = digits.replace('.', "").parse().expect("these are digits");
        let denominator = BigUint::from(10_u8).pow(precision as u32 + exponent.unsigned_abs());
        let identifies = |&digits: &u64| {
            let scaled = round_quotient(&(BigInt::from(digits) << SHIFT), &denominator).0;
            scaled == number.abs() * 2_f64.powi(SHIFT)
        };
        // Doubles are closer together below a power of two, so the nearest digits may not do.
        let digits = [nearest, nearest + 1].into_iter().find(identifies)?.to_string();
        let (sign, (first, rest)) = (if number < 0.0 { "-" } else { "" }, digits.split_at(1));
        Some(format!("{sign}{first}{}{rest}e{exponent}", if rest.is_empty() { "" } else { "." }))
    };
    (0..17).find_map(find_text).expect("17 digits identify a double")
}

fn split_exponent(text: &str) -> (&str, i32) {
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    (digits, exponent.parse().expect("an exponent is an integer"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;

    fn round_rational(rational: BigRational) -> (f64, bool) {
        round(&Value::from(rational).view()).unwrap()
    }

    #[test]
    fn rationals_round_to_the_nearest_even_double() {
        let mut rng = fastrand::Rng::with_seed(1);
        let edges = [0, 1, 2, (1 << 52) - 1, 1 << 52, 1023 << 52, f64::MAX.to_bits() - 1];
        let random = std::iter::repeat_with(|| rng.u64(..f64::MAX.to_bits()) >> (rng.u8(..2) * 12));
        for bits in edges.into_iter().chain(random.take(2000)) {
            let [low, high] = [bits, bits + 1].map(f64::from_bits);
            let step = to_rational(high) - to_rational(low);
            let at = |thirtieths: u8| {
                to_rational(low) + &step * BigRational::new(thirtieths.into(), 30.into())
            };
            assert_eq!(round_rational(at(0)), (low, true));
            assert_eq!(round_rational(-at(14)), (-low, false));
            assert_eq!(round_rational(at(15)), (if bits % 2 == 0 { low } else { high }, false));
            assert_eq!(round_rational(at(16)), (high, false));
            assert_eq!(round_rational(rationalize(high)).0, high);
        }
    }

    #[test]
    fn half_a_unit_above_the_largest_double_overflows() {
        let limit = to_rational(f64::MAX) + (BigInt::one() << 970);
        assert_eq!(round_rational(&limit - BigInt::one()), (f64::MAX, false));
        assert_eq!(round_rational(limit), (f64::INFINITY, false));
        assert_eq!(round_rational((BigInt::one() << 1024_u32).into()), (f64::INFINITY, false));
    }

    /// The expected strings are those of ACL2 8.7 on SBCL.
    #[test]
    fn doubles_print_as_in_acl2() {
        let cases = [
            (0.001, "0.001"),
            (-0.0001, "-1.0E-4"),
            (9_999_999.0, "9999999.0"),
            (1e7, "1.0E+7"),
            (12_345_678.9, "1.23456789E+7"),
            (1e23, "1.0E+23"),
            (5e-324, "4.9406564584124654E-324"),
            (f64::from_bits(1 << 44), "8.691694759793755E-311"),
            (-f64::from_bits(1 << 50), "-5.562684646268004E-309"),
        ];
        for (number, expected) in cases {
            assert_eq!(format(number), expected);
        }
    }
}
