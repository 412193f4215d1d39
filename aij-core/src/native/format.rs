//! ACL2's `fmt`, with every directive, as if the right margin were endless.
//!
//! Of an evisc-tuple, the print level and the print length are honoured.

use crate::host::interruption::record_output;
use crate::number::Int;
use crate::{Kinds, Ref};

/// How deep messages may nest in one another. One can name itself, and so nest for ever.
const MAX_NESTING: usize = 10_000;

const CARDINALS: &str =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth \
                        eleventh twelfth thirteenth";

/// Why formatting ended early.
pub(super) enum Stop {
    TooLong,
    /// What is wrong with the format or its arguments.
    Invalid(String),
}

pub(super) struct Formatter<'a> {
    pub(super) column: usize,
    pub(super) evisc_tuple: Ref<'a>,
    /// The print base, and whether numbers are marked with it.
    pub(super) base: (u32, bool),
    text: Vec<u8>,
    /// How many more characters and directives there may be.
    room: usize,
    /// Each frame sees the variables of those below it.
    frames: Vec<Frame<'a>>,
}

struct Frame<'a> {
    format: &'a [u8],
    alist: Ref<'a>,
    /// For `~*`: the formats of the last element, the one before, and the others; and the list
    /// from the element that is being shown, which is the variable `*`.
    items: Option<([&'a [u8]; 3], Ref<'a>)>,
}

impl<'a> Formatter<'a> {
    pub(super) fn new(room: usize) -> Self {
        let (text, frames) = (Vec::new(), Vec::new());
        Self { column: 0, evisc_tuple: Ref::NIL, base: (10, false), text, room, frames }
    }

    /// What has been formatted.
    pub(super) fn text(&self) -> &[u8] {
        &self.text
    }

