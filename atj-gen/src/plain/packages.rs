//! The packages that ACL2 starts with, and those that `defpkg` adds.

use aij_core::{Package, Symbol, Value};
use once_cell::sync::Lazy;

use super::problem::{Outcome, Problem};
use super::syntax::{elements, show};

/// The value of `*acl2-exports*`.
pub(super) static ACL2_EXPORTS: Lazy<Vec<Symbol>> = Lazy::new(|| {
    include_str!("acl2-exports.txt").split_ascii_whitespace().map(Symbol::acl2).collect()
});

/// Defines the packages that ACL2 8.7 starts with, and returns them in ACL2's order.
///
/// One that this process has defined already, from a world of another version, stays as it is.
pub fn standard_packages() -> Vec<Package> {
    Package::define_standard();
    let mut packages = vec![Package::KEYWORD, Package::COMMON_LISP, Package::ACL2];
    for name in ["ACL2-OUTPUT-CHANNEL", "ACL2-INPUT-CHANNEL", "ACL2-PC", "BIB", "ACL2-USER"] {
        let define = || {
            let user_imports = || sorted([&ACL2_EXPORTS, Package::ACL2.imports()].concat());
            let imports = if name == "ACL2-USER" { user_imports() } else { Vec::new() };
            Package::define(name, &imports).ok()
        };
        packages.extend(Package::find(name).or_else(define));
    }
    packages
}

/// Defines the package `name`, which imports the symbols in the list `imports`. It may differ from
/// a package that this process has defined for another book, unless that one is in `known`.
pub(super) fn define(name: &[u8], imports: &Value, known: &[Package]) -> Outcome<Package> {
    let symbols = elements(imports).and_then(|all| all.iter().map(|x| x.as_symbol()).collect());
    let symbols = sorted(symbols.ok_or_else(|| {
        let shown = show(imports.clone());
        Problem::invalid(format!("a package imports a list of symbols, and not {shown}"))
    })?);
    if let Some(pair) = symbols.windows(2).find(|pair| pair[0].name() == pair[1].name()) {
        let (first, second) = (show(pair[0]), show(pair[1]));
        return Err(Problem::invalid(format!("a package cannot import both {first} and {second}")));
    }
    let defined = match known.iter().any(|package| package.name() == name) {
        true => Package::define(name, &symbols),
        false => Package::redefine(name, &symbols),
    };
    defined.map_err(|error| Problem::invalid(error.to_string()))
}

/// The order that `pkg-imports` gives.
fn sorted(mut symbols: Vec<Symbol>) -> Vec<Symbol> {
    symbols.sort_by_cached_key(|symbol| (symbol.name(), symbol.package().name()));
    symbols.dedup();
    symbols
}
