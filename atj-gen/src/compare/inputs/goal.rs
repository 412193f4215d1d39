//! What the search wants of a term, and what follows from that without any choice.

use aij_core::linkage::Step;
use aij_core::term::{Arguments, Subterm};
use aij_core::{Kinds, Native, Symbol, Value};
use num_bigint::BigInt;
use num_traits::One;

use super::domain::{Domain, rational};
use super::evaluate::{Callee, Evaluator, Logic, Stuck, look_up, recognised_by};
use super::store::{Id, Node, Scope};

/// The longest list, and the widest integer, that a guard can ask for.
const MAX_SIZE: i64 = 4096;

/// A term, and what is wanted of it.
#[derive(Clone)]
pub struct Goal<'w> {
    pub term: Subterm<'w>,
    pub scope: Scope,
    pub aim: Aim,
}

/// What is wanted of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The term is to be true, or false.
    Truth(bool),
    /// Any value will do, but take some path through it, and through calls to this depth.
    Visit(u8),
}

/// What came of working on a goal.
pub enum Progress<'w> {
    /// It is met if these are.
    Reduced(Vec<Goal<'w>>),
    Impossible,
    Waiting(Choice<'w>),
}

/// What a goal waits for.
#[derive(Clone)]
pub enum Choice<'w> {
    /// Which way a test goes. There is no term for a true `or`, which is then met.
    Branch { test: Subterm<'w>, then: Option<Subterm<'w>>, otherwise: Subterm<'w> },
    /// Which of these values an unknown has.
    Member(Id, Value),
    /// How long an unknown list is. It is compared with this length, if that is known.
    Length(Id, Option<i64>),
    /// As `Length`, when the length may have to be a multiple of this.
    Multiple(Id, Option<i64>),
    /// As `Length`, when the length must be this.
    Spine(Id, usize),
    /// Whether an unknown is a cons.
    Field(Id),
    /// What an integer is, on which the guard branches.
    Count(Id),
    /// What an unknown is.
    Value(Id),
}

impl<'w> Goal<'w> {
    /// A goal in the same scope.
    pub fn with(&self, term: Subterm<'w>, aim: Aim) -> Self {
        Self { term, scope: self.scope.clone(), aim }
    }

    /// Takes one step towards the goal, if that needs no choice.
    pub fn advance(&self, logic: &Logic<'w>, evaluator: &mut Evaluator<'w, '_>) -> Progress<'w> {
        match self.try_advance(logic, evaluator) {
            Ok(progress) => progress,
            Err(Stuck::Forever) if matches!(self.aim, Aim::Visit(_)) => met(true),
            Err(Stuck::Forever) => Progress::Impossible,
            Err(Stuck::Length(list, _)) => Progress::Waiting(Choice::Length(list, None)),
            Err(Stuck::Measure(list, unit)) => Progress::Waiting(Choice::Multiple(list, unit)),
            Err(Stuck::Field(id)) => Progress::Waiting(Choice::Field(id)),
            Err(Stuck::Test(id) | Stuck::Value(id)) => Progress::Waiting(Choice::Value(id)),
        }
    }

    fn try_advance(
        &self,
        logic: &Logic<'w>,
        evaluator: &mut Evaluator<'w, '_>,
    ) -> Result<Progress<'w>, Stuck> {
        evaluator.spend(1)?;
        let within = |term, scope| Ok(Progress::Reduced(vec![Self { term, scope, aim: self.aim }]));
        match (logic.step(self.term), self.aim) {
            (Step::If(test, then, otherwise), _) => {
                self.branch(test, Some(then), otherwise, evaluator)
            }
            (Step::Or(first, second), _) => self.branch(first, None, second, evaluator),
            (Step::Lambda(formals, arguments, body), _) => {
                within(body, evaluator.bind(formals, arguments, &self.scope))
            }
            (Step::Variable(name), _)
                if let Node::Delayed(term, scope) =
                    evaluator.store.get(look_up(&self.scope, name)) =>
            {
                within(*term, scope.clone())
            }
            (Step::Call(instance, arguments), Aim::Visit(depth)) => {
                let mut parts: Vec<_> = arguments.map(|term| self.with(term, self.aim)).collect();
                if let (Callee::Term(formals, term), 1..) = (logic.callee(instance), depth) {
                    let scope = evaluator.bind(formals.iter().copied(), arguments, &self.scope);
                    parts.push(Self { term, scope, aim: Aim::Visit(depth - 1) });
                }
                Ok(Progress::Reduced(parts))
            }
            (_, Aim::Visit(_)) => Ok(met(true)),
            (Step::Call(instance, arguments), Aim::Truth(truth)) => match logic.callee(instance) {
                Callee::Term(formals, body) => {
                    let scope = evaluator.bind(formals.iter().copied(), arguments, &self.scope);
                    if let Some(value) = evaluator.call_if_known(instance.name, &scope) {
                        return Ok(require(value?, Kinds::NIL, !truth, evaluator));
                    }
                    let choice = membership(instance.name, &scope, evaluator).filter(|_| truth);
                    choice
                        .map_or_else(|| within(body, scope), |choice| Ok(Progress::Waiting(choice)))
                }
                Callee::Native(native) => self.constrain(native, arguments, truth, evaluator),
                Callee::Unavailable => Err(Stuck::Forever),
            },
            (_, Aim::Truth(truth)) => self.check(truth, evaluator),
        }
    }

    fn branch(
        &self,
        test: Subterm<'w>,
        then: Option<Subterm<'w>>,
        otherwise: Subterm<'w>,
        evaluator: &mut Evaluator<'w, '_>,
    ) -> Result<Progress<'w>, Stuck> {
        let spoils = |is_true: bool| self.aim == Aim::Truth(!is_true);
        let is_closed =
            |branch: Subterm| branch.as_constant().is_some_and(|value| spoils(!value.is_nil()));
        let take = |truth: bool| {
            let branch = if truth { then } else { Some(otherwise) };
            let rest = branch.map(|term| self.with(term, self.aim));
            rest.into_iter().collect::<Vec<_>>()
        };
        // With one branch ruled out, this is a conjunction.
        for (is_ruled_out, truth) in
            [(then.map_or(spoils(true), is_closed), false), (is_closed(otherwise), true)]
        {
            if is_ruled_out {
                let test = self.with(test, Aim::Truth(truth));
                return Ok(Progress::Reduced([vec![test], take(truth)].concat()));
            }
        }
        match evaluator.test(test, &self.scope) {
            Ok(truth) => Ok(Progress::Reduced(take(truth))),
            // A loop that counts down has one length for each count, so the count is drawn first.
            Err(Stuck::Value(id))
                if matches!(self.aim, Aim::Truth(_))
                    && evaluator.store.kinds(id) == Kinds::INTEGER =>
            {
                Ok(Progress::Waiting(Choice::Count(id)))
            }
            Err(Stuck::Forever) => Err(Stuck::Forever),
            Err(_) => Ok(Progress::Waiting(Choice::Branch { test, then, otherwise })),
        }
    }

    /// Makes the call of a native true or false, by confining the unknowns among its arguments.
    fn constrain(
        &self,
        native: Native,
        arguments: Arguments<'w>,
        truth: bool,
        evaluator: &mut Evaluator<'w, '_>,
    ) -> Result<Progress<'w>, Stuck> {
        if let (Some(kinds), Some([x])) = (recognised_by(native), arguments.exactly()) {
            return Ok(require(evaluator.evaluate(x, &self.scope)?, kinds, truth, evaluator));
        }
        let is_relation = matches!(
            native,
            Native::Equal | Native::Less | Native::UnsignedByteP | Native::SignedByteP
        );
        let Some(terms) = arguments.exactly::<2>().filter(|_| is_relation) else {
            return self.check(truth, evaluator);
        };
        let operands = terms.map(|term| evaluator.evaluate(term, &self.scope));
        let known = operands.map(|operand| evaluator.store.value(operand.ok()?).ok());
        let confined = match (native, operands, &known) {
            (_, _, [Some(_), Some(_)]) => return self.check(truth, evaluator),
            (_, [Err(Stuck::Length(list, counted)), _], [_, Some(length)])
            | (_, [_, Err(Stuck::Length(list, counted))], [Some(length), _]) => {
                let rest = length.as_fixnum().map(|length| length - counted as i64);
                if native != Native::Equal || !truth {
                    return Ok(Progress::Waiting(Choice::Length(list, rest)));
                }
                return Ok(Progress::Waiting(match rest {
                    Some(rest @ 0..=MAX_SIZE) => Choice::Spine(list, rest as usize),
                    _ => Choice::Length(list, None),
                }));
            }
            (Native::Equal, [Ok(x), Ok(y)], _) if truth => {
                let (x, y) = (evaluator.force_all(x)?, evaluator.force_all(y)?);
                evaluator.store.unify(x, y)
            }
            (Native::Equal, [Ok(x), _], [_, Some(value)])
            | (Native::Equal, [_, Ok(x)], [Some(value), _])
                if matches!(evaluator.store.get(x), Node::Unknown(_))
                    && value.as_cons().is_none() =>
            {
                evaluator
                    .store
                    .narrow(x, Domain { excluded: vec![value.clone()], ..Domain::of(Kinds::ANY) })
            }
            (Native::Less, [Ok(x), _], [_, Some(bound)]) => {
                evaluator.store.narrow(x, side(bound, truth, truth))
            }
            (Native::Less, [_, Ok(y)], [Some(bound), _]) => {
                evaluator.store.narrow(y, side(bound, !truth, truth))
            }
            (Native::UnsignedByteP | Native::SignedByteP, [_, Ok(x)], [Some(bits), _]) if truth => {
                let is_signed = native == Native::SignedByteP;
                let bits = bits.as_fixnum().map(|bits| bits - i64::from(is_signed));
                let bits =
                    bits.filter(|bits| (0..=MAX_SIZE).contains(bits)).ok_or(Stuck::Forever)?;
                let limit = BigInt::one() << bits;
                let low = if is_signed { -&limit } else { BigInt::ZERO };
                evaluator.store.narrow(x, Domain::integers(low, limit - 1))
            }
            _ => return self.check(truth, evaluator),
        };
        Ok(met(confined))
    }

    /// Evaluates the term, and requires its value to be true or false.
    fn check(&self, truth: bool, evaluator: &mut Evaluator<'w, '_>) -> Result<Progress<'w>, Stuck> {
        Ok(require(evaluator.evaluate(self.term, &self.scope)?, Kinds::NIL, !truth, evaluator))
    }
}