    pub(super) fn format(&mut self, format: Ref<'a>, alist: Ref<'a>) -> Result<(), Stop> {
        self.enter(format.as_string().ok_or_else(|| invalid("that is not a string"))?, alist)?;
        while let Some(frame) = self.frames.last_mut() {
            let plain = frame.format.iter().take_while(|&&c| c != b'~').count();
            if let Some(text @ [_, ..]) = frame.format.split_off(..plain) {
                self.write(text)?;
            } else if frame.format.split_off_first().is_some() {
                let room = self.room.checked_sub(1).ok_or(Stop::TooLong)?;
                record_output(self.room, room);
                self.room = room;
                self.directive()?;
            } else if let Some(Frame { alist, items: Some((formats, list)), .. }) =
                self.frames.pop()
            {
                self.enter_items(formats, list.cdr(), alist)?;
            }
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<(), Stop> {
        let directive = self.next()?;
        match directive {
            b'%' => return self.write(b"\n"),
            b'|' if self.column > 0 => return self.write(b"\n"),
            b'|' | b'-' => return Ok(()),
            b'~' | b' ' => return self.write(&[directive]),
            b'\n' => {
                let rest = self.rest();
                *rest = &rest[rest.iter().take_while(|c| b" \t\n".contains(c)).count()..];
                return Ok(());
            }
            _ if b"xyXYpqPQfFsS@#*&vnNtc_".contains(&directive) => {}
            _ => return Err(invalid(format!("~{} is not a directive", char::from(directive)))),
        }
        let value = self.variable()?;
        let unsuitable =
            || invalid(format!("~{} cannot take {}", char::from(directive), value.abbreviated()));
        let count =
            |n: Ref| n.as_fixnum().and_then(|n| usize::try_from(n).ok()).ok_or_else(unsuitable);
        match directive {
            b'f' | b'F' => self.print(value, Ref::NIL),
            b's' | b'S' => match value.as_string() {
                Some(text) => self.write(text),
                None if (Kinds::NUMBER | Kinds::SYMBOL).contains(value.view().kind()) => {
                    self.print(value, Ref::NIL)
                }
                None => Err(unsuitable()),
            },
            b'@' => {
                let (format, alist) = value.as_cons().unwrap_or((value, Ref::NIL));
                self.enter(format.as_string().ok_or_else(unsuitable)?, alist)
            }
            b'#' => self.alternative(value),
            b'*' => {
                let mut parts = value.iter().map(Ref::as_string);
                let mut format = || parts.next().flatten().ok_or_else(unsuitable);
                let (if_empty, formats) = (format()?, [format()?, format()?, format()?]);
                let (list, alist) =
                    value.cdr().cdr().cdr().cdr().as_cons().ok_or_else(unsuitable)?;
                if list.is_nil() {
                    self.enter(if_empty, alist)
                } else {
                    self.enter_items(formats, list, alist)
                }
            }
            // ACL2 prints the punctuation with the last element, and so loses it if there is none.
            b'&' | b'v' if value.is_nil() => {
                self.punctuation();
                Ok(())
            }
            b'&' | b'v' if value.as_cons().is_none() => Err(unsuitable()),
            b'&' => self.enter_items([b"~x*", b"~x* and ", b"~x*, "], value, Ref::NIL),
            b'v' => self.enter_items([b"~x*", b"~x* or ", b"~x*, "], value, Ref::NIL),
            b'n' | b'N' => {
                let n = value.as_cons().map_or(value, |(n, _)| n);
                Int::of(n).ok_or_else(unsuitable)?;
                self.spell(n, value.as_cons().is_some(), directive == b'N')
            }
            b't' => {
                let goal = count(value)?;
                if self.column >= goal {
                    self.write(b"\n")?;
                }
                self.spaces(goal - self.column)
            }
            b'c' => {
                Int::of(value.car()).ok_or_else(unsuitable)?;
                let digits = value.car().printed().in_base(self.base.0, self.base.1).to_bytes();
                self.spaces(count(value.cdr())?.saturating_sub(digits.len()))?;
                self.write(&digits)
            }
            b'_' => self.spaces(count(value)?),
            _ => {
                let evisc_tuple = if directive.is_ascii_uppercase() {
                    self.variable()?
                } else {
                    self.evisc_tuple
                };
                self.print(value, evisc_tuple)?;
                if b"yYqQ".contains(&directive) {
                    let punctuation = self.punctuation();
                    self.write(punctuation)?;
                    self.write(b"\n")?;
                }
                Ok(())
            }
        }
    }

    /// `~#v~[first~/second~]`, after its variable.
    fn alternative(&mut self, selector: Ref) -> Result<(), Stop> {
        let wanted = match (Int::of(selector), selector.as_cons()) {
            (Some(n), _) if !n.is_negative() => n.clamped(),
            (_, Some((_, rest))) if rest.as_cons().is_none() => 0,
            _ => 1,
        };
        if [self.next()?, self.next()?] != *b"~[" {
            return Err(invalid("~# needs ~[ after its variable"));
        }
        let (mut start, mut chosen) = (*self.rest(), None);
        let (mut depth, mut position) = (1, 0);
        while depth > 0 {
            if self.next()? != b'~' {
                continue;
            }
            let mark = self.next()?;
            depth = depth + usize::from(mark == b'[') - usize::from(mark == b']');
            if depth == 0 || depth == 1 && mark == b'/' {
                let rest = *self.rest();
                if position == wanted {
                    chosen = Some(&start[..start.len() - rest.len() - 2]);
                }
                (start, position) = (rest, position + 1);
            }
        }
        let missing = || invalid(format!("~# has no alternative {wanted}"));
        self.enter(chosen.ok_or_else(missing)?, Ref::NIL)
    }

    fn spell(&mut self, n: Ref, is_ordinal: bool, is_capital: bool) -> Result<(), Stop> {
        let mut words = if is_ordinal { ORDINALS } else { CARDINALS }.split(' ');
        if let Some(word) = n.as_fixnum().and_then(|n| words.nth(n.try_into().ok()?)) {
            let mut word = word.to_owned();
            word[..usize::from(is_capital)].make_ascii_uppercase();
            return self.write(word.as_bytes());
        }
        self.print(n, Ref::NIL)?;
        self.write(match Int::fix(n).remainder(&Int::Small(10)) {
            _ if !is_ordinal => b"",
            _ if matches!(n.as_fixnum(), Some(-13..=-11)) => b"th",
            Int::Small(1 | -1) => b"st",
            Int::Small(2 | -2) => b"nd",
            Int::Small(3 | -3) => b"rd",
            _ => b"th",
        })
    }

    fn enter(&mut self, format: &'a [u8], alist: Ref<'a>) -> Result<(), Stop> {
        self.push(Frame { format, alist, items: None })
    }

    fn enter_items(
        &mut self,
        formats: [&'a [u8]; 3],
        list: Ref<'a>,
        alist: Ref<'a>,
    ) -> Result<(), Stop> {
        match list.iter().take(3).count() {
            0 => Ok(()),
            left => {
                self.push(Frame { format: formats[left - 1], alist, items: Some((formats, list)) })
            }
        }
    }

    fn push(&mut self, frame: Frame<'a>) -> Result<(), Stop> {
        if self.frames.len() == MAX_NESTING {
            return Err(invalid(format!("messages are nested more than {MAX_NESTING} deep")));
        }
        self.frames.push(frame);
        Ok(())
    }

    /// What is left of the format that is being followed.
    fn rest(&mut self) -> &mut &'a [u8] {
        &mut self.frames.last_mut().expect("a directive is in a format").format
    }

    /// Takes a mark of punctuation, if one is next.
    fn punctuation(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = usize::from(rest.first().is_some_and(|c| b".,:;?!)]".contains(c)));
        rest.split_off(..length).unwrap_or_default()
    }

    fn next(&mut self) -> Result<u8, Stop> {
        self.rest().split_off_first().copied().ok_or_else(|| invalid("it ends in a directive"))
    }

    /// The value of the variable that is next in the format.
    fn variable(&mut self) -> Result<Ref<'a>, Stop> {
        let name = self.next()?;
        let in_frame = |frame: &Frame<'a>| match frame.items {
            Some((_, list)) if name == b'*' => Some(list.car()),
            _ => frame
                .alist
                .iter()
                .find(|pair| pair.car().as_character() == Some(name))
                .map(Ref::cdr),
        };
        let unbound = || invalid(format!("{} has no value", Ref::character(name)));
        self.frames.iter().rev().find_map(in_frame).ok_or_else(unbound)
    }

    fn print(&mut self, value: Ref, evisc_tuple: Ref) -> Result<(), Stop> {
        let limit = |n: Ref| n.as_fixnum().and_then(|n| n.try_into().ok()).unwrap_or(usize::MAX);
        let (depth, length) = (evisc_tuple.cdr().car(), evisc_tuple.cdr().cdr().car());
        let printed = value.printed().eviscerated(limit(depth), limit(length));
        printed.in_base(self.base.0, self.base.1).emit(|piece| self.write(piece))
    }

    fn spaces(&mut self, count: usize) -> Result<(), Stop> {
        (0..count).try_for_each(|_| self.write(b" "))
    }

    fn write(&mut self, text: &[u8]) -> Result<(), Stop> {
        let fitting = &text[..text.len().min(self.room)];
        self.text.extend_from_slice(fitting);
        record_output(self.room, self.room - fitting.len());
        self.room -= fitting.len();
        let on_last_line = text.iter().rev().position(|&c| c == b'\n');
        self.column = on_last_line.unwrap_or(self.column + text.len());
        if fitting.len() == text.len() { Ok(()) } else { Err(Stop::TooLong) }
    }
}

fn invalid(cause: impl Into<String>) -> Stop {
    Stop::Invalid(cause.into())
}
