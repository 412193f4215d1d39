//! A world as a value, and back.

use super::DecodeError::{self, Damaged};
use super::decode::find_package;
use crate::term::TermView;
use crate::{Body, Class, Definition, Doubles, Macro, Stobjs, Symbol, Term, Value, World};

/// In the order of their codes.
const CLASSES: [Class; 5] =
    [Class::Verified, Class::Unverified, Class::Program, Class::TopLevel, Class::Equation];
/// Stands for a `df` in a signature, where a symbol stands for a stobj.
const DOUBLE: i64 = 1;

const MISSHAPEN: DecodeError = Damaged("its value is not a world");

pub(super) fn to_value(world: &World) -> Value {
    fn list<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
        Value::list(items.iter().map(convert))
    }
    let term = |term: &Term| term.as_value().clone();
    let definition = |definition: &Definition| {
        let Definition { name, formals, guard, class, outputs, body, stobjs, doubles } = definition;
        let (kind, body) = match body {
            Body::Term(body) => (0, term(body)),
            Body::Native => (1, Value::NIL),
            Body::Attached(function) => (2, (*function).into()),
            Body::Unavailable(reason) => (3, Value::string(reason)),
        };
        let formals = list(formals, |&formal| formal.into());
        let class = CLASSES.iter().position(|known| known == class).expect("each class has a code");
        let signature = (stobjs.is_some() || *doubles != Doubles::default()).then(|| {
            let (inputs, results) =
                stobjs.as_ref().map(|s| (&s.inputs[..], &s.outputs[..])).unzip();
            [
                encode_types(definition.formals.len(), inputs.unwrap_or_default(), &doubles.inputs),
                encode_types(*outputs, results.unwrap_or_default(), &doubles.outputs),
            ]
        });
        let (name, outputs) = ((*name).into(), (*outputs).into());
        let fields = [name, formals, term(guard), class.into(), outputs, kind.into(), body];
        Value::list(fields.into_iter().chain(signature.into_iter().flatten()))
    };
    Value::list([
        list(&world.packages, |package| package.name_value().clone()),
        list(&world.targets, |&target| target.into()),
        list(&world.constants, |(name, value)| Value::list([(*name).into(), value.clone()])),
        list(&world.macros, |Macro { name, lambda_list, guard, body }| {
            Value::list([(*name).into(), lambda_list.clone(), term(guard), term(body)])
        }),
        list(&world.aliases, |&(alias, function)| Value::list([alias.into(), function.into()])),
        list(world.definitions(), |shared| definition(shared)),
    ])
}

/// One side of a signature, for `count` arguments or values.
fn encode_types(count: usize, stobjs: &[Option<Symbol>], doubles: &[usize]) -> Value {
    Value::list((0..count).map(|index| match stobjs.get(index).copied().flatten() {
        Some(stobj) => stobj.into(),
        None if doubles.contains(&index) => DOUBLE.into(),
        None => Value::NIL,
    }))
}

/// `size` is that of the bytes that `value` came from.
pub(super) fn from_value(value: &Value, size: usize) -> Result<World, DecodeError> {
    let mut budget = Budget(size.saturating_mul(64).saturating_add(2 * Term::MAX_SIZE));
    let [packages, targets, constants, macros, aliases, definitions] = fields(value)?;
    let mut world = World::new();
    for name in packages.iter() {
        let name = name.as_string().ok_or(MISSHAPEN)?;
        budget.spend(name.len())?;
        world.packages.push(find_package(name)?);
    }
    world.targets = targets.iter().map(symbol).collect::<Result<_, _>>()?;
    for constant in constants.iter() {
        let [name, value] = fields(constant)?;
        world.constants.push((symbol(name)?, value.clone()));
    }
    for definition in macros.iter() {
        let [name, lambda_list, guard, body] = fields(definition)?;
        let name = symbol(name)?;
        let (guard, body) = (budget.term(name, guard)?, budget.term(name, body)?);
        world.macros.push(Macro { name, lambda_list: lambda_list.clone(), guard, body });
    }
    for alias in aliases.iter() {
        let [alias, function] = fields(alias)?;
        world.aliases.push((symbol(alias)?, symbol(function)?));
    }
    for definition in definitions.iter() {
        let definition = budget.definition(definition)?;
        let name = definition.name;
        world.define(definition).map_err(|error| DecodeError::Definition(name, error))?;
    }
    Ok(world)
}

