//! Makes arguments smaller for as long as they still show a difference.

use aij_core::{BigRational, Symbol, Value, View};
use num_bigint::BigInt;
use num_traits::Signed;

/// How far into cars a value is shrunk. A deeper part gets its turn once a part has replaced the
/// whole.
const MAX_DEPTH: usize = 64;

type Candidates = Box<dyn Iterator<Item = Value>>;

/// The smallest arguments that `still_differs` accepts, of those that one step after another
/// reaches. It ends the search by giving `None`.
pub fn shrink(
    mut arguments: Vec<Value>,
    mut still_differs: impl FnMut(&[Value]) -> Option<bool>,
) -> Vec<Value> {
    let mut tried = hashbrown::HashSet::<_>::from([arguments.clone()]);
    'smaller: loop {
        for candidate in steps(&arguments) {
            if !tried.insert(candidate.clone()) {
                continue;
            }
            match still_differs(&candidate) {
                Some(true) => {
                    arguments = candidate;
                    continue 'smaller;
                }
                Some(false) => {}
                None => break,
            }
        }
        return arguments;
    }
}

/// The arguments with one made smaller, and then with two at once: a guard often ties one to
/// another, as an index to a length, and a difference may need two to be equal.
fn steps(arguments: &[Value]) -> impl Iterator<Item = Vec<Value>> + use<> {
    let replaced = |arguments: &[Value], index: usize, value| {
        let mut arguments = arguments.to_vec();
        arguments[index] = value;
        arguments
    };
    let (one, two, count) = (arguments.to_vec(), arguments.to_vec(), arguments.len());
    let singly = (0..count).flat_map(move |i| {
        let all = one.clone();
        smaller(&one[i], 0).map(move |value| replaced(&all, i, value))
    });
    let pairs = (0..count).flat_map(|i| (0..i).map(move |j| (i, j)));
    let jointly = pairs.flat_map(move |(i, j)| {
        let all = two.clone();
        let both = smaller(&two[i], 0).zip(smaller(&two[j], 0));
        both.map(move |(x, y)| replaced(&replaced(&all, i, x), j, y))
    });
    singly.chain(jointly)
}

/// Values that are simpler than `value`, the simplest first.
fn smaller(value: &Value, depth: usize) -> Candidates {
    let simplest = [Value::NIL, 0.into(), 1.into(), Symbol::acl2("A").into()];
    let rank = simplest.iter().position(|simple| simple == value);
    let simplest = simplest.into_iter().take(rank.unwrap_or(usize::MAX));
    let similar: Candidates = match value.view() {
        _ if rank.is_some() => Box::new([].into_iter()),
        View::Fixnum(n) => Box::new(towards_zero(n.into()).map(Value::from)),
        View::Bignum(n) => Box::new(towards_zero(n.clone()).map(Value::from)),
        View::Ratio(ratio) => {
            let (numerator, denominator) = ratio.clone().into_raw();
            let over = denominator.clone();
            let tops =
                towards_zero(numerator.clone()).map(move |n| BigRational::new(n, over.clone()));
            let bottoms = towards_zero(denominator).filter(BigInt::is_positive);
            let bottoms = bottoms.map(move |d| BigRational::new(numerator.clone(), d));
            Box::new(
                [ratio.trunc(), ratio.fract()]
                    .into_iter()
                    .chain(bottoms)
                    .chain(tops)
                    .map(Value::from),
            )
        }
        View::Complex(number) => {
            let unit =
                aij_core::Complex { real: BigInt::ZERO.into(), imaginary: BigInt::from(1).into() };
            let unit = (unit != *number).then(|| unit.into());
            Box::new([number.real.clone().into()].into_iter().chain(unit))
        }
        View::Character(code) => {
            Box::new((code != b'a').then(|| Value::character(b'a')).into_iter())
        }
        View::String(text) => {
            let text = text.to_vec();
            let shorter = without_runs(text.clone());
            let plainer = (0..text.len()).map(move |i| [&text[..i], b"a", &text[i + 1..]].concat());
            Box::new(shorter.chain(plainer).map(Value::string))
        }
        View::Cons(..) if depth < MAX_DEPTH => smaller_lists(value, depth),
        _ => Box::new([].into_iter()),
    };
    Box::new(simplest.chain(similar))
}

