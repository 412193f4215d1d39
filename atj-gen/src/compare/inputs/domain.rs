//! What is known of a value that is still to be chosen, and how one is drawn.

use aij_core::{BigRational, Complex, Kinds, Package, Symbol, Value, View};
use fastrand::Rng;
use num_bigint::{BigInt, Sign};
use num_traits::{One, Signed};

/// The widths at which some engine changes how it holds an integer.
const EDGE_BITS: [u32; 13] = [7, 8, 15, 16, 30, 31, 32, 53, 61, 62, 63, 64, 128];
const EDGE_CHARACTERS: &[u8] = b"\0\t\n\r \"#/09:;@AZ[\\`az{|~\x7f\x80\xb5\xdf\xe9\xff";
const SYMBOL_NAMES: [&str; 10] = ["A", "B", "C", "X", "Y", "QUOTE", "CAR", "a b", "", "1"];
/// How often each kind is drawn, of those that are possible.
const KIND_WEIGHTS: [(Kinds, u32); 9] = [
    (Kinds::INTEGER, 16),
    (Kinds::RATIO, 3),
    (Kinds::COMPLEX, 1),
    (Kinds::CHARACTER, 2),
    (Kinds::STRING, 2),
    (Kinds::NIL, 2),
    (Kinds::T, 1),
    (Kinds::OTHER_SYMBOL, 5),
    (Kinds::CONS, 8),
];

/// The values that an unknown may still have.
#[derive(Clone, Debug)]
pub struct Domain {
    pub kinds: Kinds,
    /// Bounds on a rational. Each is included, unless it is in `excluded`.
    pub low: Option<BigRational>,
    pub high: Option<BigRational>,
    pub excluded: Vec<Value>,
    /// Whether it is the characters of a string, or a tail of those.
    pub is_text: bool,
}

impl Domain {
    pub fn of(kinds: Kinds) -> Self {
        Self { kinds, low: None, high: None, excluded: Vec::new(), is_text: false }
    }

    pub fn text() -> Self {
        Self { is_text: true, ..Self::of(Kinds::LIST) }
    }

    pub fn integers(low: BigInt, high: BigInt) -> Self {
        Self { low: Some(low.into()), high: Some(high.into()), ..Self::of(Kinds::INTEGER) }
    }

    /// Keeps only what `other` has too.
    pub fn intersect(&mut self, other: Self) {
        self.kinds &= other.kinds;
        self.low = self.low.take().max(other.low);
        self.high = self.high.take().into_iter().chain(other.high).min();
        self.is_text |= other.is_text;
        for value in other.excluded {
            match value.view().kind() {
                kind if Kinds::BOOLEAN.contains(kind) => self.kinds -= kind,
                _ => self.excluded.push(value),
            }
        }
        if let (Some(low), Some(high)) = (&self.low, &self.high) {
            if low > high {
                self.kinds -= Kinds::RATIONAL;
            } else if (low.ceil().to_integer()..=high.floor().to_integer()).is_empty() {
                self.kinds -= Kinds::INTEGER;
            }
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        let is_within = |number: BigRational| {
            self.low.as_ref().is_none_or(|low| *low <= number)
                && self.high.as_ref().is_none_or(|high| number <= *high)
        };
        let is_character = |element: &Value| element.view().kind() == Kinds::CHARACTER;
        self.kinds.contains(value.view().kind())
            && rational(value).is_none_or(is_within)
            && !self.excluded.contains(value)
            && (!self.is_text || value.is_true_list() && value.iter().all(is_character))
    }
}

/// `value`, if it is a rational.
pub fn rational(value: &Value) -> Option<BigRational> {
    match value.view() {
        View::Fixnum(n) => Some(BigInt::from(n).into()),
        View::Bignum(n) => Some(n.clone().into()),
        View::Ratio(ratio) => Some(ratio.clone()),
        _ => None,
    }
}

/// Draws the values of one call.
pub struct Sampler<'p> {
    pub rng: Rng,
    /// Roughly, how long a list or a string may be.
    pub size: usize,
    /// The constants in the code under test.
    constants: &'p [Value],
    /// What has been drawn so far. Equal values matter to most functions, and chance gives few.
    drawn: Vec<Value>,
    /// Of 8 integers, how many are small.
    modesty: u32,
}

