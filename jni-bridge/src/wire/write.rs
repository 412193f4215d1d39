//! Words for Java: all of a modest value, and of a large one as much as Java asks for.

use std::sync::Arc;

use aij_core::{BigRational, Kinds, Ref, Value, View};
use num_bigint::BigInt;

use super::positions::Positions;
use super::{CELL, LARGE, SHARED, Segment, TAIL, Tag, Word, payload};
use crate::handles;

/// Up to this many words, writing a result out of its heap costs less than keeping it natively.
const MODEST: usize = 1 << 15;

/// A value on its way to Java.
pub(crate) enum Crossing {
    Immediate(Word),
    /// All of it stays here.
    Remote(Part),
    Packed(Arc<Segment>),
    Message(Message),
}

/// Words, and the parts that get handles once the message is certain to reach Java.
#[derive(Default)]
pub(crate) struct Message {
    words: Vec<Word>,
    parts: Vec<(usize, Part)>,
}

/// A value that stays here.
pub(crate) struct Part {
    value: Value,
    /// Whether Java may already have an object for it.
    may_be_known: bool,
}

impl Crossing {
    /// The result of a call on `arguments`, which is still in the call's heap.
    #[inline]
    pub(crate) fn of_result(result: Ref, arguments: &[Ref]) -> Self {
        immediate(result).map_or_else(|| Self::of_compound(result, arguments), Self::Immediate)
    }

    fn of_compound(result: Ref, arguments: &[Ref]) -> Self {
        if let Some(word) = given_stobj(result, arguments) {
            return Self::Immediate(word);
        }
        let mut writer = Writer { arguments, ..Writer::new(Policy::Result, 8) };
        let is_worth_trying =
            result.is_in_heap() && result.as_string().is_none() || is_small(result);
        if is_worth_trying && writer.write(result).is_some() {
            return Self::Message(writer.message);
        }
        Segment::pack(result).map_or_else(|| Self::Remote(Part::new(result, true)), Self::Packed)
    }

    /// A value that this library has made outside any call.
    pub(crate) fn of_new(value: &Value) -> Self {
        match Self::of_result(value.as_ref(), &[]) {
            Self::Remote(part) => Self::Remote(Part { may_be_known: false, ..part }),
            crossing => crossing,
        }
    }
}

impl Message {
    /// The top of `root`, in about `budget` words. Large parts beyond that stay here.
    ///
    /// So does a large part that may be shared with what other messages hold: Java then knows it by
    /// its address, and sharing is kept however a value is divided.
    pub(crate) fn top_of(root: Ref, budget: usize) -> Self {
        let mut writer = Writer::new(Policy::Fetch(budget), budget + LARGE);
        writer.write(root).expect("only a result is given up on");
        writer.message
    }

    /// Takes small elements off `list` while its conses are in a call's heap, for about `budget`
    /// words. Gives them as a list that ends in [`TAIL`], if there were any.
    pub(super) fn new_elements(list: &mut Ref, budget: usize) -> Option<Vec<Word>> {
        let mut writer = Writer::new(Policy::Fetch(usize::MAX), budget + LARGE);
        while writer.message.words.len() < budget
            && list.is_in_heap()
            && let Some((car, cdr)) = list.as_cons()
        {
            match immediate(car) {
                Some(word) => writer.message.words.push(word | CELL),
                None if is_small(car) => {
                    writer.message.words.push(Tag::NEXT.with(0) | CELL);
                    writer.write(car).expect("only a result is given up on");
                }
                None => break,
            }
            *list = cdr;
        }
        let mut words = writer.message.words;
        words.push(TAIL);
        (words.len() > 1).then_some(words)
    }

    pub(crate) fn send(mut self) -> Vec<Word> {
        for (position, part) in self.parts {
            self.words[position] |= part.send();
        }
        self.words
    }
}

