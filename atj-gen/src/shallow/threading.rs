//! Checks that Java's arrays are used single-threadedly, so that writing in place changes no result.
//!
//! Each array has an identity, which a write ends: its result is a new one. A variable may be any
//! of several. Each call's effect is read from its callee's declared type, which is checked too.

use aij_core::Symbol;
use aij_core::ir::{Expr, FunctionId, Kind, Var};
use hashbrown::{HashMap, HashSet};

use super::models::Model;
use super::program::{Method, Program, Role};
use super::rep::Rep;
use crate::diagnostic::Diagnostic;

/// The identities that a value may have; none unless it is an array.
type Arrays = Vec<usize>;

/// Reports each function that misuses an array.
pub fn check(program: &Program) -> Vec<Diagnostic> {
    let mut reported = HashSet::new();
    let problems = program.methods.iter().filter_map(|method| {
        let problem =
            check_method(program, method).err().filter(|_| reported.insert(method.function))?;
        let message = format!("`{}` does not use its arrays single-threadedly", method.function);
        Some(Diagnostic::new(message).note(problem))
    });
    problems.collect()
}

fn check_method(program: &Program, method: &Method) -> Result<(), String> {
    let mut checker = Checker {
        program,
        method,
        bound: HashMap::new(),
        written: HashSet::new(),
        origins: Vec::new(),
        loops: Vec::new(),
    };
    for (position, &param) in method.params.iter().enumerate() {
        let is_array = matches!(method.locals.rep(param), Rep::Array(_));
        let arrays = if is_array { checker.new_array(vec![position]) } else { Arrays::new() };
        checker.bound.insert(param, arrays);
    }
    let results = checker.values(&method.body)?;
    let updates: Vec<_> = match &method.role {
        Role::Entry { signature, .. } => {
            signature.outputs.iter().map(|output| output.updates).collect()
        }
        _ => declared_updates(program, method.function),
    };
    let formal = |position: usize| checker.name(method.params[position]);
    let written = checker.written.iter().flat_map(|&array| &checker.origins[array]);
    if let Some(&position) = written.filter(|&&position| !updates.contains(&Some(position))).min() {
        return Err(format!(
            "it writes to {}, but its type does not name that as an output",
            formal(position)
        ));
    }
    for (output, arrays) in results.iter().enumerate() {
        let declared = updates.get(output).copied().flatten();
        let origins = arrays.iter().flat_map(|&array| &checker.origins[array]);
        let is_returned = matches!(method.results.get(output), Some(Rep::Array(_)));
        if let Some(&position) =
            origins.filter(|&&position| is_returned && Some(position) != declared).min()
        {
            return Err(format!(
                "it returns {}, but its type does not name that for this output",
                formal(position)
            ));
        }
    }
    Ok(())
}

fn declared_updates(program: &Program, function: Symbol) -> Vec<Option<usize>> {
    let outputs =
        program.declarations.main_type(function).into_iter().flat_map(|main| &main.outputs);
    outputs.map(|output| output.updates).collect()
}

struct Checker<'c> {
    program: &'c Program<'c>,
    method: &'c Method,
    bound: HashMap<Var, Arrays>,
    /// The identities that have ended on some way to here.
    written: HashSet<usize>,
    /// For each identity, the positions of the parameters whose memory it may have.
    origins: Vec<Vec<usize>>,
    loops: Vec<Pass>,
}

/// A loop that is being checked.
struct Pass {
    label: Var,
    /// Lower identities are from before the loop.
    first_inside: usize,
    written_before: HashSet<usize>,
    /// The origins of each of its variables.
    origins: Vec<Vec<usize>>,
}