fn smaller_lists(list: &Value, depth: usize) -> Candidates {
    let mut rest = list.iter();
    let elements: Vec<_> = rest.by_ref().cloned().collect();
    let tail = rest.rest().clone();
    let parts = elements.clone().into_iter().chain([tail.clone()]);
    let (end, same) = (tail.clone(), elements.clone());
    let shorter =
        without_runs(elements.clone()).map(move |kept| Value::list_with_tail(kept, end.clone()));
    let other_tail =
        smaller(&tail, depth + 1).map(move |tail| Value::list_with_tail(same.clone(), tail));
    let other_element = (0..elements.len()).flat_map(move |i| {
        let (elements, tail) = (elements.clone(), tail.clone());
        smaller(&elements[i], depth + 1).map(move |element| {
            let mut elements = elements.clone();
            elements[i] = element;
            Value::list_with_tail(elements, tail.clone())
        })
    });
    Box::new(shorter.chain(parts).chain(other_tail).chain(other_element))
}

/// `items` with a run left out: all of them, then each half, and so on to each single one.
fn without_runs<T: Clone>(items: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let count = items.len();
    let lengths = std::iter::successors(Some(count), |length| Some(length / 2));
    let runs = lengths.take_while(|&length| length > 0).flat_map(move |length| {
        (0..count).step_by(length).map(move |start| start..count.min(start + length))
    });
    runs.map(move |run| [&items[..run.start], &items[run.end..]].concat())
}

/// Integers from 0 to next to `n`, each closing half of the gap, so that repeating is a bisection.
fn towards_zero(n: BigInt) -> impl Iterator<Item = BigInt> {
    let opposite = n.is_negative().then(|| -&n);
    let shorter = (n.bits() > 16).then(|| &n >> (n.bits() / 2));
    let gaps = std::iter::successors(Some(n.clone()), |gap| Some(gap / 2));
    let nearer = gaps.take_while(|gap| *gap != BigInt::ZERO).map(move |gap| &n - gap);
    opposite.into_iter().chain(shorter).chain(nearer)
}

#[cfg(test)]
mod tests {
    use aij_core::{Package, reader};

    use super::*;
    use crate::compare::inputs::rational;

    #[track_caller]
    fn check(arguments: &str, differs: impl Fn(&[Value]) -> bool, expected: &str) {
        let arguments = reader::read_one(arguments, Package::ACL2).unwrap();
        let shrunk =
            shrink(arguments.iter().cloned().collect(), |candidate| Some(differs(candidate)));
        assert_eq!(Value::list(shrunk).to_string(), expected);
    }

    fn is_over(value: &Value, bound: i64) -> bool {
        rational(value).is_some_and(|number| number > BigInt::from(bound).into())
    }

    #[test]
    fn a_number_shrinks_to_the_threshold() {
        let huge = "(340282366920938463463374607431768211456 #c(3 4))";
        check(huge, |arguments| is_over(&arguments[0], 1 << 62), "(4611686018427387905 NIL)");
        check("(-7777/13)", |x| matches!(x[0].view(), View::Ratio(_)), "(1/2)");
    }

    #[test]
    fn only_the_part_that_matters_is_left() {
        let has_large = |x: &[Value]| x[0].iter().any(|element| is_over(element, 99));
        check("((a (b c) \"d\" 123456 7 . 8))", has_large, "((100))");
        let has_quote = |x: &[Value]| x[0].as_string().is_some_and(|text| text.contains(&b'"'));
        check(r#"("say \"when\"")"#, has_quote, r#"("\"")"#);
    }

    #[test]
    fn arguments_that_are_tied_shrink_together() {
        check("(98765 98765)", |x| x[0] == x[1] && is_over(&x[0], 9), "(10 10)");
    }
}
