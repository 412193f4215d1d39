//! Values with unknown parts. Every change can be undone.

use std::rc::Rc;

use aij_core::term::Subterm;
use aij_core::{Kinds, Symbol, Value, View};

use super::domain::{Domain, Sampler};

/// A value in a [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(usize);

/// The variables of a body.
pub type Scope = Rc<[(Symbol, Id)]>;

/// What is known of one value.
#[derive(Clone)]
pub enum Node<'w> {
    Known(Value),
    Unknown(Rc<Domain>),
    Pair(Id, Id),
    /// The string of this list of characters.
    Text(Id),
    /// The character of this code.
    Character(Id),
    Same(Id),
    /// An argument that has not been evaluated yet.
    Delayed(Subterm<'w>, Scope),
}

/// Each method that constrains a value says whether that was possible. If not, the store is to be
/// [restored](Self::restore).
#[derive(Default)]
pub struct Store<'w> {
    nodes: Vec<Node<'w>>,
    /// What was replaced, oldest first.
    trail: Vec<(Id, Node<'w>)>,
    /// How many unknowns have become conses.
    pub conses: usize,
}

/// A state of a [`Store`].
#[derive(Clone, Copy)]
pub struct Mark {
    nodes: usize,
    trail: usize,
    conses: usize,
}

impl<'w> Store<'w> {
    pub fn add(&mut self, node: Node<'w>) -> Id {
        self.nodes.push(node);
        Id(self.nodes.len() - 1)
    }

    pub fn known(&mut self, value: impl Into<Value>) -> Id {
        self.add(Node::Known(value.into()))
    }

    pub fn unknown(&mut self, domain: Domain) -> Id {
        self.add(Node::Unknown(Rc::new(domain)))
    }

