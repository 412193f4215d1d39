//! Reads `grammar.txt`, which explains itself.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The name of a sort, a variable, or something else that a scope can have.
pub type Name = &'static str;

/// A kind of term.
#[derive(Default)]
pub struct Sort {
    pub name: Name,
    wider: Option<Name>,
    pub variables: Vec<Name>,
    pub guard: Option<&'static str>,
    pub type_spec: Option<&'static str>,
    pub needs: Option<Name>,
    pub is_strict: bool,
    pub data: Vec<Template>,
    pub leaves: Vec<Template>,
    pub steps: Vec<Template>,
    /// Each rule, as many times as its weight.
    pub rules: Vec<&'static Template>,
}

/// Text with holes.
pub struct Template {
    pub text: &'static str,
    pub needs: Vec<Name>,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Text(&'static str),
    Term(Hole),
    Datum(Name),
    Integer(RangeInclusive<i128>),
    Again(usize),
}

/// The place of a term in a template.
pub struct Hole {
    pub sort: Name,
    pub is_call: bool,
    pub changes: Vec<&'static str>,
}

static SORTS: LazyLock<Vec<Sort>> =
    LazyLock::new(|| include_str!("grammar.txt").split("\n= ").skip(1).map(Sort::parse).collect());

pub fn sorts() -> &'static [Sort] {
    &SORTS
}

pub fn sort(name: &str) -> &'static Sort {
    SORTS.iter().find(|sort| sort.name == name).unwrap_or_else(|| panic!("no sort is {name}"))
}

/// The sort of `name`, if that is a variable.
pub fn sort_of(name: Name) -> Option<&'static Sort> {
    SORTS.iter().find(|sort| sort.variables.contains(&name))
}

/// The scope inside a hole that makes these `changes`.
pub fn changed(scope: &[Name], changes: &[&'static str]) -> Vec<Name> {
    let mut scope = scope.to_vec();
    for change in changes {
        let (sign, name) = change.split_at(1);
        scope.retain(|&old| old != name);
        match sign {
            "+" => scope.push(name),
            "!" => scope.retain(|&old| old == "wild"),
            _ => {}
        }
    }
    scope
}

impl Sort {
    fn parse(section: &'static str) -> Self {
        let mut lines = section.lines().filter(|line| !line.is_empty() && !line.starts_with(';'));
        let mut names = lines.next().unwrap().split(" < ");
        let mut sort = Self { name: names.next().unwrap(), wider: names.next(), ..Self::default() };
        for line in lines {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("variables", names) => sort.variables.extend(names.split(' ')),
                ("guard", guard) => sort.guard = Some(guard),
                ("type", spec) => sort.type_spec = Some(spec),
                ("needs", name) => sort.needs = Some(name),
                ("strict", _) => sort.is_strict = true,
                ("datum", text) => sort.data.push(Template::parse(text)),
                ("leaf", text) => sort.leaves.push(Template::parse(text)),
                ("step", text) => sort.steps.push(Template::parse(text)),
                (weight, text) => {
                    let rule = &*Box::leak(Box::new(Template::parse(text)));
                    sort.rules.extend(std::iter::repeat_n(rule, weight.parse().unwrap()));
                }
            }
        }
        sort
    }

    /// Whether each of its terms is also one of `other`.
    pub fn is_within(&self, other: &Sort) -> bool {
        self.name == other.name || self.wider.is_some_and(|wider| sort(wider).is_within(other))
    }

    /// Its simplest term.
    pub fn least(&self) -> String {
        self.leaves.first().map_or_else(|| constant(self.data[0].text), |leaf| leaf.text.into())
    }
}

/// The term for `datum`. ACL2 8.5 on GCL cannot define a function that returns a quoted integer.
pub fn constant(datum: &str) -> String {
    let is_number = datum.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    if is_number { datum.into() } else { format!("'{datum}") }
}

impl Template {
    fn parse(text: &'static str) -> Self {
        let mut template = Self { text, needs: Vec::new(), pieces: Vec::new() };
        for (index, part) in text.split(['{', '}']).enumerate() {
            let piece = if index % 2 == 0 {
                Piece::Text(part)
            } else if let Some(name) = part.strip_prefix('?') {
                template.needs.push(name);
                continue;
            } else if let Some(name) = part.strip_prefix('\'') {
                Piece::Datum(name)
            } else if let Some(number) = part.strip_prefix('=') {
                Piece::Again(number.parse().unwrap())
            } else if let Some((low, high)) = part.split_once("..") {
                Piece::Integer(bound(low)..=bound(high))
            } else {
                let mut words = part.trim_start_matches("call ").split(' ');
                let (sort, is_call) = (words.next().unwrap(), part.starts_with("call "));
                Piece::Term(Hole { sort, is_call, changes: words.collect() })
            };
            template.pieces.push(piece);
        }
        template
    }
}

fn bound(text: &str) -> i128 {
    match text.split_once("2^") {
        Some((sign, bits)) => (if sign == "-" { -1 } else { 1 }) << bits.parse::<u32>().unwrap(),
        None => text.parse().unwrap(),
    }
}
