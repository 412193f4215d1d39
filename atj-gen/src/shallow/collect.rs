//! Makes the [`Program`]: asks the passes for each function, and chooses representations.

use std::rc::Rc;
use std::sync::Arc;

use aij_core::ir::{self, Expr, Function, FunctionId, Kind, Module, Op, Type, Var, Vars};
use aij_core::linkage::{Instance, Linker};
use aij_core::{Definition, Guards, Native, Symbol, World};
use hashbrown::HashMap;

use super::declarations::{Declarations, DeclaredType, Signature};
use super::models::Model;
use super::passes::{Expected, arithmetic, choose_by_range, expected_by, rotate};
use super::program::{Integers, Locals, Method, Program, Role, invented_id};
use super::rep::Rep;

/// HotSpot inlines for itself. This much lets callers see through `zp`, `nfix` and their like.
const INLINE_SIZE: usize = 12;
/// A list of more elements would not fit a method as an array initialiser.
const LONGEST_INITIALIZER: usize = 6000;

/// The entries of `public`, and the workers that they reach.
pub fn program<'d>(
    world: &World,
    guards: Guards,
    declarations: &'d Declarations,
    public: &[Definition],
) -> Program<'d> {
    let speculate = !declarations.no_aij_types;
    let options = ir::Options {
        inline_size: INLINE_SIZE,
        speculate,
        speculate_on_elements: speculate,
        // It makes the code far larger, and hardly faster.
        copy_recursion: false,
        has_shortcuts: false,
    };
    let (workers, helpers) = Default::default();
    let mut collector = Collector {
        linker: Linker::new(world, guards),
        module: Module::new(options),
        program: Program { declarations, methods: Vec::new(), workers, helpers },
        small: HashMap::new(),
    };
    for name in world.definitions().iter().map(|definition| definition.name) {
        let mut declared = declarations.main_type(name).into_iter().flat_map(Signature::all_types);
        match declarations.get_model(name) {
            Some(model) => collector.module.provide(name, model.result_type()),
            None if declared.any(|ty| Rep::from(ty).is_model()) => {
                collector.module.keep_calls(name)
            }
            None => {}
        }
    }
    for definition in public {
        let untyped = vec![Signature::untyped(definition.formals.len(), definition.outputs)];
        for signature in declarations.types.get(&definition.name).unwrap_or(&untyped) {
            collector.add_entry(definition.name, signature);
        }
    }
    let mut next = 0;
    while next < collector.program.methods.len() {
        collector.add_callees(next);
        next += 1;
    }
    let mut program = collector.program;
    (0..next).for_each(|index| choose_locals(&mut program, index));
    program
}

/// The worker of a function for the small integers that it tests for on entry.
#[derive(Clone)]
struct Small {
    id: FunctionId,
    expected: Expected,
}

struct Collector<'w, 'd> {
    linker: Linker<'w>,
    module: Module,
    program: Program<'d>,
    small: HashMap<Instance, Option<Small>>,
}

impl Collector<'_, '_> {
    fn add_entry(&mut self, name: Symbol, signature: &Signature) {
        let params: Vec<Rep> = signature.inputs.iter().map(|&ty| ty.into()).collect();
        let known: Vec<Type> = params.iter().map(|rep| rep.known()).collect();
        let entry = self.module.entry(&self.linker, name, &known);
        let mut function = Arc::unwrap_or_clone(entry);
        if function.results.len() < signature.outputs.len() {
            spread_list(&mut function, signature.outputs.len());
        }
        let results = signature.outputs.iter().map(|output| output.ty.into()).collect();
        let role = Role::Entry { signature: signature.clone() };
        self.add(function, role, &params, results);
    }

    fn add(&mut self, mut function: Function, role: Role, params: &[Rep], results: Vec<Rep>) {
        function.body.rewrite(&mut unfuse);
        let is_large = matches!(role, Role::Worker { integers: Integers::Large, .. });
        if !is_large && !self.program.declarations.no_aij_types {
            arithmetic::run(&mut function.body, &mut function.vars);
            rotate::run(&mut function.body, &mut function.vars);
        }
        let vars = std::mem::take(&mut function.vars);
        let mut reps = vec![Rep::VALUE; vars.count()];
        function.params.iter().zip(params).for_each(|(param, &rep)| reps[param.index()] = rep);
        self.program.methods.push(Method {
            function: function.id.instance.name,
            role,
            params: std::mem::take(&mut function.params),
            results,
            body: function.body.take(),
            locals: Rc::new(Locals { vars, reps, cases: HashMap::new() }),
        });
    }

