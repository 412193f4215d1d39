//! Finds the `mbe`s and code equations that will run although no certificate vouches for them.

use std::path::Path;

use aij_core::linkage::{Linker, Version};
use aij_core::term::TermView;
use aij_core::{Class, Definition, Guards, Package, Symbol, Value, World};
use hashbrown::{HashMap, HashSet};

use crate::library;

/// How many items a note names.
const MAX_NAMED_ITEMS: usize = 3;

/// What comes from books that have no current certificate.
#[derive(Default)]
pub struct Unproved {
    /// The file name of the book that verifies each function's guards, or proves each theorem.
    books: HashMap<Symbol, String>,
    /// The theorem by which each function runs, certified or not.
    pub equations: HashMap<Symbol, Symbol>,
}

impl Unproved {
    /// Records that the proofs for `names` are in the uncertified `book`.
    pub fn add_book(&mut self, book: &Path, names: impl IntoIterator<Item = Symbol>) {
        let book = book.file_name().unwrap_or_default().to_string_lossy();
        self.books.extend(names.into_iter().map(|name| (name, book.to_string())));
    }

    /// What to tell the user, if `targets` can reach an `:exec` branch or an equation of such a book.
    pub fn describe(&self, world: &World, targets: &[Symbol], guards: Guards) -> Option<String> {
        let linker = Linker::new(world, guards);
        let mut pending: Vec<_> = targets.iter().rev().map(|&f| (linker.entry(f), f)).collect();
        let mut seen: HashSet<_> = pending.iter().copied().collect();
        let (mut items, mut books, mut reported) = (Vec::new(), Vec::new(), HashSet::new());
        // A helper, such as the function for a `loop$`, has part of the body of its `owner`.
        while let Some((instance, owner)) = pending.pop() {
            let runs_exec = matches!(instance.version, Version::Exec | Version::Raw)
                && world.get(instance.name).is_some_and(|f| has_verified_mbe(f));
            let item = match self.equations.get(&owner) {
                Some(&theorem) => Some((theorem, "the code equation")),
                None => runs_exec.then_some((owner, "the `mbe` in")),
            };
            if let Some((name, kind)) = item
                && let Some(book) = self.books.get(&name)
                && reported.insert(name)
            {
                items.push(format!("{kind} `{name}`"));
                books.extend((!books.contains(book)).then(|| book.clone()));
            }
            for callee in linker.callees(instance) {
                let next = (callee, if callee.name.is_keyword() { owner } else { callee.name });
                let is_prelude = library::is_helper(next.1) && !next.1.is_keyword();
                pending.extend((!is_prelude && seen.insert(next)).then_some(next));
            }
        }
        let verb = if books.len() == 1 { "has" } else { "have" };
        (!items.is_empty()).then(|| {
            let (books, items) = (enumerate(&books), enumerate(&items));
            format!(
                "note: {books} {verb} no current certificate, so atj trusts {items} without proof"
            )
        })
    }
}

/// Whether `function` has an `mbe` that its guard proof covers, other than those of ACL2's own
/// equality variants, such as `member`.
fn has_verified_mbe(function: &Definition) -> bool {
    let is_variant = |name: Symbol| {
        let suffixes = [&b"-EQ-EXEC"[..], b"-EQL-EXEC"];
        name.package() == Package::ACL2 && suffixes.iter().any(|end| name.name().ends_with(end))
    };
    let mut calls = function.term().into_iter().flat_map(|body| body.calls());
    function.class == Class::Verified
        && calls.any(|(callee, arguments)| {
            let Some([key, exec, _]) = arguments.exactly() else { return false };
            callee == Symbol::RETURN_LAST
                && key.as_constant().and_then(Value::as_symbol) == Some(Symbol::MBE1_RAW)
                && !matches!(exec.view(), TermView::Call(name, _) if is_variant(name))
        })
}

/// `a`, `a and b`, or `a, b, c and 2 more`.
fn enumerate(items: &[String]) -> String {
    match items {
        [first @ .., last] if (1..MAX_NAMED_ITEMS).contains(&first.len()) => {
            format!("{} and {last}", first.join(", "))
        }
        _ if items.len() > MAX_NAMED_ITEMS => {
            let (named, others) = items.split_at(MAX_NAMED_ITEMS);
            format!("{} and {} more", named.join(", "), others.len())
        }
        _ => items.concat(),
    }
}
