//! The results, as a Markdown table.

use crate::results::{OURS, Results, Row};

pub fn render(results: &Results) -> String {
    let engines = OURS.into_iter().chain(results.peers.iter().map(String::as_str));
    let mut head = vec!["Workload".to_owned()];
    head.extend(engines.map(|engine| format!("{engine} (ms)")));
    let first_ratio = head.len();
    head.extend(OURS.map(|engine| format!("{engine} speed-up")));
    head.extend(["Native, first call (ms)", "JVM peak (MB)", "ACL2 peak (MB)"].map(String::from));

    let rule = (0..head.len()).map(|column| if column == 0 { "---" } else { "---:" }.into());
    let mut lines = vec![head.clone(), rule.collect()];
    lines.extend(results.rows.iter().map(cells));
    if let Some(means) = results.mean_speed_ups() {
        let mut cells = vec!["**Geometric mean**".to_owned()];
        cells.resize(first_ratio, String::new());
        cells.extend(means.map(|mean| format!("**{mean:.2}**")));
        cells.resize(head.len(), String::new());
        lines.push(cells);
    }
    lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn cells(row: &Row) -> Vec<String> {
    let milliseconds = |seconds: f64| format!("{:.1}", seconds * 1e3);
    let megabytes = |bytes: Option<u64>| bytes.map_or(String::new(), |n| (n >> 20).to_string());
    let mut cells = vec![row.workload.to_owned()];
    cells.extend(row.ours.iter().chain(&row.peers).map(|cost| milliseconds(cost.timing.best)));
    let ratios = row.speed_ups().map(|ratios| ratios.map(|ratio| format!("{ratio:.2}")));
    cells.extend(ratios.unwrap_or_default());
    cells.push(milliseconds(row.ours[0].timing.first));
    cells.extend([row.ours[0].peak, row.smallest_peer()].map(megabytes));
    cells
}

#[cfg(test)]
mod tests {
    use atj_gen::engine::timing::Timing;

    use super::*;
    use crate::engine::Cost;

    fn cost(milliseconds: u32) -> Cost {
        let timing = Timing { first: 0.003, best: f64::from(milliseconds) / 1e3, calls: 3 };
        Cost { timing, peak: Some(u64::from(100 - milliseconds) << 20) }
    }

    #[test]
    fn each_row_is_set_beside_its_faster_peer_and_its_smaller_one() {
        let row = |workload, peers: [u32; 2]| Row {
            workload,
            ours: [1, 4].map(cost),
            peers: peers.map(cost).into(),
        };
        let rows = vec![row("a", [2, 16]), row("b", [32, 8])];
        let table = render(&Results { peers: vec!["X".into(), "Y".into()], rows });
        let expected = [
            "| a | 1.0 | 4.0 | 2.0 | 16.0 | 2.00 | 0.50 | 3.0 | 99 | 84 |",
            "| b | 1.0 | 4.0 | 32.0 | 8.0 | 8.00 | 2.00 | 3.0 | 99 | 68 |",
            "| **Geometric mean** |  |  |  |  | **4.00** | **1.00** |  |  |  |",
        ];
        assert_eq!(table.lines().skip(2).collect::<Vec<_>>(), expected);
    }
}
