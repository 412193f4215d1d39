//! A random program as a tree, and as the text of a book.

use std::fmt::Write;

use crate::grammar::{self, Name, Sort};

/// Functions, and calls to make of them.
#[derive(Clone)]
pub struct Program {
    /// Each calls only earlier ones, and those of its own clique.
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
    /// Whether no guard or `mbe` that ACL2 would trust is false. Only then can ACL2 judge it.
    pub is_honest: bool,
}

#[derive(Clone)]
pub struct Function {
    /// The index of the first function that is defined together with it.
    pub clique: usize,
    pub class: Class,
    pub sort: &'static Sort,
    pub recursion: &'static Recursion,
    /// Those after the fuel.
    pub formals: Vec<Name>,
    /// Its formals, and the other names that rules ask for.
    pub scope: Vec<Name>,
    pub declarations: String,
    /// What it returns when the fuel is spent, and else.
    pub base: Term,
    pub step: Option<Term>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Verified,
    Unverified,
    Program,
}

/// A way for recursion to end. Each function's first formal, `fuel`, is never bound again.
pub struct Recursion {
    pub guard: &'static str,
    pub is_spent: &'static str,
    pub next: &'static str,
    /// The fuel for about so many rounds, as a datum.
    pub enough_for: fn(usize) -> String,
}

#[derive(Clone)]
pub struct Term {
    pub sort: &'static Sort,
    /// If one of these is not in scope, as after shrinking, the sort's least term is written.
    pub needs: Vec<Name>,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub enum Part {
    Text(String),
    /// The name of the function at this index.
    Callee(usize),
    /// A term, with the changes to its scope.
    Term(&'static [&'static str], Term),
    /// The term at this position among the terms, again.
    Again(usize),
}

/// A call from outside.
#[derive(Clone)]
pub struct Call {
    pub function: usize,
    pub rounds: usize,
    /// A datum for each formal but the fuel.
    pub arguments: Vec<String>,
    /// Whether they are sure to satisfy the guard.
    pub is_guarded: bool,
}

impl Program {
    /// The events that define what its calls need. Each name starts with `prefix`.
    pub fn text(&self, prefix: &str) -> String {
        let mut reached: Vec<_> = self.calls.iter().map(|call| call.function).collect();
        let mut definitions = vec![String::new(); self.functions.len()];
        while let Some(index) = reached.pop() {
            if definitions[index].is_empty() {
                let mut writer = Writer { prefix, text: String::new(), callees: &mut reached };
                writer.function(index, &self.functions[index]);
                definitions[index] = writer.text;
            }
        }
        let defined = self.functions.iter().zip(definitions).filter(|(_, text)| !text.is_empty());
        let defined: Vec<_> = defined.map(|(function, text)| (function.clique, text)).collect();
        let event = |clique: &[(usize, String)]| {
            let text: String = clique.iter().map(|(_, text)| text.as_str()).collect();
            if clique.len() == 1 { text } else { format!("(mutual-recursion\n{text})\n") }
        };
        defined.chunk_by(|a, b| a.0 == b.0).map(event).collect()
    }

    /// Whether it has a function in program mode.
    pub fn has_program_mode(&self) -> bool {
        self.functions.iter().any(|function| function.class == Class::Program)
    }

    /// The function's name and then the arguments, not quoted, in a list.
    pub fn call_text(&self, call: &Call, prefix: &str) -> String {
        let fuel = (self.functions[call.function].recursion.enough_for)(call.rounds);
        format!("({prefix}f{} {fuel} {})", call.function, call.arguments.join(" "))
    }
}

impl Term {
    /// A term with no parts to vary.
    pub fn leaf(sort: &'static Sort, text: String) -> Self {
        Self { sort, needs: Vec::new(), parts: vec![Part::Text(text)] }
    }

    /// The terms directly inside it.
    pub fn children(&self) -> impl Iterator<Item = &Term> {
        self.parts.iter().filter_map(|part| match part {
            Part::Term(_, term) => Some(term),
            _ => None,
        })
    }

    /// How many calls it has of the functions from `first` on.
    pub fn calls_from(&self, first: usize) -> usize {
        let is_call = |part: &&Part| matches!(part, Part::Callee(callee) if *callee >= first);
        let inner: usize = self.children().map(|child| child.calls_from(first)).sum();
        self.parts.iter().filter(is_call).count() + inner
    }
}

struct Writer<'w> {
    prefix: &'w str,
    text: String,
    callees: &'w mut Vec<usize>,
}

impl Writer<'_> {
    fn function(&mut self, index: usize, function: &Function) {
        let Function { recursion, declarations, scope, .. } = function;
        let class = match function.class {
            Class::Verified => ":verify-guards t :measure (acl2-count fuel)",
            Class::Unverified => ":verify-guards nil :measure (acl2-count fuel)",
            Class::Program => ":mode :program",
        };
        let (prefix, formals, guard) = (self.prefix, function.formals.join(" "), recursion.guard);
        writeln!(self.text, "(defun {prefix}f{index} (fuel {formals})").unwrap();
        writeln!(self.text, "  (declare (xargs {class} :guard {guard}){declarations})").unwrap();
        match &function.step {
            Some(step) => {
                write!(self.text, "  (if {}\n      ", recursion.is_spent).unwrap();
                self.term(&function.base, scope);
                self.text += "\n    ";
                self.term(step, &[scope, &["rounds"][..]].concat());
                self.text += ")";
            }
            None => {
                self.text += "  ";
                self.term(&function.base, scope);
            }
        }
        self.text += ")\n";
    }

    fn term(&mut self, term: &Term, scope: &[Name]) {
        if !term.needs.iter().all(|name| scope.contains(name)) {
            return self.text += &term.sort.least();
        }
        let mut written = Vec::new();
        for part in &term.parts {
            let start = self.text.len();
            match part {
                Part::Text(text) => self.text += text,
                Part::Callee(index) => {
                    write!(self.text, "{}f{index}", self.prefix).unwrap();
                    self.callees.push(*index);
                }
                Part::Term(changes, inner) => {
                    self.term(inner, &grammar::changed(scope, changes));
                    written.push(start..self.text.len());
                }
                Part::Again(position) => self.text.extend_from_within(written[*position].clone()),
            }
        }
    }
}
