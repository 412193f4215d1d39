//! Natives that show a message: `hard-error`, and what `cw` expands to.

use super::Made;
use super::format::{Formatter, Stop};
use crate::{Failure, Heap, Limits, Ref, Symbol};

/// An error's message is cut after this many characters.
const MAX_ERROR_LENGTH: usize = 1 << 16;

pub(super) fn hard_error<'h>(_: &Heap, context: Ref, format: Ref, alist: Ref) -> Made<'h> {
    // `er-hard` passes `(summary . string)`.
    let format = if format.cdr().as_string().is_some() { format.cdr() } else { format };
    let mut formatter = Formatter::new(MAX_ERROR_LENGTH);
    let stop = formatter.format(format, alist).err();
    let text: String = formatter.text().trim_ascii_end().iter().copied().map(char::from).collect();
    let message = match stop {
        None => text,
        Some(Stop::TooLong) => text + "...",
        Some(Stop::Invalid(cause)) => {
            format!("{} with {} ({cause})", format.abbreviated(), alist.abbreviated())
        }
    };
    Err(Failure::HardError { context: context.to_value(), message }.into())
}

/// The text that `fmt-to-comment-window` prints.
pub(super) fn comment<'h>(
    heap: &'h Heap,
    format: Ref<'h>,
    alist: Ref<'h>,
    column: Ref<'h>,
    evisc_tuple: Ref<'h>,
    base_and_radix: Ref<'h>,
) -> Made<'h> {
    let limit = Limits::current().heap;
    let mut formatter = Formatter::new(limit / 8);
    formatter.column = column.as_fixnum().and_then(|n| n.try_into().ok()).unwrap_or(0);
    formatter.evisc_tuple = evisc_tuple;
    let (base, marks_base) = match base_and_radix.as_cons() {
        Some((base, radix)) => (base, !radix.is_nil()),
        None => (base_and_radix, base_and_radix.as_fixnum() != Some(10)),
    };
    if let Some(base @ (2 | 8 | 10 | 16)) = base.as_fixnum() {
        formatter.base = (base as u32, marks_base);
    }
    match formatter.format(format, alist) {
        Ok(()) => heap.string(formatter.text()),
        Err(Stop::TooLong) => Err(Failure::HeapExhausted(limit).into()),
        Err(Stop::Invalid(cause)) => {
            let message = format!("cannot print {}: {cause}", format.abbreviated());
            Err(Failure::HardError { context: Symbol::acl2("FMT").into(), message }.into())
        }
    }
}
