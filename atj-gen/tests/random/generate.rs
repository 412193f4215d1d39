//! Makes a program from a seed.
//!
//! A function is *typed* or *wild*. In a typed one every guard holds, so ACL2 may run it as raw
//! Lisp. A wild one puts any value anywhere, which ACL2 can judge only in unverified code.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::grammar::{self, Name, Piece, Sort, Template, sort};
use crate::program::{Call, Class, Function, Part, Program, Recursion, Term};

/// What a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// What the built-in front end reads.
    Plain,
    /// Also stobjs, arrays and `loop$`.
    Models,
}

const CALLS: usize = 10;
/// The rounds of a deep call. GCL's stack has room for that many.
pub const DEEP: usize = 300;
/// The rounds of a call that outgrows a Java thread's stack, and fills the nursery.
const DEEPER: usize = 20_000;

static RECURSIONS: [Recursion; 4] = [
    Recursion {
        guard: "(natp fuel)",
        is_spent: "(zp fuel)",
        next: "(- fuel 1)",
        enough_for: |rounds| rounds.to_string(),
    },
    Recursion {
        guard: "(unsigned-byte-p 64 fuel)",
        is_spent: "(zp fuel)",
        next: "(floor fuel 2)",
        enough_for: |rounds| ((1_u128 << rounds.min(64)) - 1).to_string(),
    },
    // This counts up across the largest fixnum.
    Recursion {
        guard: "(integerp fuel)",
        is_spent: "(>= fuel 4611686018427387905)",
        next: "(+ fuel 1)",
        enough_for: |rounds| ((1 << 62) + 1 - rounds).to_string(),
    },
    Recursion {
        guard: "(integer-listp fuel)",
        is_spent: "(endp fuel)",
        next: "(cdr fuel)",
        enough_for: |rounds| {
            let elements = ["3", "-4611686018427387904", "0", "18446744073709551615", "-7"];
            format!("({})", elements.into_iter().cycle().take(rounds).collect::<Vec<_>>().join(" "))
        },
    },
];

/// The program of this seed. It uses dfs only if `has_floats`.
pub fn program(seed: u64, language: Language, has_floats: bool) -> Program {
    let rng = Rng::with_seed(seed);
    let mut generator = Generator { rng, language, has_floats, functions: Vec::new(), current: 0 };
    for _ in 0..generator.rng.usize(1..=3) {
        generator.clique();
    }
    if generator.functions.last().is_some_and(|last| last.formals.contains(&"st")) {
        generator.define(1, false);
    }
    let calls = (0..CALLS).map(|number| generator.outside_call(number)).collect();
    let is_wild = |function: &Function| function.scope.contains(&"wild");
    let from_first_wild = generator.functions.iter().skip_while(|function| !is_wild(function));
    let is_honest = from_first_wild.into_iter().all(|function| function.class == Class::Unverified);
    Program { functions: generator.functions, calls, is_honest }
}

struct Generator {
    rng: Rng,
    language: Language,
    has_floats: bool,
    functions: Vec<Function>,
    current: usize,
}

impl Generator {
    fn clique(&mut self) {
        let size = *self.pick(&[1, 1, 1, 1, 2, 3]);
        let has_stobj = self.language == Language::Models && self.rng.bool();
        self.define(size, has_stobj);
    }

