//! Packages: shared by the whole process, and safe under threads.
//!
//! Releases of ACL2 differ in `*acl2-exports*`, so one `defpkg` can have several lists of imports.
//! A front end [replaces](Package::redefine) the list when it changes to another release. Worlds
//! that are loaded side by side [merge](Package::merge) theirs.

use std::collections::BTreeSet;
use std::sync::{Mutex, RwLock, RwLockReadGuard};

use hashbrown::{HashMap, HashSet};
use once_cell::sync::{Lazy, OnceCell};

use crate::{EvalError, Failure, Symbol, Value};

/// An ACL2 package.
///
/// ```
/// use aij_core::{Package, Symbol};
///
/// Package::define_standard();
/// let shapes = Package::define("SHAPES", &[Symbol::CAR])?;
/// assert_eq!(shapes.intern("CAR"), Symbol::CAR);
/// assert_ne!(shapes.intern("CDR"), Symbol::CDR);
/// # Ok::<(), aij_core::PackageError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Package(u32);

/// Why a package could not be defined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackageError {
    /// The name is empty, or has a lower-case or non-standard character.
    #[error("{0:?} is not a package name: it needs standard characters and no lower case")]
    InvalidName(String),
    /// KEYWORD, COMMON-LISP and ACL2 come first, in that order.
    #[error("package {expected} must be defined before {found}")]
    OutOfOrder {
        /// The package that is next.
        expected: String,
        /// The package that was given.
        found: String,
    },
    /// KEYWORD and COMMON-LISP import nothing, and ACL2 only from COMMON-LISP.
    #[error("package {0} cannot import {1}")]
    ForbiddenImport(String, Symbol),
    /// A symbol is in the imports twice.
    #[error("package {0} imports {1} twice")]
    RepeatedImport(String, Symbol),
    /// The package exists with other imports.
    #[error("package {0} is already defined, with other imports")]
    Conflict(String),
}

struct Entry {
    name: Value,
    table: RwLock<Table>,
}

#[derive(Default)]
struct Table {
    /// `None` for one of the first three packages until it is defined.
    imports: Option<&'static [Symbol]>,
    symbols: HashMap<&'static [u8], Symbol>,
    /// The names on which merged definitions disagree. None of them is imported.
    ambiguous_names: BTreeSet<&'static [u8]>,
}

impl Entry {
    fn new(name: &[u8], symbols: impl Iterator<Item = Symbol>) -> Self {
        let symbols = symbols.map(|symbol| (symbol.name(), symbol)).collect();
        Self { name: Value::string(name), table: Table { symbols, ..Table::default() }.into() }
    }
}

impl Table {
    fn set_imports(&mut self, imports: &[Symbol]) {
        for previous in self.imports.into_iter().flatten() {
            self.symbols.remove(previous.name());
        }
        self.symbols.extend(imports.iter().map(|&symbol| (symbol.name(), symbol)));
        self.imports = Some(Box::leak(imports.into()));
    }

    /// Drops the imports that `imports` lacks, and records each name on which the two disagree.
    fn intersect_imports(&mut self, imports: &[Symbol]) {
        let current = self.imports.unwrap_or_default();
        let [ours, theirs] = [current, imports].map(|list| list.iter().collect::<HashSet<_>>());
        self.ambiguous_names.extend(ours.symmetric_difference(&theirs).map(|symbol| symbol.name()));
        let is_common = |symbol: &Symbol| !self.ambiguous_names.contains(symbol.name());
        let common: Vec<_> = current.iter().copied().filter(is_common).collect();
        if common.len() < current.len() {
            self.set_imports(&common);
        }
    }
}

/// What to do when a package is defined again with other imports.
#[derive(Clone, Copy, PartialEq)]
enum OnConflict {
    Fail,
    Replace,
    Merge,
}

const FIRST: [(Package, &str); 3] =
    [(Package::KEYWORD, "KEYWORD"), (Package::COMMON_LISP, "COMMON-LISP"), (Package::ACL2, "ACL2")];

static PACKAGES: Lazy<boxcar::Vec<Entry>> = Lazy::new(|| {
    let known_in = |package| Symbol::known().filter(move |symbol| symbol.package() == package);
    FIRST.iter().map(|&(package, name)| Entry::new(name.as_bytes(), known_in(package))).collect()
});

