//! Writes the format.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use once_cell::sync::Lazy;

use super::{Content, FIRST_DICTIONARY, FIRST_PACKAGES, FIRST_SYMBOLS, other, tag};
use crate::{BigRational, Package, Ref, Symbol, Value, View};

/// The first and the last position of each symbol in the dictionary.
type Positions = HashMap<Symbol, [usize; 2]>;

pub(super) struct Encoder {
    bytes: Vec<u8>,
    packages: HashMap<Package, u64>,
    dictionary: Cow<'static, [Symbol]>,
    positions: Cow<'static, Positions>,
    last_name: &'static [u8],
    symbols: HashMap<Symbol, u64>,
    /// The objects that the value reaches by two paths, and the number of each that is written.
    shared: HashMap<u64, Option<u64>>,
    shared_count: u64,
}

impl Encoder {
    pub(super) fn encode(content: Content, packages: &[Package], value: &Value) -> Vec<u8> {
        static FIRST_POSITIONS: Lazy<Positions> = Lazy::new(|| {
            let mut positions = Positions::new();
            for (at, &symbol) in FIRST_DICTIONARY.iter().enumerate() {
                positions.entry(symbol).or_insert([at; 2])[1] = at;
            }
            positions
        });
        let mut encoder = Self {
            bytes: content.magic().to_vec(),
            packages: HashMap::new(),
            dictionary: Cow::Borrowed(&FIRST_DICTIONARY),
            positions: Cow::Borrowed(&FIRST_POSITIONS),
            last_name: b"",
            symbols: FIRST_SYMBOLS.into_iter().zip(0..).collect(),
            shared: HashMap::new(),
            shared_count: 0,
        };
        encoder.number(content.version());
        let used = encoder.survey(value.as_ref());
        encoder.packages(content, FIRST_PACKAGES.iter().chain(packages).copied().chain(used));
        encoder.value(value.as_ref());
        let checksum = crc32fast::hash(&encoder.bytes);
        encoder.bytes.extend(checksum.to_le_bytes());
        encoder.bytes
    }

    /// Finds what `value` shares, and gives its symbols' packages in the order they appear.
    fn survey(&mut self, value: Ref) -> Vec<Package> {
        let (mut objects, mut symbols) = (HashSet::new(), HashSet::new());
        let mut packages = Vec::new();
        let mut pending = vec![value];
        while let Some(part) = pending.pop() {
            match part.view() {
                _ if part.may_be_aliased() && !objects.insert(part.identity()) => {
                    self.shared.insert(part.identity(), None);
                }
                View::Cons(car, cdr) => pending.extend([cdr, car]),
                View::Symbol(symbol) if symbols.insert(symbol) => packages.push(symbol.package()),
                _ => {}
            }
        }
        packages
    }

    fn packages(&mut self, content: Content, wanted: impl Iterator<Item = Package>) {
        if content == Content::World {
            Package::define_standard();
        }
        let imports =
            |package: Package| if content == Content::World { package.imports() } else { &[] };
        // Each package comes after those that it imports from.
        let mut order = Vec::new();
        for package in wanted {
            let mut pending = vec![(package, imports(package).iter())];
            while let Some((package, rest)) = pending.last_mut() {
                if self.packages.contains_key(package) {
                    pending.pop();
                } else if let Some(home) = rest.next().map(|symbol| symbol.package()) {
                    pending.push((home, imports(home).iter()));
                } else {
                    self.packages.insert(*package, order.len() as u64);
                    order.push(*package);
                }
            }
        }
        let listed = &order[if content == Content::World { 0 } else { FIRST_PACKAGES.len() }..];
        self.number(listed.len() as u64);
        for package in listed {
            self.bytes(package.name());
            if content == Content::World {
                self.imports(package.imports());
            }
        }
    }

    /// Most packages import much the same symbols, so runs from earlier lists cover most of one.
    fn imports(&mut self, mut imports: &[Symbol]) {
        self.number(imports.len() as u64);
        while let Some(&symbol) = imports.first() {
            let run = |at: usize| {
                (self.dictionary[at..].iter().zip(imports).take_while(|(x, y)| x == y).count(), at)
            };
            let longest =
                self.positions.get(&symbol).map(|&[first, last]| run(first).max(run(last)));
            if let Some((length, at)) = longest {
                self.head(tag::LISTED_SYMBOL, at as u64);
                self.number(length as u64 - 1);
            } else {
                self.named_symbol(symbol);
            }
            let written;
            (written, imports) = imports.split_at(longest.map_or(1, |(length, _)| length));
            for &symbol in written {
                let at = self.dictionary.len();
                self.positions.to_mut().entry(symbol).or_insert([at; 2])[1] = at;
                self.dictionary.to_mut().push(symbol);
            }
        }
    }

