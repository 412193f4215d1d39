//! The speed-ups, as an SVG dot plot on a logarithmic axis.

use crate::results::{OURS, Results};

const WIDTH: f64 = 720.0;
const LINE: f64 = 16.0;
/// Where the plot starts, past the names and below the legend.
const LEFT: f64 = 130.0;
const TOP: f64 = 64.0;
const COLOURS: [&str; 2] = ["#0072b2", "#e69f00"];

/// Slowest first. There is no chart without an ACL2 to compare with.
pub fn render(results: &Results) -> Option<String> {
    let mut rows: Vec<_> =
        results.rows.iter().filter_map(|row| Some((row.workload, row.speed_ups()?))).collect();
    rows.sort_by(|(_, one), (_, other)| one[0].total_cmp(&other[0]));
    rows.push(("geometric mean", results.mean_speed_ups()?));

    let octaves = || rows.iter().flat_map(|(_, ratios)| ratios).map(|ratio| ratio.log2());
    let low = octaves().fold(-1.0, f64::min).floor();
    let high = octaves().fold(1.0, f64::max).ceil();
    let x = |ratio: f64| LEFT + (ratio.log2() - low) / (high - low) * (WIDTH - LEFT - 30.0);
    let bottom = TOP + LINE * rows.len() as f64;

    let mut parts =
        vec![text(LEFT, 20.0, "start", "Speed from Java, as a multiple of the faster ACL2's")];
    for (index, name) in OURS.into_iter().enumerate() {
        let x = 520.0 + 90.0 * index as f64;
        parts.extend([dot(x, 20.0, index), text(x + 10.0, 20.0, "start", name)]);
    }
    for octave in low as i32..=high as i32 {
        let (x, colour) = (x(2f64.powi(octave)), if octave == 0 { "#000" } else { "#ddd" });
        let label = format!("{}{}", if octave < 0 { "1/" } else { "" }, 1 << octave.abs());
        parts.push(format!(r#"<path d="M{x:.1} {}V{bottom}" stroke="{colour}"/>"#, TOP - 10.0));
        parts.push(text(x, TOP - 20.0, "middle", &label));
    }
    for (line, (name, ratios)) in rows.iter().enumerate() {
        let y = TOP + LINE * line as f64;
        parts.push(text(LEFT - 15.0, y, "end", name));
        parts.push(format!(r##"<path d="M{LEFT} {y}H{}" stroke="#eee"/>"##, WIDTH - 30.0));
        parts.extend(ratios.iter().enumerate().map(|(index, &ratio)| dot(x(ratio), y, index)));
    }
    Some(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{}\" \
         font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}\n</svg>\n",
        bottom + 10.0,
        parts.join("\n")
    ))
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{}" text-anchor="{anchor}">{words}</text>"#, y + 4.0)
}

fn dot(x: f64, y: f64, engine: usize) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y}" r="4" fill="{}"/>"#, COLOURS[engine])
}
