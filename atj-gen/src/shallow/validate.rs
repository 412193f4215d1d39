//! What shallow Java refuses, and how it says so.

use aij_core::{Definition, Guards, Symbol};

use super::declarations::{Declarations, DeclaredType, Signature};
use super::program::Program;
use super::rep::Rep;
use crate::diagnostic::Diagnostic;
use crate::select::Selection;

/// A constructor has room for 127 `long`s. ACL2 itself allows 32 values.
const MOST_OUTPUTS: usize = 127;
/// With more, the code that passes them on would not fit a method.
const MOST_LIVE_VALUES: usize = 1500;

/// `declarations`, unless the selection runs in the logic, where none apply.
pub fn effective<'d>(
    selection: &Selection,
    declarations: &'d Declarations,
) -> Result<Option<&'d Declarations>, Vec<Diagnostic>> {
    if selection.guards() == Guards::Ignore {
        let conflict = Diagnostic::new("code with no AIJ types cannot ignore guards");
        let conflict = conflict.note("declared types hold only under the guards");
        return if declarations.no_aij_types { Err(conflict.into()) } else { Ok(None) };
    }
    let untyped = selection
        .world()
        .targets
        .iter()
        .filter(|&&target| declarations.no_aij_types && !declarations.is_plain_java(target));
    let report = |target| {
        Diagnostic::new(format!("`{target}` has a type that needs the runtime"))
            .help("declare it with only `:j...` types, `:aboolean` and `:acharacter`")
    };
    let problems: Vec<_> = untyped.map(report).collect();
    if problems.is_empty() { Ok(Some(declarations)) } else { Err(problems) }
}

/// Checks that each of these functions can have its declared types.
pub fn check(functions: &[Definition], declarations: &Declarations) -> Result<(), Vec<Diagnostic>> {
    let problems = functions.iter().filter_map(|function| {
        let signatures = declarations.types.get(&function.name).map_or(&[][..], Vec::as_slice);
        let reason = if function.outputs > MOST_OUTPUTS {
            Some(format!("it returns more than {MOST_OUTPUTS} values"))
        } else {
            (0..signatures.len())
                .find_map(|index| mismatch(function, &signatures[index], &signatures[..index]))
        };
        Some(cannot(function.name).note(reason?))
    });
    let problems: Vec<_> = problems.collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn mismatch(
    function: &Definition,
    Signature { inputs, outputs }: &Signature,
    earlier: &[Signature],
) -> Option<String> {
    let is_misnamed = |(index, output): (usize, &super::Output)| {
        output.updates.is_some_and(|formal| {
            !matches!(output.ty, DeclaredType::Array(_))
                || inputs.get(formal) != Some(&output.ty)
                || outputs[..index].iter().any(|other| other.updates == output.updates)
        })
    };
    let java_types = |inputs: &[DeclaredType]| -> Vec<_> {
        inputs.iter().map(|&ty| Rep::from(ty).java()).collect()
    };
    if (inputs.len(), outputs.len()) != (function.formals.len(), function.outputs) {
        let (formals, values) = (function.formals.len(), function.outputs);
        Some(format!(
            "it has {formals} formal(s) and {values} value(s), but a declared type has {} and {}",
            inputs.len(),
            outputs.len()
        ))
    } else if outputs.iter().enumerate().any(is_misnamed) {
        Some("an output that names a formal must be an array of that formal's type, and name it alone".into())
    } else {
        let repeats = earlier.iter().any(|other| java_types(&other.inputs) == java_types(inputs));
        repeats.then(|| "two of its declared types have the same inputs in Java".into())
    }
}

/// Reports the first function that keeps more values alive than a method can pass on.
pub fn too_wide(program: &Program) -> Option<Diagnostic> {
    let method = program.methods.iter().find(|method| method.params.len() > MOST_LIVE_VALUES)?;
    Some(
        cannot(method.function)
            .note(format!("it has more than {MOST_LIVE_VALUES} variables in use at once")),
    )
}

/// For a function that would hold a floating-point number as an ACL2 value.
pub fn boxes_float(function: Symbol) -> Diagnostic {
    cannot(function)
        .note("it uses a Java `float` or `double` as an ACL2 value, and none stands for one")
        .help("declare the type of each function that takes or returns one")
}

/// For a function that `:no-aij-types` rules out.
pub fn needs_runtime(function: Symbol) -> Diagnostic {
    Diagnostic::new(format!("`{function}` cannot be written with no AIJ types"))
        .note("it, or a function that it calls, computes with ACL2 values")
        .help(
            "use only the Java models, booleans and characters, and declare every function's type",
        )
}

/// For a function that `:no-aij-types` rules out only because guards are checked.
pub fn guard_needs_runtime(function: Symbol) -> Diagnostic {
    Diagnostic::new(format!("the guard of `{function}` cannot be checked with no AIJ types"))
        .note("it, or a guard that the call checks, computes with ACL2 values")
        .help("write the guard with the Java models, or pass `--guards assume` to check no guard")
}

fn cannot(function: Symbol) -> Diagnostic {
    Diagnostic::new(format!("`{function}` cannot be written in shallow Java"))
}
