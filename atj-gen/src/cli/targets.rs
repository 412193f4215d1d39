//! From the names that a user gives to functions of the book.

use aij_core::Symbol;
use atj_gen::book::Book;
use atj_gen::diagnostic::Diagnostic;

use super::arguments::TargetArguments;

/// The functions that the user named, or else the book's own.
pub fn chosen(book: &mut Book, chosen: &TargetArguments) -> Result<Vec<Symbol>, Vec<Diagnostic>> {
    if chosen.functions.is_empty() {
        let own = if chosen.all { book.all_functions()? } else { book.own_functions() };
        let none = Diagnostic::new(format!("{} itself defines no function", book.path().display()))
            .help("name the functions that you want, after the book");
        return if own.is_empty() { Err(none.into()) } else { Ok(own) };
    }
    let (mut names, mut problems) = (Vec::new(), Vec::new());
    for text in &chosen.functions {
        match super::read_name(text, "function", book.form_package()) {
            Ok(name) => names.push(name),
            Err(problem) => problems.push(problem),
        }
    }
    match named(book, &names) {
        Ok(targets) if problems.is_empty() => Ok(targets),
        found => Err([problems, found.err().unwrap_or_default()].concat()),
    }
}

/// The functions that `names` stand for, each once.
pub fn named(book: &mut Book, names: &[Symbol]) -> Result<Vec<Symbol>, Vec<Diagnostic>> {
    let mut functions = book.resolve_names(names)?;
    let mut seen = hashbrown::HashSet::new();
    functions.retain(|&function| seen.insert(function));
    let world = book.world_for(&functions)?;
    let missing = functions.iter().filter(|&&name| world.get(name).is_none()).map(|name| {
        let problem =
            Diagnostic::new(format!("{} has no function `{name}`", book.path().display()));
        match book.own_functions().into_iter().find(|own| own.name() == name.name()) {
            Some(namesake) => {
                problem.help(format!("names are read in package ACL2: try `{namesake}`"))
            }
            None => problem,
        }
    });
    let problems: Vec<_> = missing.collect();
    if problems.is_empty() { Ok(functions) } else { Err(problems) }
}
