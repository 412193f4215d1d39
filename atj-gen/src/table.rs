//! Tables for a terminal.

/// Lines up `rows`: the first column on the left, and the others on the right.
pub fn render(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                0 => format!("{cell:<width$}"),
                _ => format!("  {cell:>width$}"),
            });
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// A time in seconds, to three figures and with its unit.
///
/// ```
/// assert_eq!(atj_gen::table::duration(0.012345), "12.3 ms");
/// assert_eq!(atj_gen::table::duration(0.00000025), "250 ns");
/// ```
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "us")];
    let (scale, unit) =
        units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-9, "ns"));
    let amount = seconds / scale;
    let decimals =
        [100.0, 10.0].into_iter().filter(|&bound| amount < bound && amount > 0.0).count();
    format!("{amount:.decimals$} {unit}")
}