impl Part {
    pub(super) fn new(value: Ref, may_be_aliased: bool) -> Self {
        // Java has one object for each stobj, and so must learn the address of a new one too.
        let may_be_known = may_be_aliased && !value.is_in_heap() || is_stobj(value);
        Self { value: value.to_value(), may_be_known }
    }

    pub(crate) fn send(self) -> Word {
        let tag = match self.value.view() {
            View::Cons(..) => Tag::REMOTE_CONS,
            View::Array(_) => Tag::REMOTE_STOBJ,
            View::String(_) => Tag::REMOTE_STRING,
            _ => Tag::REMOTE_NUMBER,
        };
        tag.with(i64::from(handles::hold_value(self.value)) << 1 | i64::from(self.may_be_known))
    }
}

#[inline(always)]
pub(super) fn immediate(value: Ref) -> Option<Word> {
    if let Some(n) = value.as_fixnum() {
        return Some(Tag::INTEGER.with(n)).filter(|&word| payload(word) == n);
    }
    match value.view() {
        View::Symbol(symbol) => Some(Tag::SYMBOL.with(symbol.index().into())),
        View::Character(code) => Some(Tag::CHARACTER.with(code.into())),
        _ => None,
    }
}

fn is_stobj(value: Ref) -> bool {
    matches!(value.view(), View::Array(_))
}

/// The word for `value`, if it is a stobj among `arguments`. That spares it a new handle.
#[inline]
fn given_stobj(value: Ref, arguments: &[Ref]) -> Option<Word> {
    let is_it = |argument: &Ref| argument.identity() == value.identity();
    let position = is_stobj(value).then(|| arguments.iter().position(is_it))??;
    Some(Tag::ARGUMENT.with(position as i64))
}

/// Whether `value` takes fewer than about [`LARGE`] words, even without its sharing, and no handle.
fn is_small(value: Ref) -> bool {
    /// Each level takes a word, which bounds the recursion.
    fn room_after(mut value: Ref, mut room: usize) -> Option<usize> {
        while let Some((car, cdr)) = value.as_cons() {
            room = room.checked_sub(1)?;
            if car.as_fixnum().is_none() {
                room = room_after(car, room)?;
            }
            value = cdr;
        }
        room.checked_sub(count_atom_bytes(value) / size_of::<Word>()).filter(|_| !is_stobj(value))
    }
    room_after(value, LARGE - 1).is_some()
}

/// The size of an atom's digits or characters.
#[inline]
fn count_atom_bytes(atom: Ref) -> usize {
    let rational = |r: &BigRational| (r.numer().bits() + r.denom().bits()) as usize / 8;
    match atom.view() {
        View::Bignum(n) => n.bits() as usize / 8,
        View::Ratio(ratio) => rational(ratio),
        View::Complex(complex) => rational(&complex.real) + rational(&complex.imaginary),
        View::String(characters) => characters.len(),
        _ => 0,
    }
}

/// What a message is for, which decides what stays here.
#[derive(Clone, Copy)]
enum Policy {
    /// All that a call made, but nothing large that it was given. The writer gives up past
    /// [`MODEST`] words, or once it has copied more that the call did not make than that it did.
    Result,
    /// Java looks into a value, and wants about this many words.
    Fetch(usize),
}

struct Writer<'a> {
    policy: Policy,
    /// Those of the call whose result this is.
    arguments: &'a [Ref<'a>],
    message: Message,
    /// Where each value that may be met again starts.
    positions: Positions,
    /// How many of the conses written are in a call's heap.
    new_conses: usize,
    old_objects: usize,
}

