//! Symbols: interned once for the whole process, and never freed.

mod known;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::sync::Lazy;

use crate::{EvalError, Failure, Limits, Package, Value};

/// An ACL2 symbol. Equal symbols have one index, whichever thread interned them.
///
/// ```
/// use aij_core::{Package, Symbol};
///
/// assert_eq!(Symbol::acl2("CAR"), Symbol::CAR);
/// assert_eq!(Symbol::CAR.package(), Package::COMMON_LISP);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Symbol(u32);

struct Entry {
    package: Package,
    name: Value,
}

static SYMBOLS: Lazy<boxcar::Vec<Entry>> = Lazy::new(|| {
    known::ALL.iter().map(|&(package, name)| Entry { package, name: Value::string(name) }).collect()
});

/// The memory that the interned symbols take.
static FOOTPRINT: AtomicUsize = AtomicUsize::new(0);
/// What a symbol takes beside its name: an entry, a string's header, and a slot in a table that
/// doubles as it grows.
const OVERHEAD: usize = 128;

impl Package {
    /// As [`intern`](Self::intern), for a name that comes from a program's input. Fails if the
    /// symbol is new, and all symbols together would exceed their limit.
    #[inline]
    pub fn try_intern(self, name: &[u8]) -> Result<Symbol, EvalError> {
        if let Some(symbol) = self.find_symbol(name) {
            return Ok(symbol);
        }
        let limit = Limits::on_symbols();
        if FOOTPRINT.load(Relaxed) + OVERHEAD + name.len() > limit {
            return Err(Failure::HeapExhausted(limit).into());
        }
        Ok(self.intern(name))
    }
}

impl Symbol {
    /// The symbol that `name` denotes in package ACL2. If that package is not defined yet, the
    /// standard one is.
    pub fn acl2(name: impl AsRef<[u8]>) -> Self {
        Package::define_standard();
        Package::ACL2.intern(name)
    }

    /// The keyword with this name.
    pub fn keyword(name: impl AsRef<[u8]>) -> Self {
        Package::KEYWORD.intern(name)
    }

    /// The symbol's name.
    pub fn name(self) -> &'static [u8] {
        self.name_value().as_string().expect("a name is a string")
    }

    /// The symbol's name, as an ACL2 string.
    pub fn name_value(self) -> &'static Value {
        &SYMBOLS[self.0 as usize].name
    }

    /// The symbol's home package.
    pub fn package(self) -> Package {
        SYMBOLS[self.0 as usize].package
    }

    /// Whether the symbol is in package KEYWORD.
    pub fn is_keyword(self) -> bool {
        self.package() == Package::KEYWORD
    }

    /// A small number that stands for this symbol in this process. `NIL` is 0 and `T` is 1.
    pub const fn index(self) -> u32 {
        self.0
    }

    /// The symbol with this index, if there is one.
    pub fn from_index(index: u32) -> Option<Self> {
        SYMBOLS.get(index as usize).map(|_| Self(index))
    }

    pub(crate) const fn at(index: u32) -> Self {
        Self(index)
    }

    /// A new symbol, which the caller enters in `package`.
    pub(crate) fn create(package: Package, name: &[u8]) -> Self {
        FOOTPRINT.fetch_add(OVERHEAD + name.len(), Relaxed);
        let index = SYMBOLS.push(Entry { package, name: Value::string(name) });
        Self(u32::try_from(index).expect("memory ends before 2^32 symbols"))
    }

    /// The symbols that exist before any is interned.
    pub(crate) fn known() -> impl Iterator<Item = Self> {
        (0..known::ALL.len() as u32).map(Self)
    }
}
