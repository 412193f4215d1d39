//! A long list that a call made, kept as the words that Java will ask for.
//!
//! Words take a quarter of the memory of shared conses and need no allocation each. The conses are
//! made only if Java passes the list back. Only small elements are packed, which bounds what is lost
//! by keeping sharing only within a segment.

use std::sync::Arc;

use aij_core::{Ref, Value};
use once_cell::sync::OnceCell;

use super::write::{Message, Part, immediate};
use super::{Reader, Tag, Word};
use crate::handles;
use crate::memory::Charge;

/// Some elements of a list, and the rest of it.
pub(crate) struct Segment {
    /// The last is [`TAIL`](super::TAIL).
    words: Vec<Word>,
    rest: Rest,
    /// The list from here on, once it has been passed back.
    list: OnceCell<Value>,
    _charge: Charge,
}

enum Rest {
    Segment(Arc<Segment>),
    Value(Value),
}

impl Segment {
    const WORDS: usize = 4096;

    /// Packs the start of `list`, if that fills more than one segment.
    pub(super) fn pack(mut list: Ref) -> Option<Arc<Self>> {
        let mut pieces = Vec::new();
        while let Some(words) = Message::new_elements(&mut list, Self::WORDS) {
            pieces.push(words);
        }
        let last = pieces.pop().filter(|_| !pieces.is_empty())?;
        let link = |rest, words| Self::new(words, Rest::Segment(rest));
        Some(pieces.into_iter().rfold(Self::new(last, Rest::Value(list.to_value())), link))
    }

    fn new(words: Vec<Word>, rest: Rest) -> Arc<Self> {
        let charge = Charge::new(words.capacity() * size_of::<Word>());
        Arc::new(Self { words, rest, list: OnceCell::new(), _charge: charge })
    }

    /// The word that gives Java a new handle on the list from here on.
    pub(crate) fn send(self: Arc<Self>) -> Word {
        Tag::REMOTE_CONS.with(i64::from(handles::hold_segment(self)) << 1)
    }

    /// The message for Java's first look at this segment.
    pub(crate) fn fetch(&self) -> Vec<Word> {
        let mut words = self.words.clone();
        *words.last_mut().expect("a segment has a tail") = match &self.rest {
            Rest::Segment(next) => Arc::clone(next).send(),
            Rest::Value(tail) => {
                immediate(tail.as_ref()).unwrap_or_else(|| Part::new(tail.as_ref(), true).send())
            }
        };
        words
    }

    /// The list from here on.
    pub(crate) fn to_value(&self) -> Value {
        let mut unread = Vec::new();
        let mut segment = self;
        let tail = loop {
            if let Some(list) = segment.list.get() {
                break list;
            }
            unread.push(segment);
            match &segment.rest {
                Rest::Segment(next) => segment = next,
                Rest::Value(tail) => break tail,
            }
        };
        unread.into_iter().rfold(tail, |tail, segment| segment.read_onto(tail)).clone()
    }

    fn read_onto(&self, tail: &Value) -> &Value {
        self.list.get_or_init(|| {
            Reader::with_tail(&self.words, tail.clone())
                .read()
                .expect("this library wrote the words")
        })
    }
}

impl Drop for Segment {
    /// Frees the segments that follow in a loop: there may be too many for the stack.
    fn drop(&mut self) {
        let take_rest =
            |segment: &mut Self| std::mem::replace(&mut segment.rest, Rest::Value(Value::NIL));
        let mut rest = take_rest(self);
        while let Rest::Segment(next) = rest
            && let Some(mut next) = Arc::into_inner(next)
        {
            rest = take_rest(&mut next);
        }
    }
}
