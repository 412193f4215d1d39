//! The results of a comparison, as text. Its characters stand for ACL2's 8-bit ones.

use std::fmt::Write;

use aij_core::Value;

use super::{Difference, Row, Settings};
use crate::engine::Outcome;
use crate::table;

/// How many characters of a value a difference shows.
const SHOWN: usize = 400;

/// The cases of each function, and their time on each of the engines with these `names`.
pub fn table(names: &[String], rows: &[Row]) -> String {
    let head = ["Function", "Tests", "Generated", "Errors", "Skipped"].map(String::from);
    let head = head.into_iter().chain(names.iter().cloned()).chain(["Result".into()]);
    let lines = rows.iter().map(|row| {
        let counts = [row.tests, row.generated, row.errors, row.skipped + row.unfinished.len()];
        let times = row.times.iter().map(|time| table::duration(time.as_secs_f64()));
        let result = match (&row.difference, row.tests + row.generated) {
            (Some(_), _) => "DIFFERENT",
            (None, 0) => "untested",
            (None, _) if !row.is_compared_on_all() => "unconfirmed",
            (None, _) => "same",
        };
        let cells = [row.function.to_string()].into_iter().chain(counts.map(|n| n.to_string()));
        cells.chain(times).chain([result.into()]).collect()
    });
    table::render(&[head.collect()].into_iter().chain(lines).collect::<Vec<_>>())
}

/// The totals of a table too long to read.
pub fn summary(rows: &[Row]) -> String {
    let calls = |row: &Row| row.tests + row.generated;
    let tested = rows.iter().filter(|row| calls(row) > 0).count();
    let judged = rows.iter().filter(|row| row.is_compared_on_all()).count();
    let different = rows.iter().filter(|row| row.difference.is_some()).count();
    let all: usize = rows.iter().map(calls).sum();
    format!(
        "\n{all} calls of {tested} functions were compared, {judged} of them on every engine; \
         {different} differ and {} are untested\n",
        rows.len() - tested
    )
}

/// The call, as ACL2's prompt takes it, and what each engine makes of it.
pub fn difference(Difference { call, original, answers }: &Difference) -> String {
    let mut text = format!("The engines differ on\n\n  {}\n\n", call.form());
    let width = answers.iter().map(|(name, ..)| name.len()).max().unwrap_or(0);
    let expected = &answers[0].1;
    let differing =
        answers.iter().find(|(_, answer, agrees)| !agrees && answer.outcome != expected.outcome);
    let start = match (&expected.outcome, differing.map(|(_, answer, _)| &answer.outcome)) {
        (Outcome::Value(expected), Some(Outcome::Value(found))) => first_shown(expected, found),
        _ => 0,
    };
    let shows_output = answers
        .iter()
        .any(|(_, answer, _)| answer.printed.is_some() && answer.printed != expected.printed);
    for (name, answer, agrees) in answers {
        let outcome = match &answer.outcome {
            Outcome::Value(value) => excerpt(value, start),
            other => other.summary(),
        };
        let output = answer.printed.as_ref().filter(|_| shows_output);
        let output =
            output.map(|text| format!(", after printing {}", Value::string(text).abbreviated()));
        let mark = if *agrees { ' ' } else { '!' };
        let _ = writeln!(text, "{mark} {name:width$}  {outcome}{}", output.unwrap_or_default());
    }
    if original != call {
        let _ = writeln!(text, "\nIt was shrunk from {}", original.form().abbreviated());
    }
    text
}

/// Where to start showing two values, so that their first difference is in view.
fn first_shown(first: &Value, second: &Value) -> usize {
    let [first, second] = [first, second].map(|value| value.printed().to_bytes());
    let alike = first.iter().zip(&second).take_while(|(x, y)| x == y).count();
    if alike < SHOWN { 0 } else { alike - SHOWN / 4 }
}

fn excerpt(value: &Value, start: usize) -> String {
    let text = value.to_string();
    let mut rest = text.chars().skip(start);
    let shown: String = rest.by_ref().take(SHOWN).collect();
    let dots = |is_cut| if is_cut { "..." } else { "" };
    format!("{}{shown}{}", dots(start > 0), dots(rest.next().is_some()))
}

/// What the user should know before trusting that the engines agree on a function.
pub fn notices(row: &Row, settings: Settings) -> Vec<String> {
    let Row { function, attempts, generated, skipped, .. } = *row;
    let mut notices = Vec::new();
    let enough = if row.arity == 0 { 1 } else { settings.cases.div_ceil(10) }.min(settings.cases);
    if generated < enough && row.difference.is_none() {
        let admitted = generated + skipped;
        let cause = if skipped > generated {
            format!("{skipped} of the {admitted} inputs within its guard were too costly")
        } else if admitted * 2 < attempts {
            format!("its guard let only {admitted} different inputs through in {attempts} attempts")
        } else {
            format!("there was time for only {generated} inputs; `--time` gives more")
        };
        notices.push(format!("`{function}` is thinly tested: {cause}"));
    }
    for (test, outcome) in &row.unfinished {
        let (test, outcome) = (test.form(), outcome.summary());
        notices.push(format!(
            "the test {} is skipped; the interpreter gave {outcome}",
            test.abbreviated()
        ));
    }
    if let Some((engine, call, outcome)) = row.declined.first() {
        let (count, call, outcome) = (row.declined.len(), call.form(), outcome.summary());
        notices.push(format!(
            "{engine} did not judge {count} of the calls of `{function}`; to {} it gave {outcome}",
            call.abbreviated()
        ));
    }
    notices
}