fn met<'w>(is_met: bool) -> Progress<'w> {
    if is_met { Progress::Reduced(Vec::new()) } else { Progress::Impossible }
}

/// Requires `id` to be of one of `kinds`, or else of none of them.
fn require<'w>(id: Id, kinds: Kinds, is_of: bool, evaluator: &mut Evaluator) -> Progress<'w> {
    met(evaluator.store.narrow(id, Domain::of(if is_of { kinds } else { Kinds::ANY - kinds })))
}

/// The rationals on one side of `bound`.
fn side(bound: &Value, is_below: bool, is_strict: bool) -> Domain {
    let limit = rational(bound);
    let (low, high) = if is_below { (None, limit) } else { (limit, None) };
    let excluded = is_strict.then(|| bound.clone()).into_iter().collect();
    Domain { low, high, excluded, ..Domain::of(Kinds::RATIONAL) }
}

/// Choosing a member of a list by one test after another would favour the first few.
fn membership<'w>(
    function: Symbol,
    arguments: &Scope,
    evaluator: &mut Evaluator,
) -> Option<Choice<'w>> {
    let (b"MEMBER-EQUAL", &[(_, element), (_, list)]) = (function.name(), &arguments[..]) else {
        return None;
    };
    let (element, list) = (evaluator.force(element).ok()?, evaluator.value(list).ok()?);
    matches!(evaluator.store.get(element), Node::Unknown(_))
        .then_some(Choice::Member(element, list))
}