static DEFINED: Lazy<RwLock<HashMap<&'static [u8], Package>>> = Lazy::new(RwLock::default);

/// No code panics while it holds one of this module's locks.
const UNPOISONED: &str = "the package tables are never left half-changed";

impl Package {
    /// The package of keywords.
    pub const KEYWORD: Self = Self(0);
    /// The package of Common Lisp's symbols.
    pub const COMMON_LISP: Self = Self(1);
    /// ACL2's main package.
    pub const ACL2: Self = Self(2);

    /// The names that package ACL2 imports from COMMON-LISP up to ACL2 8.7, and owns after that.
    pub const MOVED_NAMES: [&str; 5] = ["ABS", "CODE-CHAR", "COERCE", "EXPT", "SIGNUM"];

    /// Defines a package. Defining it again with the same imports does nothing.
    ///
    /// Of two imports with one name, the later wins.
    pub fn define(name: impl AsRef<[u8]>, imports: &[Symbol]) -> Result<Self, PackageError> {
        Self::define_with(name.as_ref(), imports, OnConflict::Fail)
    }

    /// As [`define`](Self::define), but `imports` replaces the imports of an earlier definition.
    /// Symbols that were read under that definition keep their identity.
    pub fn redefine(name: impl AsRef<[u8]>, imports: &[Symbol]) -> Result<Self, PackageError> {
        Self::define_with(name.as_ref(), imports, OnConflict::Replace)
    }

    /// As [`define`](Self::define), but an earlier definition with other imports stays valid too.
    /// The package then imports what both import, and each other name is
    /// [ambiguous](Self::check_name). Definitions of ACL2 may differ only in
    /// [`MOVED_NAMES`](Self::MOVED_NAMES).
    pub fn merge(name: impl AsRef<[u8]>, imports: &[Symbol]) -> Result<Self, PackageError> {
        Self::define_with(name.as_ref(), imports, OnConflict::Merge)
    }

    fn define_with(
        name: &[u8],
        imports: &[Symbol],
        on_conflict: OnConflict,
    ) -> Result<Self, PackageError> {
        static DEFINING: Mutex<()> = Mutex::new(());
        let _lock = DEFINING.lock().expect(UNPOISONED);
        let text = || String::from_utf8_lossy(name).into_owned();
        let existing = Self::find(name);
        if let Some(package) = existing {
            let is_unmoved = |symbol: &&Symbol| !symbol.has_moved_name();
            let is_compatible = match package {
                Self::ACL2 => package
                    .imports()
                    .iter()
                    .filter(is_unmoved)
                    .eq(imports.iter().filter(is_unmoved)),
                _ => true,
            };
            if package.imports() == imports {
                return Ok(package);
            } else if on_conflict == OnConflict::Fail || !is_compatible {
                return Err(PackageError::Conflict(text()));
            }
        } else if !Self::is_valid_name(name) {
            return Err(PackageError::InvalidName(text()));
        } else if let Some(&(_, expected)) = FIRST.iter().find(|(first, _)| !first.is_defined())
            && name != expected.as_bytes()
        {
            return Err(PackageError::OutOfOrder { expected: expected.into(), found: text() });
        }
        let first = FIRST.iter().find(|(_, first)| name == first.as_bytes()).map(|first| first.0);
        let mut seen = HashSet::with_capacity(imports.len());
        for &import in imports {
            let is_allowed = match first {
                Some(package) => package == Self::ACL2 && import.package() == Self::COMMON_LISP,
                // The encoder orders packages by their imports, so those must form no cycle.
                None => existing != Some(import.package()),
            };
            if !is_allowed {
                return Err(PackageError::ForbiddenImport(text(), import));
            } else if !seen.insert(import) {
                return Err(PackageError::RepeatedImport(text(), import));
            }
        }

        let create = || Self(PACKAGES.push(Entry::new(name, std::iter::empty())) as u32);
        let package = existing.or(first).unwrap_or_else(create);
        let mut table = package.entry().table.write().expect(UNPOISONED);
        if existing.is_some() && on_conflict == OnConflict::Merge {
            table.intersect_imports(imports);
        } else {
            table.set_imports(imports);
            table.ambiguous_names.clear();
        }
        drop(table);
        DEFINED.write().expect(UNPOISONED).insert(package.name(), package);
        Ok(package)
    }