impl<'p> Sampler<'p> {
    pub fn new(mut rng: Rng, size: usize, constants: &'p [Value]) -> Self {
        let modesty = rng.choice([1, 4, 6, 8]).expect("there are choices");
        Self { rng, size, constants, drawn: Vec::new(), modesty }
    }

    /// Makes every integer small, but for the constants of the code.
    pub fn modest(self) -> Self {
        Self { modesty: 8, ..self }
    }

    /// Whether something with this probability happens.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    /// A value in `domain`, unless a few tries find none.
    pub fn value(&mut self, domain: &Domain) -> Option<Value> {
        let value = (0..16).find_map(|_| {
            let value = match self.rng.u8(..8) {
                0 => self.rng.choice(&self.drawn)?.clone(),
                1 => self.constant()?,
                _ => self.fresh(domain, self.size)?,
            };
            domain.contains(&value).then_some(value)
        })?;
        self.drawn.push(value.clone());
        Some(value)
    }

    /// One of `kinds`.
    pub fn kind(&mut self, kinds: Kinds) -> Option<Kinds> {
        let possible = || KIND_WEIGHTS.iter().filter(|(kind, _)| kinds.contains(*kind));
        let mut ticket = self.rng.choice(0..possible().map(|(_, weight)| weight).sum())?;
        let winner = possible().find(|(_, weight)| {
            let wins = ticket < *weight;
            ticket = ticket.saturating_sub(*weight);
            wins
        });
        winner.map(|&(kind, _)| kind)
    }

    /// The length of a list, perhaps close to `near` or to a constant.
    pub fn length(&mut self, near: Option<i64>) -> usize {
        let near = near.filter(|_| self.rng.bool());
        let near = near.or_else(|| self.chance(0.3).then(|| self.constant()?.as_fixnum())?);
        match near.filter(|near| (0..=300).contains(near)) {
            Some(near) => (near + self.rng.i64(-1..=1)).max(0) as usize,
            None => self.rng.usize(..=self.size),
        }
    }

    /// A constant of the code, or a neighbour of one.
    fn constant(&mut self) -> Option<Value> {
        let constant = self.rng.choice(self.constants)?;
        let shifted = rational(constant).map(|n| (n + BigInt::from(self.rng.i8(-1..=1))).into());
        Some(shifted.unwrap_or_else(|| constant.clone()))
    }

    fn fresh(&mut self, domain: &Domain, size: usize) -> Option<Value> {
        if domain.is_text {
            let least = usize::from(!domain.kinds.contains(Kinds::NIL));
            let length = self.rng.usize(least..=size.max(least));
            return Some(Value::list((0..length).map(|_| Value::character(self.character()))));
        }
        Some(match self.kind(domain.kinds)? {
            Kinds::INTEGER => self.integer(domain).into(),
            Kinds::RATIO => self.ratio(domain).into(),
            Kinds::COMPLEX => {
                let any = Domain::of(Kinds::RATIONAL);
                let [real, imaginary] = [(); 2].map(|()| self.ratio(&any));
                Complex { real, imaginary }.into()
            }
            Kinds::CHARACTER => Value::character(self.character()),
            Kinds::STRING => {
                let length = self.rng.usize(..=size);
                Value::string((0..length).map(|_| self.character()).collect::<Vec<_>>())
            }
            Kinds::NIL => Value::NIL,
            Kinds::T => Value::T,
            Kinds::OTHER_SYMBOL => self.symbol().into(),
            _ => self.list(size),
        })
    }

