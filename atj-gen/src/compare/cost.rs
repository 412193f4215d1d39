//! Learns which arguments make a function too costly, so that time is not spent on more of those.

use aij_core::Value;
use num_traits::{Signed, ToPrimitive};

use super::inputs::rational;

/// The magnitudes of the arguments of past calls.
#[derive(Default)]
pub struct Costs {
    /// For each formal, the most with which a call has finished.
    affordable: Vec<f64>,
    /// Those of each call that has not.
    costly: Vec<Vec<f64>>,
}

impl Costs {
    /// Learns from a call on `arguments`.
    pub fn record(&mut self, arguments: &[Value], finished: bool) {
        let magnitudes = arguments.iter().map(magnitude);
        self.affordable.resize(arguments.len(), 0.0);
        if finished {
            self.affordable
                .iter_mut()
                .zip(magnitudes)
                .for_each(|(most, new)| *most = most.max(new));
        } else {
            self.costly.push(magnitudes.collect());
        }
    }

    /// Whether `arguments` are as large as those of a costly call, wherever those were larger than
    /// any that finished. So after `(fib 90)`, no larger number is tried.
    pub fn is_hopeless(&self, arguments: &[Value]) -> bool {
        let magnitudes: Vec<_> = arguments.iter().map(magnitude).collect();
        self.costly.iter().any(|costly| {
            let mut suspects =
                (0..costly.len()).filter(|&i| costly[i] > self.affordable[i]).peekable();
            suspects.peek().is_some() && suspects.all(|i| magnitudes[i] >= costly[i])
        })
    }
}

/// The size of a number's integer part, or the length of a string or list.
fn magnitude(value: &Value) -> f64 {
    match rational(value) {
        Some(number) => number.to_integer().abs().to_f64().unwrap_or(f64::INFINITY),
        None => value.as_string().map_or_else(|| value.iter().count(), <[u8]>::len) as f64,
    }
}