    fn value(&mut self, value: Ref) {
        let mut pending = vec![value];
        while let Some(part) = pending.pop() {
            if part.may_be_aliased()
                && let Some(number) = self.shared.get_mut(&part.identity())
            {
                if let Some(number) = *number {
                    self.head(tag::AGAIN, number);
                    continue;
                }
                *number = Some(self.shared_count);
                self.shared_count += 1;
                self.head(tag::OTHER, other::SHARED);
            }
            match part.view() {
                View::Fixnum(n) => self.fixnum(n),
                View::Bignum(n) => self.integer(n),
                View::Ratio(ratio) => self.rational(ratio),
                View::Complex(complex) => {
                    self.head(tag::OTHER, other::COMPLEX);
                    self.rational(&complex.real);
                    self.rational(&complex.imaginary);
                }
                View::Character(code) => {
                    self.head(tag::OTHER, other::CHARACTER);
                    self.bytes.push(code);
                }
                View::String(text) => {
                    self.head(tag::STRING, text.len() as u64);
                    self.bytes.extend_from_slice(text);
                }
                View::Symbol(symbol) => self.symbol(symbol),
                View::Array(_) => panic!("a mutable array has no encoding"),
                View::Cons(first, mut rest) => {
                    let start = pending.len();
                    pending.push(first);
                    while let Some((car, cdr)) = rest.as_cons()
                        && !(rest.may_be_aliased() && self.shared.contains_key(&rest.identity()))
                    {
                        pending.push(car);
                        rest = cdr;
                    }
                    let length = (pending.len() - start) as u64;
                    self.head(tag::LIST, 2 * length + u64::from(!rest.is_nil()));
                    pending.extend((!rest.is_nil()).then_some(rest));
                    pending[start..].reverse();
                }
            }
        }
    }

    fn symbol(&mut self, symbol: Symbol) {
        if let Some(&number) = self.symbols.get(&symbol) {
            return self.head(tag::KNOWN_SYMBOL, number);
        }
        self.symbols.insert(symbol, self.symbols.len() as u64);
        match self.positions.get(&symbol) {
            Some(&[first, _]) => self.head(tag::LISTED_SYMBOL, first as u64),
            None => self.named_symbol(symbol),
        }
    }

    fn named_symbol(&mut self, symbol: Symbol) {
        let name = symbol.name();
        let pairs = name.iter().zip(std::mem::replace(&mut self.last_name, name));
        let common = pairs.take(u8::MAX.into()).take_while(|(x, y)| x == y).count();
        self.head(tag::NAMED_SYMBOL, self.packages[&symbol.package()]);
        self.bytes.push(common as u8);
        self.bytes(&name[common..]);
    }

    fn rational(&mut self, ratio: &BigRational) {
        if ratio.is_integer() {
            return self.integer(ratio.numer());
        }
        self.head(tag::OTHER, other::RATIO);
        self.integer(ratio.numer());
        self.integer(ratio.denom());
    }

    fn integer(&mut self, n: &BigInt) {
        match n.to_i64() {
            Some(n) => self.fixnum(n),
            None => self.large_integer(n),
        }
    }

    fn fixnum(&mut self, n: i64) {
        let zigzag = (n << 1 ^ n >> 63) as u64;
        if zigzag.leading_zeros() >= tag::BITS {
            self.head(tag::INTEGER, zigzag);
        } else {
            self.large_integer(&n.into());
        }
    }

    fn large_integer(&mut self, n: &BigInt) {
        self.head(
            tag::OTHER,
            if n.sign() == Sign::Minus { other::NEGATIVE } else { other::POSITIVE },
        );
        self.bytes(&n.magnitude().to_bytes_le());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }

    fn head(&mut self, tag: u64, n: u64) {
        self.number(n << tag::BITS | tag);
    }

    fn number(&mut self, mut n: u64) {
        while n >= 0x80 {
            self.bytes.push(n as u8 | 0x80);
            n >>= 7;
        }
        self.bytes.push(n as u8);
    }
}