    /// Points each call in a method at its worker, and adds those that are new.
    fn add_callees(&mut self, index: usize) {
        let method = &mut self.program.methods[index];
        let mut body = method.body.take();
        let mut vars = std::mem::take(&mut method.locals_mut().vars);
        body.rewrite(&mut |expr| {
            let Kind::Call(id, arguments) = &mut expr.kind else { return };
            match self.program.model(*id) {
                Some(Model::NewInit(_)) if let Some(elements) = written_out(&arguments[0]) => {
                    (*arguments, id.fallback) = (elements, true);
                }
                Some(_) => {}
                None => *expr = self.link(*id, std::mem::take(arguments), expr.ty, &mut vars),
            }
        });
        let method = &mut self.program.methods[index];
        method.locals_mut().vars = vars;
        method.body = body;
    }

    /// A call of `id`. It chooses the worker itself if that spares an argument its box.
    fn link(&mut self, id: FunctionId, arguments: Vec<Expr>, ty: Type, vars: &mut Vars) -> Expr {
        let call = |id| move |arguments| Expr { ty, ..Expr::call(id, arguments) };
        let small = if id.fallback { None } else { self.small(id.instance) };
        let Some(small) = small.filter(|Small { expected, .. }| {
            let is_boxed = |&(at, _): &(usize, _)| !arguments[at].ty.is_word();
            !expected.iter().all(is_boxed)
        }) else {
            self.add_worker(id, if id.fallback { Integers::Large } else { Integers::Any });
            return call(id)(arguments);
        };
        let fallback = FunctionId { fallback: true, ..id };
        if !small.expected.iter().all(|&(at, range)| arguments[at].ty.is_within(range)) {
            self.add_worker(fallback, Integers::Large);
        }
        self.add_worker(id, Integers::Small);
        choose_by_range(arguments, &small.expected, vars, call(small.id), call(fallback))
    }

    fn add_worker(&mut self, id: FunctionId, integers: Integers) {
        let small = self.small(id.instance).filter(|_| integers != Integers::Large);
        let key = small.as_ref().filter(|_| integers == Integers::Small).map_or(id, |it| it.id);
        if self.program.workers.try_insert(key, self.program.methods.len()).is_err() {
            return;
        }
        let mut function = Arc::unwrap_or_clone(self.module.function(&self.linker, id));
        let mut params = vec![Rep::VALUE; function.params.len()];
        match small {
            Some(Small { expected, .. }) if integers == Integers::Small => {
                function.body = function.body.tails_mut()[0].take();
                expected.iter().for_each(|&(at, range)| params[at] = Rep::of(range.into()));
            }
            // This call's types link it to the worker for small integers.
            Some(Small { expected, .. }) => {
                let read = |&param| function.vars.read(param);
                let mut arguments: Vec<_> = function.params.iter().map(read).collect();
                expected.iter().for_each(|&(at, range)| arguments[at].ty = range.into());
                let small = &mut function.body.tails_mut()[0];
                small.kind = Kind::Call(id, arguments);
            }
            None => {}
        }
        // Callers know the results of the function itself, not those of its fallback.
        let proved = &self.module.function(&self.linker, id.instance.into()).results;
        let mut results: Vec<Rep> = proved.iter().map(|&ty| Rep::of(ty)).collect();

        let declarations = self.program.declarations;
        let adopt = |(rep, ty): (&mut Rep, DeclaredType)| {
            if Rep::from(ty).is_model() || declarations.no_aij_types && ty.is_plain_java() {
                *rep = ty.into();
            }
        };
        if let Some(Signature { inputs, outputs }) = declarations.main_type(id.instance.name) {
            params.iter_mut().zip(inputs.iter().copied()).for_each(adopt);
            if outputs.len() == results.len() {
                results.iter_mut().zip(outputs.iter().map(|output| output.ty)).for_each(adopt);
            }
        }
        self.add(function, Role::Worker { id, integers }, &params, results);
    }