    /// The node that `id` stands for, which is not [`Node::Same`].
    pub fn get(&self, id: Id) -> &Node<'w> {
        &self.nodes[self.resolve(id).0]
    }

    pub fn resolve(&self, mut id: Id) -> Id {
        while let Node::Same(next) = self.nodes[id.0] {
            id = next;
        }
        id
    }

    pub fn set(&mut self, id: Id, node: Node<'w>) {
        let id = self.resolve(id);
        self.trail.push((id, std::mem::replace(&mut self.nodes[id.0], node)));
    }

    pub fn mark(&self) -> Mark {
        Mark { nodes: self.nodes.len(), trail: self.trail.len(), conses: self.conses }
    }

    pub fn restore(&mut self, mark: Mark) {
        for (id, node) in self.trail.drain(mark.trail..).rev() {
            self.nodes[id.0] = node;
        }
        self.nodes.truncate(mark.nodes);
        self.conses = mark.conses;
    }

    pub fn kinds(&self, id: Id) -> Kinds {
        match self.get(id) {
            Node::Known(value) => value.view().kind(),
            Node::Unknown(domain) => domain.kinds,
            Node::Pair(..) => Kinds::CONS,
            Node::Text(_) => Kinds::STRING,
            Node::Character(_) => Kinds::CHARACTER,
            Node::Same(_) | Node::Delayed(..) => Kinds::ANY,
        }
    }

    /// The car and the cdr, if `id` is known to be a cons.
    pub fn fields(&mut self, id: Id) -> Option<[Id; 2]> {
        match self.get(id).clone() {
            Node::Pair(car, cdr) => Some([car, cdr]),
            Node::Known(value) => {
                value.as_cons().map(|(car, cdr)| [car, cdr].map(|x| self.known(x.clone())))
            }
            _ => None,
        }
    }

    /// Confines `id` to `domain`. Only the kind of a cons, string or character with unknown parts
    /// is checked.
    pub fn narrow(&mut self, id: Id, mut domain: Domain) -> bool {
        match self.get(id) {
            Node::Known(value) => return domain.contains(value),
            Node::Unknown(present) => domain.intersect(Domain::clone(present)),
            _ => return domain.kinds.intersects(self.kinds(id)),
        }
        let node = match domain.kinds {
            Kinds::NEVER => return false,
            Kinds::NIL => Node::Known(Value::NIL),
            Kinds::T => Node::Known(Value::T),
            Kinds::CONS => {
                self.conses += 1;
                let (car, cdr) = match domain.is_text {
                    true => (Domain::of(Kinds::CHARACTER), Domain::text()),
                    false => (Domain::of(Kinds::ANY), Domain::of(Kinds::ANY)),
                };
                Node::Pair(self.unknown(car), self.unknown(cdr))
            }
            _ => Node::Unknown(Rc::new(domain)),
        };
        self.set(id, node);
        true
    }

    /// Makes `id` a list of so many conses.
    pub fn set_length(&mut self, mut id: Id, length: usize) -> bool {
        for _ in 0..length {
            let is_cons = self.narrow(id, Domain::of(Kinds::CONS));
            let Some([_, cdr]) = self.fields(id).filter(|_| is_cons) else { return false };
            id = cdr;
        }
        self.narrow(id, Domain::of(Kinds::ANY - Kinds::CONS))
    }

    /// Makes two values equal. Neither has a delayed part.
    pub fn unify(&mut self, first: Id, second: Id) -> bool {
        let (first, second) = (self.resolve(first), self.resolve(second));
        match (self.get(first).clone(), self.get(second).clone()) {
            _ if first == second => true,
            (Node::Known(x), Node::Known(y)) => x == y,
            (Node::Unknown(domain), _) => {
                let fits =
                    !self.occurs(first, second) && self.narrow(second, Domain::clone(&domain));
                if fits {
                    self.set(first, Node::Same(second));
                }
                fits
            }
            (_, Node::Unknown(_)) | (Node::Known(_), _) => self.unify(second, first),
            (Node::Text(x), Node::Text(y)) | (Node::Character(x), Node::Character(y)) => {
                self.unify(x, y)
            }
            (Node::Text(list), Node::Known(value)) => value.as_string().is_some_and(|text| {
                let characters =
                    self.known(Value::list(text.iter().copied().map(Value::character)));
                self.unify(list, characters)
            }),
            (Node::Character(code), Node::Known(value)) => {
                value.as_ref().as_character().is_some_and(|character| {
                    let known = self.known(i32::from(character));
                    self.unify(code, known)
                })
            }
            _ => (self.fields(first).zip(self.fields(second)))
                .is_some_and(|(x, y)| self.unify(x[0], y[0]) && self.unify(x[1], y[1])),
        }
    }

    fn occurs(&self, unknown: Id, within: Id) -> bool {
        match *self.get(within) {
            Node::Pair(car, cdr) => self.occurs(unknown, car) || self.occurs(unknown, cdr),
            Node::Text(part) | Node::Character(part) => self.occurs(unknown, part),
            _ => self.resolve(within) == unknown,
        }
    }

    /// The value of `id`, or else the first part of it that is unknown or delayed.
    pub fn value(&mut self, id: Id) -> Result<Value, Id> {
        let value = match *self.get(id) {
            Node::Known(ref value) => return Ok(value.clone()),
            Node::Pair(car, cdr) => Value::cons(self.value(car)?, self.value(cdr)?),
            Node::Text(list) => {
                let codes = |list: Value| -> Vec<_> {
                    list.iter().filter_map(|element| element.as_ref().as_character()).collect()
                };
                Value::string(codes(self.value(list)?))
            }
            Node::Character(code) => match self.value(code)?.view() {
                View::Fixnum(code) => Value::character(code as u8),
                _ => Value::character(0),
            },
            _ => return Err(self.resolve(id)),
        };
        self.set(id, Node::Known(value.clone()));
        Ok(value)
    }

    /// Gives the unknown `id` a value.
    pub fn draw(&mut self, id: Id, sampler: &mut Sampler) -> bool {
        let Node::Unknown(domain) = self.get(id) else { return false };
        sampler.value(domain).map(|value| self.set(id, Node::Known(value))).is_some()
    }

    /// The value of `id`, once each unknown in it is drawn.
    pub fn complete(&mut self, id: Id, sampler: &mut Sampler) -> Option<Value> {
        loop {
            match self.value(id) {
                Ok(value) => return Some(value),
                Err(unknown) if self.draw(unknown, sampler) => {}
                Err(_) => return None,
            }
        }
    }
}