/// The work left for checking. Through sharing, a few bytes could stand for endless terms.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, work: usize) -> Result<(), DecodeError> {
        self.0 = self.0.checked_sub(work).ok_or(Damaged("its terms are far larger than it is"))?;
        Ok(())
    }

    fn definition(&mut self, value: &Value) -> Result<Definition, DecodeError> {
        // Only a function with stobjs or dfs has the last two fields.
        let all: Vec<_> = value.iter().take(10).collect();
        let (&[name, formals, guard, class, outputs, kind, body], signature) =
            all.split_first_chunk().ok_or(MISSHAPEN)?;
        let name = symbol(name)?;
        let formals: Vec<_> = formals.iter().map(symbol).collect::<Result<_, _>>()?;
        // Each variable is looked for among the formals.
        self.spend(formals.len().saturating_mul(1 + formals.len() / 64))?;
        let body = match (natural(kind)?, body.as_string()) {
            (0, _) => Body::Term(self.term(name, body)?),
            (1, _) => Body::Native,
            (2, _) => Body::Attached(symbol(body)?),
            (3, Some(reason)) => {
                self.spend(reason.len())?;
                Body::Unavailable(str::from_utf8(reason).map_err(|_| MISSHAPEN)?.into())
            }
            _ => return Err(MISSHAPEN),
        };
        let class = *CLASSES.get(natural(class)?).ok_or(MISSHAPEN)?;
        let (guard, outputs) = (self.term(name, guard)?, natural(outputs)?);
        // No term has more values, and the back ends make room for each.
        if !(1..=Term::MAX_DEPTH).contains(&outputs) {
            return Err(Damaged("a function has an impossible number of values"));
        }
        let (stobjs, doubles) = match signature {
            [] => (None, Doubles::default()),
            [taken, returned] => {
                let (inputs, double_inputs) = self.decode_types(taken, formals.len())?;
                let (outputs, double_outputs) = self.decode_types(returned, outputs)?;
                let has_stobjs = inputs.iter().chain(&outputs).any(Option::is_some);
                let doubles = Doubles { inputs: double_inputs, outputs: double_outputs };
                (has_stobjs.then_some(Stobjs { inputs, outputs }), doubles)
            }
            _ => return Err(MISSHAPEN),
        };
        Ok(Definition { name, formals, guard, class, outputs, body, stobjs, doubles })
    }

    /// The inverse of [`encode_types`].
    fn decode_types(
        &mut self,
        list: &Value,
        count: usize,
    ) -> Result<(Vec<Option<Symbol>>, Vec<usize>), DecodeError> {
        let (mut stobjs, mut doubles) = (Vec::new(), Vec::new());
        for (index, element) in list.iter().enumerate() {
            let is_double = element.as_fixnum() == Some(DOUBLE);
            doubles.extend(is_double.then_some(index));
            stobjs.push((!is_double && !element.is_nil()).then(|| symbol(element)).transpose()?);
        }
        self.spend(stobjs.len())?;
        if stobjs.len() == count { Ok((stobjs, doubles)) } else { Err(MISSHAPEN) }
    }

    fn term(&mut self, owner: Symbol, value: &Value) -> Result<Term, DecodeError> {
        let term =
            Term::new(value.clone()).map_err(|error| DecodeError::Definition(owner, error))?;
        let mut pending = vec![term.root()];
        while let Some(part) = pending.pop() {
            self.spend(1)?;
            let view = part.view();
            pending.extend(view.operands());
            if let TermView::Lambda { body, .. } = view {
                pending.push(body);
            }
        }
        Ok(term)
    }
}

fn fields<const N: usize>(list: &Value) -> Result<[&Value; N], DecodeError> {
    list.iter().take(N + 1).collect::<Vec<_>>().try_into().map_err(|_| MISSHAPEN)
}

fn symbol(value: &Value) -> Result<Symbol, DecodeError> {
    value.as_symbol().ok_or(MISSHAPEN)
}

fn natural(value: &Value) -> Result<usize, DecodeError> {
    value.as_fixnum().and_then(|n| n.try_into().ok()).ok_or(MISSHAPEN)
}
