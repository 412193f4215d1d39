//! Values from the words that Java wrote.

use std::ops::Range;

use aij_core::{BigRational, Complex, Ref, Symbol, Value};
use hashbrown::HashMap;
use num_bigint::BigInt;

use super::{CELL, LARGE, SHARED, TAIL, Tag, Word, payload};
use crate::handles;

/// Words that are not a value. Only this library writes them, so that is a fault in it.
#[derive(Debug)]
pub(crate) struct Malformed;

/// Reads the values of a message, one after another.
pub(crate) struct Reader<'w> {
    words: &'w [Word],
    /// The position of `words[0]` in Java's message.
    offset: usize,
    next: usize,
    shared: HashMap<usize, Value>,
    kept: Option<Kept>,
}

/// Parts of a value, each with its position.
type Kept = Vec<(usize, Value)>;

/// A value, and how many words it would take now that its kept parts take one each.
type Weighed = (Value, usize);

/// A run of cells from `start`, up to one at `end` whose car takes more words.
struct Frame {
    start: usize,
    end: usize,
    car: Option<Weighed>,
}

impl<'w> Reader<'w> {
    pub(crate) fn new(words: &'w [Word]) -> Self {
        Self { words, offset: 0, next: 0, shared: HashMap::new(), kept: None }
    }

    /// A reader for which [`TAIL`] stands for `tail`.
    pub(super) fn with_tail(words: &'w [Word], tail: Value) -> Self {
        Self { shared: [(payload(TAIL) as usize, tail)].into(), ..Self::new(words) }
    }

    /// Reads one value. Gives the parts to keep handles on, by position with the whole last.
    ///
    /// The parts are spread so that whichever part Java passes later takes less than [`LARGE`] words.
    pub(crate) fn parts_to_keep(words: &'w [Word], offset: usize) -> Result<Kept, Malformed> {
        let mut reader = Self { offset, kept: Some(Vec::new()), ..Self::new(words) };
        let whole = reader.read()?;
        let mut kept = reader.kept.unwrap_or_default();
        if kept.last().is_none_or(|&(position, _)| position != offset) {
            kept.push((offset, whole));
        }
        Ok(kept)
    }

    pub(crate) fn read(&mut self) -> Result<Value, Malformed> {
        let mut frames = Vec::new();
        loop {
            let start = self.next;
            let in_run = |&&word: &&Word| word & CELL != 0 && Tag::of(word) != Tag::NEXT;
            let end = start + self.words[start..].iter().take_while(in_run).count();
            self.next = end;
            if self.peek()? & CELL != 0 {
                frames.push(Frame { start, end, car: None });
                self.next += 1;
                continue;
            }
            let atom = (self.atom()?, self.next - end);
            let atom = self.finish(end, atom);
            let mut value = self.prepend(start..end, atom)?;
            while let Some((car, weight)) = frames.last_mut().and_then(|frame| frame.car.take()) {
                let Frame { start, end, .. } = frames.pop().expect("it had a car");
                let cons = self.finish(end, (Value::cons(car, value.0), 1 + weight + value.1));
                value = self.prepend(start..end, cons)?;
            }
            match frames.last_mut() {
                Some(frame) => frame.car = Some(value),
                None => return Ok(value.0),
            }
        }
    }

    /// Conses a run of cells, each with its car in its own word, onto a tail.
    fn prepend(&mut self, run: Range<usize>, tail: Weighed) -> Result<Weighed, Malformed> {
        let words = &self.words[run.clone()];
        if self.kept.is_none() && words.iter().fold(0, |flags, word| flags | word) & SHARED == 0 {
            let mut outcome = Ok(());
            let cars = words.iter().map(|&word| {
                self.one_word(word).unwrap_or_else(|malformed| {
                    outcome = Err(malformed);
                    Value::NIL
                })
            });
            let list = Value::list_with_tail(cars, tail.0);
            return outcome.map(|()| (list, tail.1 + words.len()));
        }
        run.rev().try_fold(tail, |(cdr, weight), at| {
            let cons = Value::cons(self.one_word(self.words[at])?, cdr);
            Ok(self.finish(at, (cons, weight + 1)))
        })
    }