    fn small(&mut self, instance: Instance) -> Option<Small> {
        let number = self.small.len();
        let find = || {
            let expected = tested_on_entry(&self.module.function(&self.linker, instance.into()))?;
            Some(Small { id: invented_id("small", number), expected })
        };
        self.small.entry(instance).or_insert_with(find).clone()
    }
}

/// What `function` tests for, if all it does otherwise is to call its fallback.
fn tested_on_entry(function: &Function) -> Option<Expected> {
    let Kind::If(parts) = &function.body.kind else { return None };
    let Kind::Call(callee, arguments) = &parts[2].kind else { return None };
    let passes_params =
        arguments.iter().map(Expr::as_var).eq(function.params.iter().copied().map(Some));
    let is_fallback = *callee == FunctionId { fallback: true, ..function.id };
    expected_by(&parts[0], &function.params).filter(|_| is_fallback && passes_params)
}

/// Makes `function`, which has too many values for the IR, return them and not their list.
fn spread_list(function: &mut Function, count: usize) {
    let name = function.id.instance.name;
    let rests: Vec<Var> = (0..count).map(|_| function.vars.add(None, Type::ANY)).collect();
    let part = |native: Native, &rest: &Var| Expr::op(native, vec![function.vars.read(rest)], name);
    let values = Expr::values(rests.iter().map(|rest| part(Native::Car, rest)).collect());
    let lists =
        [function.body.take()].into_iter().chain(rests.iter().map(|rest| part(Native::Cdr, rest)));
    let bindings: Vec<_> = rests.iter().zip(lists).collect();
    function.body =
        bindings.into_iter().rfold(values, |body, (&rest, list)| Expr::bind([rest], list, body));
}

/// `BigInteger` has no fused operations.
fn unfuse(expr: &mut Expr) {
    let Kind::Op(Op::Native(native), operands, origin) = &mut expr.kind else { return };
    let Some([first, second]) = native.steps() else { return };
    let dividend = Expr::op(first, operands.drain(..2).collect(), *origin);
    operands.insert(0, dividend);
    *native = second;
}

/// The elements of a list that is consed up in place.
fn written_out(mut list: &Expr) -> Option<Vec<Expr>> {
    let mut elements = Vec::new();
    while let Some((Native::Cons, [element, rest])) = list.as_native() {
        elements.push(element.clone());
        list = rest;
    }
    let end = list.as_constant().filter(|end| end.is_true_list())?;
    elements.extend(end.iter().cloned().map(Expr::constant));
    (elements.len() <= LONGEST_INITIALIZER).then_some(elements)
}

/// Chooses how each variable that a method binds is held.
fn choose_locals(program: &mut Program, index: usize) {
    fn choose(expr: &Expr, program: &Program, vars: &Vars, reps: &mut [Rep]) {
        let mut children = expr.children();
        let bound: &[Var] = match &expr.kind {
            Kind::Let(bound, _) => bound,
            Kind::Loop(repeat) => &repeat.params,
            _ => &[],
        };
        let is_loop = matches!(expr.kind, Kind::Loop(_));
        let values: Vec<_> =
            children.by_ref().take(if is_loop { bound.len() } else { 1 }).collect();
        values.iter().for_each(|value| choose(value, program, vars, reps));
        for (at, &var) in bound.iter().enumerate() {
            let natural = match is_loop {
                true => program.natural(values[at], 0, reps),
                false => program.natural(values[0], at, reps),
            };
            // What a loop's variable starts as says nothing of later passes, unless it is declared.
            let lasts = !is_loop || natural.is_model() || program.declarations.no_aij_types;
            reps[var.index()] = match Rep::of(vars[var].ty) {
                Rep::VALUE if lasts => natural,
                proved => proved,
            };
        }
        children.for_each(|child| choose(child, program, vars, reps));
    }
    let method = &program.methods[index];
    let mut reps = method.locals.reps.clone();
    reps.resize(method.locals.vars.count(), Rep::VALUE);
    choose(&method.body, program, &method.locals.vars, &mut reps);
    program.methods[index].locals_mut().reps = reps;
}
