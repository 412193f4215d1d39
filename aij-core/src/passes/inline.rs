//! Replaces calls of small functions by their bodies.

use super::{Context, Optimized};
use crate::Native;
use crate::ir::{Bindings, Expr, Function, Kind, Var, Vars};

/// A body no larger than this is smaller than its call.
const TINY: usize = 6;
/// How many times the usual size a callee may have for each constant argument.
const CONSTANT_BONUS: usize = 2;
/// Likewise for being called from a recursive function, which probably calls it often.
const LOOP_BONUS: usize = 3;
/// How many times the usual size inlining may add to one function, tiny bodies aside.
const GROWTH: usize = 25;
/// The most copies that unrolling makes.
const MOST_COPIES: usize = 17;

/// Inlines the callees that are finished and small.
pub(super) fn callees(function: &mut Function, context: &Context) -> bool {
    let usual = context.module.options().inline_size;
    let mut room = usual * GROWTH;
    let in_loop = if function.body.calls(function.id) { LOOP_BONUS } else { 0 };
    let mut changed = false;
    let vars = &mut function.vars;
    function.body.rewrite(&mut |expr| {
        let Kind::Call(id, arguments) = &mut expr.kind else { return };
        let stays = id.fallback || context.module.keeps_calls(id.instance.name);
        let Some(callee) = context.module.get(*id).filter(|_| !stays) else { return };
        let is_loop = |part: &Expr| matches!(part.kind, Kind::Loop(_));
        if !context.module.options().copy_recursion && callee.function.body.contains(&is_loop) {
            return;
        }
        let constants =
            arguments.iter().filter(|argument| argument.as_constant().is_some()).count();
        let allowed = room.min(usual * (1 + in_loop + CONSTANT_BONUS * constants.min(2)));
        if let Some((unrollable, copies)) = unrolling(callee, arguments, room.min(5 * usual)) {
            room -= copies * unrollable.size;
            *expr = unrollable.expand(std::mem::take(arguments), copies, vars);
        } else if !callee.calls_itself && callee.size <= allowed.max(TINY.min(usual)) {
            room = room.saturating_sub(callee.size.saturating_sub(TINY));
            *expr = expand(&callee.function, std::mem::take(arguments), vars);
        } else {
            return;
        }
        changed = true;
    });
    changed
}

/// Inlines a small function into itself once, which halves its calls and spares those for leaves.
pub(super) fn itself(function: &mut Function, context: &Context) -> bool {
    let mut calls = 0;
    function.body.walk(&mut |expr| calls += usize::from(is_call_of(expr, function)));
    let too_large = || calls * function.body.size() > 3 * context.module.options().inline_size;
    let is_wanted = context.module.options().copy_recursion && !function.id.fallback;
    if calls == 0 || !is_wanted || too_large() {
        return false;
    }
    let original = function.clone();
    expand_calls(&mut function.body, &original, &mut function.vars);
    true
}

/// `function` without its unused variables.
pub(super) fn compact(function: &Function) -> Function {
    let mut vars = Vars::default();
    let (params, body) = copy(function, &mut vars);
    Function { id: function.id, params, results: function.results.clone(), body, vars }
}

/// A function that recurs once, on the `cdr` or the predecessor of one parameter, as `member` and
/// `nth` do. A constant argument there says how deep it goes.
pub(super) struct Unrollable {
    function: Function,
    size: usize,
    driver: usize,
}

impl Unrollable {
    pub(super) fn of(function: &Function, context: &Context) -> Option<Self> {
        let size = function.body.size();
        let options = context.module.options();
        if size > options.inline_size || !options.copy_recursion {
            return None;
        }
        let mut calls = Vec::new();
        function.body.walk(&mut |expr| calls.extend(is_call_of(expr, function).then_some(expr)));
        let [call] = calls[..] else { return None };
        let steps_down = |(argument, &param): (&Expr, &Var)| match argument.as_native() {
            Some((Native::Cdr, [list])) => list.as_var() == Some(param),
            Some((Native::Add, [n, step])) => {
                n.as_var() == Some(param) && step.ty.as_integer() == Some(-1)
            }
            _ => false,
        };
        let steps: Vec<_> = call.children().zip(&function.params).collect();
        // `nth` steps down both its index and its list, and it is the index that is constant.
        let counts =
            |&(argument, _): &(&Expr, _)| matches!(argument.as_native(), Some((Native::Add, _)));
        let driver = (steps.iter().position(|step| steps_down(*step) && counts(step)))
            .or_else(|| steps.iter().position(|step| steps_down(*step)))?;
        Some(Self { function: compact(function), size, driver })
    }

    fn expand(&self, arguments: Vec<Expr>, copies: usize, vars: &mut Vars) -> Expr {
        let mut expr = Expr::call(self.function.id, arguments);
        (0..copies).for_each(|_| expand_calls(&mut expr, &self.function, vars));
        expr
    }
}

fn unrolling<'o>(
    callee: &'o Optimized,
    arguments: &[Expr],
    room: usize,
) -> Option<(&'o Unrollable, usize)> {
    let unrollable = callee.unrollable.as_ref()?;
    let driver = arguments[unrollable.driver].as_constant()?;
    let depth = match driver.as_fixnum() {
        Some(count) => usize::try_from(count).ok()?,
        None => driver.iter().take(MOST_COPIES).count(),
    };
    (depth < MOST_COPIES && (depth + 1) * unrollable.size <= room)
        .then_some((unrollable, depth + 1))
}

fn is_call_of(expr: &Expr, function: &Function) -> bool {
    matches!(expr.kind, Kind::Call(callee, _) if callee == function.id)
}

/// Expands each call of `callee` in `expr` once.
fn expand_calls(expr: &mut Expr, callee: &Function, vars: &mut Vars) {
    expr.rewrite(&mut |expr| {
        if is_call_of(expr, callee) {
            *expr = expand(callee, expr.children_mut().map(Expr::take).collect(), vars);
        }
    });
}

fn expand(callee: &Function, arguments: Vec<Expr>, vars: &mut Vars) -> Expr {
    let (params, body) = copy(callee, vars);
    params.into_iter().zip(arguments).collect::<Bindings>().around(body)
}

/// The parameters and body of `function`, with new variables in `vars`.
fn copy(function: &Function, vars: &mut Vars) -> (Vec<Var>, Expr) {
    let mut renamed = vec![None; function.vars.count()];
    let mut rename = |var: &mut Var| {
        let info = &function.vars[*var];
        *var = *renamed[var.index()].get_or_insert_with(|| vars.add(info.name, info.ty));
    };
    let (mut params, mut body) = (function.params.clone(), function.body.clone());
    params.iter_mut().for_each(&mut rename);
    body.rewrite(&mut |expr| match &mut expr.kind {
        Kind::Var(var) | Kind::Continue(var, _) => rename(var),
        Kind::Let(bound, _) => bound.iter_mut().for_each(&mut rename),
        Kind::Loop(repeat) => {
            repeat.params.iter_mut().chain([&mut repeat.label]).for_each(&mut rename)
        }
        Kind::Const(_)
        | Kind::Op(..)
        | Kind::Call(..)
        | Kind::If(_)
        | Kind::Values(_)
        | Kind::Fail(..) => {}
    });
    (params, body)
}