    #[inline]
    fn finish(&mut self, at: usize, (value, weight): Weighed) -> Weighed {
        if self.words[at] & SHARED != 0 {
            self.shared.insert(self.offset + at, value.clone());
        }
        match &mut self.kept {
            // Java has nowhere to note a handle on a number.
            Some(kept)
                if weight >= LARGE
                    && (value.as_cons().is_some() || value.as_string().is_some()) =>
            {
                kept.push((self.offset + at, value.clone()));
                (value, 1)
            }
            _ => (value, weight),
        }
    }

    #[inline(always)]
    fn one_word(&self, word: Word) -> Result<Value, Malformed> {
        if Tag::of(word) == Tag::REPEAT {
            return self.shared.get(&(payload(word) as usize)).cloned().ok_or(Malformed);
        }
        one_word(word)
    }

    #[inline]
    fn peek(&self) -> Result<Word, Malformed> {
        self.words.get(self.next).copied().ok_or(Malformed)
    }

    #[inline]
    fn word(&mut self) -> Result<Word, Malformed> {
        self.peek().inspect(|_| self.next += 1)
    }

    fn atom(&mut self) -> Result<Value, Malformed> {
        if let Tag::BIGNUM | Tag::RATIO = Tag::of(self.peek()?) {
            return Ok(self.rational()?.into());
        }
        let word = self.word()?;
        Ok(match Tag::of(word) {
            Tag::LONG => self.word()?.into(),
            Tag::STRING => Value::string(self.bytes(word)?),
            Tag::COMPLEX => Complex { real: self.rational()?, imaginary: self.rational()? }.into(),
            _ => self.one_word(word)?,
        })
    }

    /// Java keeps its ratios in lowest terms, and checking that would cost more than all the rest.
    fn rational(&mut self) -> Result<BigRational, Malformed> {
        if Tag::of(self.peek()?) != Tag::RATIO {
            return Ok(self.integer()?.into());
        }
        self.next += 1;
        let (numerator, denominator) = (self.integer()?, self.integer()?);
        let is_ratio = numerator != BigInt::ZERO && denominator > BigInt::ZERO;
        is_ratio.then(|| BigRational::new_raw(numerator, denominator)).ok_or(Malformed)
    }

    fn integer(&mut self) -> Result<BigInt, Malformed> {
        let word = self.word()?;
        match Tag::of(word) {
            Tag::BIGNUM => Ok(BigInt::from_signed_bytes_be(self.bytes(word)?)),
            Tag::LONG => Ok(self.word()?.into()),
            _ => Err(Malformed),
        }
    }

    /// The bytes that follow `word`, which says how many there are.
    fn bytes(&mut self, word: Word) -> Result<&'w [u8], Malformed> {
        let size = payload(word) as usize;
        let bytes = bytemuck::cast_slice(&self.words[self.next..]).get(..size).ok_or(Malformed)?;
        self.next += size.div_ceil(size_of::<Word>());
        Ok(bytes)
    }
}

/// The value that one word stands for outside any message.
#[inline(always)]
pub(crate) fn one_word(word: Word) -> Result<Value, Malformed> {
    match Ref::fixnum(payload(word)) {
        Some(integer) if Tag::of(word) == Tag::INTEGER => Ok(integer.to_value()),
        _ => other_word(word).ok_or(Malformed),
    }
}

fn other_word(word: Word) -> Option<Value> {
    let payload = payload(word);
    match Tag::of(word) {
        Tag::CHARACTER => Some(Value::character(payload.try_into().ok()?)),
        Tag::SYMBOL => Symbol::from_index(payload.try_into().ok()?).map(Value::from),
        Tag::HANDLE => handles::value(payload.try_into().ok()?),
        _ => None,
    }
}