impl Checker<'_> {
    fn values(&mut self, expr: &Expr) -> Result<Vec<Arrays>, String> {
        match &expr.kind {
            Kind::Var(var) if self.bound[var].iter().any(|array| self.written.contains(array)) => {
                Err(format!("it uses {} after a write to that array", self.name(*var)))
            }
            Kind::Var(var) => Ok(vec![self.bound[var].clone()]),
            Kind::Let(vars, parts) => {
                let mut values = self.values(&parts[0])?.into_iter();
                for &var in vars {
                    // An array that becomes an ACL2 value is copied, and so is one made from that.
                    let arrays = values.next().unwrap_or_default();
                    let arrays = self.held_as(self.method.locals.rep(var), arrays);
                    self.bound.insert(var, arrays);
                }
                self.values(&parts[1])
            }
            Kind::If(parts) => {
                self.values(&parts[0])?;
                let before = self.written.clone();
                let mut values = self.values(&parts[1])?;
                let in_first = std::mem::replace(&mut self.written, before);
                let others = self.values(&parts[2])?;
                self.written.extend(in_first);
                values.resize(values.len().max(others.len()), Arrays::new());
                values.iter_mut().zip(others).for_each(|(these, those)| these.extend(those));
                Ok(values)
            }
            Kind::Values(values) => {
                let values = self.operands(values)?;
                distinct(&values, 0..values.len()).map(|()| values)
            }
            Kind::Call(id, arguments) => self.call(*id, arguments),
            Kind::Loop(repeat) => {
                let initial = self.operands(&repeat.initial)?;
                distinct(&initial, 0..initial.len())?;
                let first_inside = self.origins.len();
                let origins: Vec<_> =
                    initial.iter().map(|arrays| self.origins_of(arrays)).collect();
                let own: Vec<_> =
                    origins.iter().map(|origins| self.new_array(origins.clone())).collect();
                for (&param, own) in repeat.params.iter().zip(&own) {
                    let is_array = matches!(self.method.locals.rep(param), Rep::Array(_));
                    self.bound.insert(param, if is_array { own.clone() } else { Arrays::new() });
                }
                // The loop takes over the arrays that its variables start with.
                let taken: Vec<_> = initial
                    .concat()
                    .into_iter()
                    .filter(|&array| self.written.insert(array))
                    .collect();
                let written_before = self.written.clone();
                self.loops.push(Pass {
                    label: repeat.label,
                    first_inside,
                    written_before,
                    origins,
                });
                let values = self.values(&repeat.body)?;
                self.loops.pop();
                // One that it only reads is as it was, if the loop does not return it either.
                let is_touched =
                    |array: &usize| self.written.contains(array) || values.concat().contains(array);
                if !own.concat().iter().any(is_touched) {
                    taken.iter().for_each(|array| _ = self.written.remove(array));
                }
                Ok(values)
            }
            Kind::Continue(label, next) => {
                let next = self.operands(next)?;
                distinct(&next, 0..next.len())?;
                let pass = self
                    .loops
                    .iter()
                    .rfind(|pass| pass.label == *label)
                    .expect("it is in its loop");
                let is_outer = |array: &usize| *array < pass.first_inside;
                let keeps_origin = |(arrays, origins): (&Arrays, &Vec<usize>)| {
                    self.origins_of(arrays).iter().all(|origin| origins.contains(origin))
                };
                if self
                    .written
                    .difference(&pass.written_before)
                    .chain(next.iter().flatten())
                    .any(is_outer)
                {
                    Err("its recursive call passes an array that has been written to, or one twice"
                        .into())
                } else if !next.iter().zip(&pass.origins).all(keeps_origin) {
                    Err("its recursive call passes an array in the place of another".into())
                } else {
                    Ok(Vec::new())
                }
            }
            Kind::Const(_) | Kind::Op(..) | Kind::Fail(..) => {
                expr.children().try_for_each(|operand| self.values(operand).map(drop))?;
                Ok(vec![Arrays::new()])
            }
        }
    }

    fn operands(&mut self, operands: &[Expr]) -> Result<Vec<Arrays>, String> {
        let first = |values: Vec<Arrays>| values.into_iter().next().unwrap_or_default();
        let found: Vec<_> = operands
            .iter()
            .map(|operand| self.values(operand).map(first))
            .collect::<Result<_, _>>()?;
        match found.iter().flatten().any(|array| self.written.contains(array)) {
            true => {
                Err("one argument of a call writes to an array that is another argument".into())
            }
            false => Ok(found),
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Result<Vec<Arrays>, String> {
        let arguments = self.operands(arguments)?;
        let (results, updates) = match self.program.model(id) {
            Some(model) => {
                (vec![model.result()], vec![matches!(model, Model::Write(_)).then_some(0)])
            }
            None => (
                self.program.worker(id).results.clone(),
                declared_updates(self.program, self.program.worker(id).function),
            ),
        };
        distinct(&arguments, updates.iter().flatten().copied())?;
        let updates = updates.into_iter().chain(std::iter::repeat(None));
        let result = |(rep, updated): (Rep, Option<usize>)| {
            let ended = updated.map_or(&[][..], |position| &arguments[position]);
            self.written.extend(ended);
            match rep {
                Rep::Array(_) => self.new_array(self.origins_of(ended)),
                _ => Arrays::new(),
            }
        };
        Ok(results.into_iter().zip(updates).map(result).collect())
    }

    fn held_as(&mut self, rep: Rep, mut arrays: Arrays) -> Arrays {
        if !matches!(rep, Rep::Array(_)) {
            return Arrays::new();
        }
        arrays.extend(self.new_array(Vec::new()));
        arrays.sort_unstable();
        arrays.dedup();
        arrays
    }

    fn new_array(&mut self, origins: Vec<usize>) -> Arrays {
        self.origins.push(origins);
        vec![self.origins.len() - 1]
    }

    fn origins_of(&self, arrays: &[usize]) -> Vec<usize> {
        let mut origins: Vec<_> =
            arrays.iter().flat_map(|&array| &self.origins[array]).copied().collect();
        origins.sort_unstable();
        origins.dedup();
        origins
    }

    fn name(&self, var: Var) -> String {
        self.method.locals.vars[var]
            .name
            .map_or_else(|| "an array".into(), |name| format!("`{name}`"))
    }
}

/// Checks that none of the values at `positions` can be the same array as another value.
fn distinct(values: &[Arrays], mut positions: impl Iterator<Item = usize>) -> Result<(), String> {
    let is_shared = |position: usize| {
        let mut others = values.iter().enumerate().filter(|(other, _)| *other != position);
        !values[position].is_empty()
            && others.any(|(_, other)| other.iter().any(|array| values[position].contains(array)))
    };
    match positions.any(is_shared) {
        true => Err("it passes or returns one array twice".into()),
        false => Ok(()),
    }
}