    /// A list that is mostly true, and often of one kind of element.
    fn list(&mut self, size: usize) -> Value {
        let length = self.rng.usize(1..=size.max(1));
        let kinds = self.kind(Kinds::ANY).filter(|_| self.rng.bool()).unwrap_or(Kinds::ANY);
        let kinds = if size == 0 { Kinds::ANY - Kinds::CONS } else { kinds };
        let whole = std::mem::replace(&mut self.size, (size / length).min(size / 2));
        let elements: Vec<_> = (0..length).filter_map(|_| self.value(&Domain::of(kinds))).collect();
        let tail = self.chance(0.2).then(|| self.value(&Domain::of(Kinds::ANY - Kinds::CONS)));
        self.size = whole;
        Value::list_with_tail(elements, tail.flatten().unwrap_or(Value::NIL))
    }

    fn integer(&mut self, domain: &Domain) -> BigInt {
        let low = domain.low.as_ref().map(|low| low.ceil().to_integer());
        let high = domain.high.as_ref().map(|high| high.floor().to_integer());
        let nudge = self.rng.i8(-2..=2);
        let magnitude = if self.rng.u32(..8) < self.modesty {
            let most = self.rng.choice([3, self.size + 3, 2 * self.size + 8]).unwrap_or(0);
            self.rng.usize(..=most).into()
        } else {
            match (self.rng.u8(..4), &low, &high) {
                (0, _, Some(high)) => return high - nudge.abs(),
                (0 | 1, Some(low), _) if low.is_negative() => return low + nudge.abs(),
                (2, Some(low), Some(high)) => {
                    return low
                        + self.bits(high.bits().max(low.bits()) + 8)
                            % (high - low + 1_u8).max(BigInt::one());
                }
                (2, ..) => {
                    let most = self.rng.choice([10, 32, 66, 300]).unwrap_or(0);
                    let count = self.rng.u64(1..=most);
                    self.bits(count)
                }
                _ => (BigInt::one() << self.rng.choice(EDGE_BITS).unwrap_or(0)) + nudge,
            }
        };
        let integer = if self.chance(0.3) { -magnitude } else { magnitude };
        // Reflecting keeps both small values and edges, which a bound near 0 would lose.
        let is_outside = |n: &BigInt| {
            low.as_ref().is_some_and(|low| n < low) || high.as_ref().is_some_and(|high| n > high)
        };
        match (&low, &high) {
            _ if !is_outside(&integer) => integer,
            _ if !is_outside(&-&integer) => -integer,
            (Some(low), Some(high)) => low + integer.abs() % (high - low + 1_u8).max(BigInt::one()),
            (Some(low), None) => low + integer.abs(),
            (None, high) => high.clone().unwrap_or_default() - integer.abs(),
        }
    }

    fn bits(&mut self, count: u64) -> BigInt {
        let bytes: Vec<_> = (0..count.div_ceil(8)).map(|_| self.rng.u8(..)).collect();
        BigInt::from_bytes_le(Sign::Plus, &bytes) >> (count.next_multiple_of(8) - count)
    }

    fn ratio(&mut self, domain: &Domain) -> BigRational {
        let any = Domain::of(Kinds::INTEGER);
        let (numerator, denominator) = (self.integer(&any), self.integer(&any).abs() + 2_u8);
        let ratio = BigRational::new(numerator, denominator);
        match (&domain.low, &domain.high) {
            (Some(low), Some(high)) => low + (high - low) * ratio.abs().fract(),
            (Some(low), None) => low + ratio.abs(),
            (None, Some(high)) => high - ratio.abs(),
            (None, None) => ratio,
        }
    }

    fn character(&mut self) -> u8 {
        match self.rng.u8(..8) {
            0 => self.rng.u8(..),
            1 => self.rng.choice(EDGE_CHARACTERS).copied().unwrap_or(0),
            2 => self.rng.u8(b'0'..=b'9'),
            3 => self.rng.u8(b' '..=b'~'),
            4 | 5
                if let Some(View::Character(code)) =
                    self.rng.choice(self.constants).map(Value::view) =>
            {
                code
            }
            _ => self.rng.u8(b'a'..=b'c'),
        }
    }

    fn symbol(&mut self) -> Symbol {
        let package = if self.chance(0.25) { Package::KEYWORD } else { Package::ACL2 };
        let most = if self.modesty > 4 { 5 } else { SYMBOL_NAMES.len() };
        package.intern(SYMBOL_NAMES[self.rng.usize(..most)])
    }
}