impl Writer<'_> {
    fn new(policy: Policy, capacity: usize) -> Self {
        let message = Message { words: Vec::with_capacity(capacity), parts: Vec::new() };
        Self {
            policy,
            arguments: &[],
            message,
            positions: Positions::default(),
            new_conses: 0,
            old_objects: 0,
        }
    }

    /// `None` if the policy gives up.
    fn write(&mut self, root: Ref) -> Option<()> {
        let mut pending = Vec::new();
        let mut value = root;
        loop {
            let position = self.message.words.len();
            let aliased = value.may_be_aliased();
            if let Some(word) = self.one_word(value, aliased) {
                self.message.words.push(word);
            } else {
                if aliased && position > 0 {
                    self.positions.insert(value.identity(), position);
                }
                if self.may_stay(value, aliased)? && position > 0 && !is_small(value) {
                    self.message.words.push(0);
                    self.message.parts.push((position, Part::new(value, aliased)));
                } else if let Some((car, cdr)) = value.as_cons() {
                    let word = self.one_word(car, car.may_be_aliased());
                    self.message.words.push(word.unwrap_or(Tag::NEXT.with(0)) | CELL);
                    value = cdr;
                    if word.is_none() {
                        pending.push(cdr);
                        value = car;
                    }
                    continue;
                } else {
                    self.atom(value);
                }
            }
            match pending.pop() {
                Some(cdr) => value = cdr,
                None => return Some(()),
            }
        }
    }

    /// Whether `value` stays here if it is large, or `None` to give up.
    #[inline(always)]
    fn may_stay(&mut self, value: Ref, aliased: bool) -> Option<bool> {
        let written = self.message.words.len();
        let is_cons = value.as_cons().is_some();
        match self.policy {
            Policy::Fetch(budget) if is_cons => Some(aliased || written >= budget),
            Policy::Fetch(_) => Some(aliased || !value.view().kind().intersects(Kinds::NUMBER)),
            Policy::Result if written > MODEST => None,
            Policy::Result if value.is_in_heap() => {
                self.new_conses += 1;
                Some(!is_cons && value.as_string().is_some())
            }
            Policy::Result => {
                self.old_objects += 1;
                (self.old_objects <= 2 * LARGE + self.new_conses).then_some(true)
            }
        }
    }

    #[inline(always)]
    fn one_word(&mut self, value: Ref, aliased: bool) -> Option<Word> {
        if !aliased {
            return immediate(value);
        }
        let Some(position) = self.positions.get(value.identity()) else {
            return given_stobj(value, self.arguments);
        };
        self.message.words[position] |= SHARED;
        Some(Tag::REPEAT.with(position as i64))
    }

    fn atom(&mut self, atom: Ref) {
        match atom.view() {
            View::Fixnum(n) => self.message.words.extend([Tag::LONG.with(0), n]),
            View::Bignum(n) => self.integer(n),
            View::Ratio(ratio) => self.rational(ratio),
            View::Complex(complex) => {
                self.message.words.push(Tag::COMPLEX.with(0));
                self.rational(&complex.real);
                self.rational(&complex.imaginary);
            }
            View::String(characters) => self.bytes(Tag::STRING, characters),
            View::Array(_) => {
                self.message.parts.push((self.message.words.len(), Part::new(atom, true)));
                self.message.words.push(0);
            }
            View::Character(_) | View::Symbol(_) | View::Cons(..) => {
                unreachable!("these are one word, or not atoms")
            }
        }
    }

    fn rational(&mut self, rational: &BigRational) {
        if rational.is_integer() {
            return self.integer(rational.numer());
        }
        self.message.words.push(Tag::RATIO.with(0));
        self.integer(rational.numer());
        self.integer(rational.denom());
    }

    fn integer(&mut self, n: &BigInt) {
        match i64::try_from(n) {
            Ok(n) => self.message.words.extend([Tag::LONG.with(0), n]),
            Err(_) => self.bytes(Tag::BIGNUM, &n.to_signed_bytes_be()),
        }
    }

    fn bytes(&mut self, tag: Tag, bytes: &[u8]) {
        let words = &mut self.message.words;
        words.push(tag.with(bytes.len() as i64));
        let start = words.len();
        words.resize(start + bytes.len().div_ceil(size_of::<Word>()), 0);
        bytemuck::cast_slice_mut(&mut words[start..])[..bytes.len()].copy_from_slice(bytes);
    }
}