    /// Defines KEYWORD, COMMON-LISP and ACL2 as ACL2 has them, unless they are defined.
    pub fn define_standard() {
        static DONE: OnceCell<()> = OnceCell::new();
        DONE.get_or_init(|| {
            let names = include_str!("common-lisp-symbols.txt").split_ascii_whitespace();
            let lisp: Vec<_> = names.map(|name| Self::COMMON_LISP.intern(name)).collect();
            for (package, name) in FIRST {
                // The one possible error is that the caller has defined ACL2 differently.
                let _ = Self::define(name, if package == Self::ACL2 { &lisp } else { &[] });
            }
        });
    }

    /// Whether ACL2 allows `name` for a package.
    pub fn is_valid_name(name: &[u8]) -> bool {
        let allowed = |c: &u8| matches!(c, b'\n' | b' '..=b'~') && !c.is_ascii_lowercase();
        !name.is_empty() && name.iter().all(allowed)
    }

    /// The defined package with this name.
    pub fn find(name: impl AsRef<[u8]>) -> Option<Self> {
        DEFINED.read().expect(UNPOISONED).get(name.as_ref()).copied()
    }

    /// Fails if [merged](Self::merge) definitions disagree on the symbol that `name` denotes.
    pub fn check_name(self, name: &[u8]) -> Result<(), EvalError> {
        if !self.table().ambiguous_names.contains(name) {
            return Ok(());
        }
        let [package, name] = [self.name(), name].map(String::from_utf8_lossy);
        let message =
            format!("the loaded worlds define package {package} with different imports for {name}");
        Err(Failure::HardError { context: Symbol::acl2("INTERN").into(), message }.into())
    }

    /// Fails if [merged](Self::merge) definitions disagree on any import.
    pub fn check_imports(self) -> Result<(), EvalError> {
        let first = self.table().ambiguous_names.first().copied();
        first.map_or(Ok(()), |name| self.check_name(name))
    }

    /// The symbol that `name` denotes here: an import, or one of this package's own.
    pub fn intern(self, name: impl AsRef<[u8]>) -> Symbol {
        let name = name.as_ref();
        self.find_symbol(name).unwrap_or_else(|| {
            let symbols = &mut self.entry().table.write().expect(UNPOISONED).symbols;
            // Another thread may have interned it between the two locks.
            symbols.get(name).copied().unwrap_or_else(|| {
                let symbol = Symbol::create(self, name);
                symbols.insert(symbol.name(), symbol);
                symbol
            })
        })
    }

    /// The symbol that `name` denotes here, if it has been interned or imported.
    pub fn find_symbol(self, name: impl AsRef<[u8]>) -> Option<Symbol> {
        self.table().symbols.get(name.as_ref()).copied()
    }

    /// The package's name.
    pub fn name(self) -> &'static [u8] {
        self.name_value().as_string().expect("a name is a string")
    }

    /// The package's name, as an ACL2 string.
    pub fn name_value(self) -> &'static Value {
        &self.entry().name
    }

    /// The imported symbols, in the order they were given.
    pub fn imports(self) -> &'static [Symbol] {
        self.table().imports.unwrap_or_default()
    }

    /// Whether the package is defined. Only the first three exist before that.
    pub fn is_defined(self) -> bool {
        self.table().imports.is_some()
    }

    /// The package's place in the order of definition.
    pub const fn index(self) -> u32 {
        self.0
    }

    /// The package with this index, if there is one.
    pub fn from_index(index: u32) -> Option<Self> {
        PACKAGES.get(index as usize).map(|_| Self(index))
    }

    fn entry(self) -> &'static Entry {
        &PACKAGES[self.0 as usize]
    }

    fn table(self) -> RwLockReadGuard<'static, Table> {
        self.entry().table.read().expect(UNPOISONED)
    }
}

impl Symbol {
    /// Whether the symbol's name is one of [`Package::MOVED_NAMES`].
    pub(crate) fn has_moved_name(self) -> bool {
        Package::MOVED_NAMES.iter().any(|name| name.as_bytes() == self.name())
    }
}