    /// Adds so many functions that can call each other.
    fn define(&mut self, size: usize, has_stobj: bool) {
        use Class::{Program, Unverified, Verified};
        let clique = self.functions.len();
        let is_wild = self.language == Language::Plain && self.rng.u8(..4) == 0;
        let class = match is_wild {
            true => *self.pick(&[Verified, Verified, Unverified, Unverified, Program]),
            false => *self.pick(&[Verified, Verified, Verified, Unverified, Program]),
        };
        let class = self.functions.last().map_or(class, |callee| class.max(callee.class));
        let recursion = &RECURSIONS[*self.pick(&[0, 0, 0, 1, 2, 3, 3])];
        let flags = [
            ("untame", true),
            ("wild", is_wild),
            ("unproved", class != Verified),
            // ACL2 8.7 forgets which variables are dfs under an `mv-let` of a later function.
            ("floats", self.has_floats && size == 1 && self.rng.bool()),
            ("models", self.language == Language::Models),
            ("elements", recursion.is_spent.contains("endp")),
            ("st", has_stobj),
        ];
        let flags: Vec<_> =
            flags.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| *flag).collect();
        for _ in 0..size {
            let function = self.signature(clique, class, recursion, &flags);
            self.functions.push(function);
        }
        for index in clique..clique + size {
            self.current = index;
            let Function { sort, scope, .. } = self.functions[index].clone();
            let depth = self.rng.usize(2..=4);
            self.functions[index].base = self.term(sort, &scope, depth);
            if size > 1 || self.rng.u8(..3) > 0 {
                let own = Some(&sort.steps).filter(|steps| !steps.is_empty() && self.rng.bool());
                let step = self.pick(own.unwrap_or(&grammar::sort("same").steps));
                let scope = [&scope, &["rounds"][..]].concat();
                self.functions[index].step = Some(self.fill(step, sort, &scope, depth));
            }
        }
    }

    /// A function with no body yet.
    fn signature(
        &mut self,
        clique: usize,
        class: Class,
        recursion: &'static Recursion,
        flags: &[Name],
    ) -> Function {
        let is_allowed = |sort: &&Sort| sort.needs.is_none_or(|name| flags.contains(&name));
        #[rustfmt::skip]
        let results = [
            "any", "any", "any", "int", "int", "int", "u64", "u64", "s64", "nat", "test", "list", "ints",
            "alist", "string", "two", "two", "three", "array", "df", "df", "int+df",
        ];
        let results = match flags.contains(&"st") && self.rng.u8(..5) > 0 {
            true => vec![sort("st"), sort("int+st")],
            false => results.into_iter().map(sort).filter(is_allowed).collect(),
        };
        let result = *self.pick(&results);

        let sorts = grammar::sorts().iter().filter(is_allowed);
        let mut formals: Vec<Name> = sorts.flat_map(|sort| &sort.variables).copied().collect();
        self.rng.shuffle(&mut formals);
        formals.truncate(*self.pick(&[1, 2, 2, 3, 3, 4, 9]));
        let accumulator = result.variables.first().copied().unwrap_or("i");
        formals.extend((!formals.contains(&accumulator)).then_some(accumulator));

        let is_wild = flags.contains(&"wild");
        let mut declarations = String::new();
        for &formal in &formals {
            let sort = grammar::sort_of(formal).unwrap();
            declarations += &match sort.type_spec.filter(|_| sort.is_strict || self.rng.bool()) {
                _ if is_wild && sort.name != "df" && self.rng.bool() => continue,
                Some(spec) => format!(" (type {spec} {formal})"),
                None => format!(" (xargs :guard {})", sort.guard.unwrap().replace('@', formal)),
            };
        }
        let scope = [&formals, flags].concat();
        if flags.contains(&"st") {
            formals.push("st");
            declarations += " (xargs :stobjs st)";
        }
        let (sort, base) = (result, Term::leaf(result, result.least()));
        Function { clique, class, sort, recursion, formals, scope, declarations, base, step: None }
    }

    fn term(&mut self, sort: &'static Sort, scope: &[Name], depth: usize) -> Term {
        if depth == 0 || self.rng.u8(..8) == 0 {
            return self.leaf(sort, scope);
        }
        let is_general = self.rng.u8(..if sort.data.is_empty() { 2 } else { 4 }) == 0;
        let rules = if is_general { &grammar::sort("same").rules } else { &sort.rules };
        match *self.pick(rules) {
            rule if !rule.needs.iter().all(|name| scope.contains(name)) => {
                self.term(sort, scope, depth)
            }
            rule => self.fill(rule, sort, scope, depth),
        }
    }

    fn leaf(&mut self, sort: &'static Sort, scope: &[Name]) -> Term {
        let is_in_scope = |leaf: &&Template| leaf.needs.iter().all(|name| scope.contains(name));
        let leaves: Vec<_> = sort.leaves.iter().filter(is_in_scope).collect();
        if let Some(leaf) = self.rng.choice(leaves) {
            return self.fill(leaf, sort, scope, 1);
        }
        let fits = |name: &Name| grammar::sort_of(name).is_some_and(|own| own.is_within(sort));
        let variables: Vec<_> = scope.iter().copied().filter(fits).collect();
        // A test of constants would be folded away.
        if sort.name == "test" && self.rng.u8(..8) > 0 {
            return self.term(sort, scope, 1);
        }
        match self.rng.choice(variables).filter(|_| self.rng.u8(..5) > 0) {
            Some(variable) => Term { needs: vec![variable], ..Term::leaf(sort, variable.into()) },
            None => Term::leaf(sort, grammar::constant(&self.datum(sort))),
        }
    }

    fn fill(
        &mut self,
        template: &'static Template,
        same: &'static Sort,
        scope: &[Name],
        depth: usize,
    ) -> Term {
        // A rule that only names a narrower sort takes no depth.
        let below = depth - usize::from(template.text.contains('('));
        let part = |piece: &'static Piece| match piece {
            Piece::Again(position) => Part::Again(*position),
            Piece::Term(hole) => {
                let scope = grammar::changed(scope, &hole.changes);
                let mut wanted = if hole.sort == "same" { same } else { sort(hole.sort) };
                let may_differ = scope.contains(&"wild") && !wanted.is_strict;
                if may_differ && wanted.is_within(sort("any")) && self.rng.u8(..6) == 0 {
                    wanted = sort("any");
                }
                let call = hole.is_call.then(|| self.call(wanted, &scope, depth - 1)).flatten();
                let depth = if self.rng.bool() { below } else { self.rng.usize(..=below) };
                Part::Term(&hole.changes, call.unwrap_or_else(|| self.term(wanted, &scope, depth)))
            }
            text => Part::Text(self.text(text)),
        };
        let parts = template.pieces.iter().map(part).collect();
        Term { sort: same, needs: template.needs.clone(), parts }
    }

    /// A call of one of the program's functions, if one that is in reach has this sort.
    fn call(&mut self, sort: &'static Sort, scope: &[Name], depth: usize) -> Option<Term> {
        let clique = self.functions[self.current].clique;
        let needs = |index: usize, function: &Function| {
            let stobj = function.formals.last().copied().filter(|&last| last == "st");
            Vec::from_iter(
                ["untame"].into_iter().chain(stobj).chain((index >= clique).then_some("rounds")),
            )
        };
        let callees = self.functions.iter().enumerate().filter(|(index, function)| {
            let is_in_reach = needs(*index, function).iter().all(|name| scope.contains(name));
            is_in_reach && function.sort.is_within(sort)
        });
        let callees: Vec<_> = callees.map(|(index, _)| index).collect();
        let recurs = callees.contains(&self.current) && self.rng.bool();
        let index = if recurs { self.current } else { self.rng.choice(callees)? };
        let callee = self.functions[index].clone();

        let fuel = match index >= clique {
            true => callee.recursion.next.into(),
            false => grammar::constant(&(callee.recursion.enough_for)(self.rng.usize(..3))),
        };
        // With dfs, `ec-call` needs the signature.
        let is_checked = callee.class != Class::Program
            && !callee.scope.contains(&"floats")
            && self.rng.u8(..12) == 0;
        let (open, close) = if is_checked { ("(ec-call (", "))") } else { ("(", ")") };
        let mut parts = vec![Part::Text(open.into()), Part::Callee(index)];
        parts.push(Part::Text(format!(" {fuel}")));
        for &formal in &callee.formals {
            parts.push(Part::Text(" ".into()));
            parts.push(match grammar::sort_of(formal) {
                None => Part::Text(formal.into()),
                Some(own) if scope.contains(&formal) && self.rng.u8(..3) == 0 => {
                    Part::Term(&[], Term { needs: vec![formal], ..Term::leaf(own, formal.into()) })
                }
                Some(own) => {
                    let is_wild =
                        scope.contains(&"wild") && !own.is_strict && self.rng.u8(..4) == 0;
                    let wanted = if is_wild { grammar::sort("any") } else { own };
                    Part::Term(&[], self.term(wanted, scope, depth.min(2)))
                }
            });
        }
        parts.push(Part::Text(close.into()));
        Some(Term { sort, needs: needs(index, &callee), parts })
    }

    /// The first calls are of each function in turn, and the rest are of the last.
    fn outside_call(&mut self, number: usize) -> Call {
        let takes_values = |function: &Function| !function.formals.contains(&"st");
        let is_own_turn = self.functions.get(number).is_some_and(takes_values);
        let function = if is_own_turn { number } else { self.functions.len() - 1 };
        let Function { clique, formals, scope, .. } = self.functions[function].clone();

        let steps = self.functions.iter().filter(|other| other.clique == clique);
        let is_linear = steps.flat_map(|other| &other.step).all(|step| step.calls_from(clique) < 2);
        let rounds = match is_linear && number + 1 == CALLS {
            true if self.rng.u8(..12) == 0 => DEEPER,
            true => DEEP,
            false => self.rng.usize(..4),
        };
        let odds = if scope.contains(&"wild") { 2 } else { 10 };
        let is_guarded = self.language == Language::Models || self.rng.u8(..odds) > 0;
        let argument = |&formal: &Name| match grammar::sort_of(formal).unwrap() {
            own if is_guarded || own.name == "df" || self.rng.bool() => self.datum(own),
            _ => self.datum(sort("any")),
        };
        Call { function, rounds, arguments: formals.iter().map(argument).collect(), is_guarded }
    }

    fn datum(&mut self, sort: &'static Sort) -> String {
        // The first is dull, so it gets fewer turns.
        let choices = if self.rng.u8(..4) == 0 { &sort.data[..] } else { &sort.data[1..] };
        self.pick(choices).pieces.iter().map(|piece| self.text(piece)).collect()
    }

    fn text(&mut self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) => (*text).into(),
            Piece::Datum(name) => self.datum(sort(name)),
            Piece::Integer(range) => self.integer(range).to_string(),
            Piece::Term(_) | Piece::Again(_) => unreachable!("a datum has no terms"),
        }
    }

    fn integer(&mut self, range: &RangeInclusive<i128>) -> i128 {
        let power = 1 << self.pick(&[8, 31, 32, 61, 62, 62, 63, 63, 64, 64]);
        let near = match self.rng.u8(..8) {
            0 => *self.pick(&[*range.start(), *range.end()]),
            1 => self.rng.i128(range.clone()) >> self.rng.u32(..64),
            2 => 1 << self.rng.u32(..66),
            3..=5 => power,
            6 => -power,
            _ => self.rng.i128(range.clone()),
        };
        let chosen = near + self.pick(&[-1, 0, 0, 1]);
        if range.contains(&chosen) { chosen } else { self.rng.i128(range.clone()) }
    }

    fn pick<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.rng.usize(..choices.len())]
    }
}
