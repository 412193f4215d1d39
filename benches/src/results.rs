//! What a run has measured, and the ratios that follow.

use crate::engine::Cost;

/// The engines of [`Row::ours`].
pub const OURS: [&str; 2] = ["Native", "Shallow"];

pub struct Results {
    /// The name of each ACL2.
    pub peers: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub workload: &'static str,
    /// Deep Java, which calls the native evaluator, and shallow Java.
    pub ours: [Cost; 2],
    pub peers: Vec<Cost>,
}

impl Row {
    /// How many times as fast each of ours is as the faster ACL2, if there is one.
    pub fn speed_ups(&self) -> Option<[f64; 2]> {
        let fastest = self.peers.iter().map(|peer| peer.timing.best).reduce(f64::min)?;
        Some(self.ours.map(|cost| fastest / cost.timing.best))
    }

    /// The peak memory of the ACL2 that needed least.
    pub fn smallest_peer(&self) -> Option<u64> {
        self.peers.iter().filter_map(|peer| peer.peak).min()
    }
}

impl Results {
    /// The geometric means of [`Row::speed_ups`].
    pub fn mean_speed_ups(&self) -> Option<[f64; 2]> {
        let all: Vec<_> = self.rows.iter().filter_map(Row::speed_ups).collect();
        let mean = |engine: usize| {
            (all.iter().map(|row| row[engine].ln()).sum::<f64>() / all.len() as f64).exp()
        };
        (!all.is_empty()).then(|| [0, 1].map(mean))
    }
}
