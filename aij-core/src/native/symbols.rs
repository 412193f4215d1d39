//! Natives on symbols and packages, and the order of all values.

use super::Made;
use super::strings::first_lesser;
use crate::{EvalError, Failure, Heap, Package, Ref, Symbol};

pub(super) fn name<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    x.as_symbol().map_or_else(|| heap.string(b""), |symbol| Ok(symbol.name_value().as_ref()))
}

pub(super) fn package_name<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    let package = x.as_symbol().map(Symbol::package);
    package.map_or_else(|| heap.string(b""), |package| Ok(package.name_value().as_ref()))
}

pub(super) fn intern<'h>(_: &Heap, name: Ref, neighbour: Ref) -> Made<'h> {
    let (Some(name), Some(neighbour)) = (name.as_string(), neighbour.as_symbol()) else {
        return Ok(Ref::NIL);
    };
    neighbour.package().check_name(name)?;
    neighbour.package().try_intern(name).map(Ref::symbol)
}

pub(super) fn imports<'h>(heap: &'h Heap, name: Ref<'h>) -> Made<'h> {
    let package = package_named(name)?;
    package.map(Package::check_imports).transpose()?;
    let imports = package.map_or(&[][..], Package::imports);
    heap.list(imports.iter().copied().map(Ref::symbol), Ref::NIL)
}

pub(super) fn witness<'h>(_: &Heap, name: Ref) -> Made<'h> {
    let package = package_named(name)?.unwrap_or(Package::ACL2);
    Ok(Ref::symbol(package.intern(Symbol::ACL2_PKG_WITNESS.name())))
}

/// `None` if `name` is not a string. The logic does not say what an unknown package holds.
fn package_named(name: Ref) -> Result<Option<Package>, EvalError> {
    let undefined = || Failure::UndefinedPackage(name.to_value()).into();
    name.as_string().map(|text| Package::find(text).ok_or_else(undefined)).transpose()
}

/// `symbol<`, whose true value is where the names differ.
pub(super) fn less<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    let symbols = [x, y].map(Ref::as_symbol);
    let mut names = symbols.map(|symbol| symbol.map_or(&[][..], Symbol::name));
    if names[0] == names[1] {
        names = symbols.map(|symbol| symbol.map_or(&[][..], |symbol| symbol.package().name()));
    }
    first_lesser(heap, names[0], names[1])
}

/// Two conses fall through to `bad-atom<=`, which is false of them.
pub(super) fn alphorder(x: Ref, y: Ref) -> bool {
    x.as_cons().is_none() && x <= y
}
