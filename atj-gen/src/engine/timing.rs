//! The one rule by which every engine is timed.

use std::time::Duration;

use aij_core::Value;

use super::{Answer, Call, Outcome};
use crate::diagnostic::Diagnostic;

/// A call is timed until it has been made this often, however long that takes.
const LEAST_CALLS: u64 = 3;
/// Calls are made in batches this long, so that neither the clock nor the request is what is timed.
const BATCH: Duration = Duration::from_millis(10);

/// An engine that can be timed.
pub trait Repeat {
    /// Makes `call` so many times. The answer has the last outcome, and the time for them all.
    fn repeat(&mut self, call: &Call, count: u64) -> Result<Answer, Diagnostic>;
}

/// The times of one call, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The first call, which includes any compilation.
    pub first: f64,
    /// The mean of the fastest batch.
    pub best: f64,
    /// How many calls were made.
    pub calls: u64,
}

/// Why a call has no time.
#[derive(Debug, thiserror::Error)]
pub enum Untimed {
    /// The engine cannot make the call, for this reason.
    #[error("{0}")]
    Declined(String),
    /// It gave another value, or none.
    #[error("{0}")]
    Wrong(String),
    /// It did not start.
    #[error("{0}")]
    Broken(#[from] Diagnostic),
}

/// Repeats `call` for `least` time, and checks that each batch ends with the `expected` value.
pub fn measure(
    engine: &mut dyn Repeat,
    call: &Call,
    expected: &Value,
    least: Duration,
) -> Result<Timing, Untimed> {
    let mut timing = Timing { first: 0.0, best: f64::INFINITY, calls: 0 };
    let (mut count, mut spent) = (1, Duration::ZERO);
    while timing.calls < LEAST_CALLS || spent < least || timing.best.is_infinite() {
        let Answer { outcome, time, .. } = engine.repeat(call, count)?;
        match outcome {
            Outcome::Value(value) if value == *expected => {}
            Outcome::Value(value) => {
                let (value, expected) = (value.abbreviated(), expected.abbreviated());
                return Err(Untimed::Wrong(format!("the value is {value}, not {expected}")));
            }
            Outcome::Declined(cause) => return Err(Untimed::Declined(cause)),
            other => return Err(Untimed::Wrong(other.summary())),
        }
        let each = time.as_secs_f64() / count as f64;
        if timing.calls == 0 {
            timing.first = each;
        }
        timing.calls += count;
        spent += time;
        if time < BATCH {
            count *= 2;
        } else {
            timing.best = timing.best.min(each);
        }
    }
    Ok(timing)
}

#[cfg(test)]
mod tests {
    use aij_core::Symbol;

    use super::*;

    /// Takes 50 ms over its first call and 1 µs over each later one. It errs after `sound` calls.
    struct Scripted {
        made: u64,
        sound: u64,
    }

    impl Repeat for Scripted {
        fn repeat(&mut self, _: &Call, count: u64) -> Result<Answer, Diagnostic> {
            let time = Duration::from_micros(if self.made == 0 { 50_000 } else { count });
            self.made += count;
            let outcome = Outcome::Value((self.made <= self.sound).into());
            Ok(Answer { outcome, printed: None, time })
        }
    }

    fn time(sound: u64) -> Result<Timing, Untimed> {
        let call = Call { function: Symbol::acl2("F"), arguments: Vec::new() };
        measure(&mut Scripted { made: 0, sound }, &call, &Value::T, Duration::from_secs(1))
    }

    #[test]
    fn short_calls_are_timed_in_batches() {
        let Timing { first, best, calls } = time(u64::MAX).unwrap();
        assert_eq!((first, (best * 1e9).round()), (0.05, 1000.0));
        assert!((950_000..1_000_000).contains(&calls), "{calls}");
    }

    #[test]
    fn a_late_wrong_value_is_caught() {
        assert_eq!(time(500_000).unwrap_err().to_string(), "the value is NIL, not T");
    }
}
