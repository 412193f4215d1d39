//! Times the workloads from Java and in each ACL2 at hand, checks their answers, and writes a
//! Markdown table and a chart.

mod chart;
mod engine;
mod memory;
mod results;
mod table;
mod workload;

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use engine::{Cost, Engine, Trial};
use results::{Results, Row};
use workload::Workload;

/// Times workloads as deep Java, as shallow Java and in each ACL2 at hand.
#[derive(Parser)]
struct Arguments {
    /// Names from benches/workloads. By default, all
    workloads: Vec<String>,
    /// How long each engine calls each workload
    #[arg(long, default_value_t = 2000)]
    milliseconds: u64,
    /// Where the chart goes
    #[arg(long, default_value = "target/speed.svg")]
    chart: PathBuf,
}

fn main() -> ExitCode {
    match compare(&Arguments::parse()) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!("Some workloads failed, and are not in the table."),
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

/// Whether every engine gave the right answer to every workload.
fn compare(arguments: &Arguments) -> Result<bool, Box<dyn Error>> {
    if cfg!(debug_assertions) {
        eprintln!("This is a debug build: its times mean little. Use --release.");
    }
    let mut workloads = Workload::named(&arguments.workloads)?;
    let peers = Engine::peers()?;
    if peers.is_empty() && arguments.workloads.is_empty() {
        eprintln!("Leaving out the workloads that only ACL2 can load.");
        workloads.retain(|workload| workload.needs == "plain");
    }
    let least_time = Duration::from_millis(arguments.milliseconds);
    let rows = workloads.iter().filter_map(|workload| measure(workload, &peers, least_time));
    let results = Results { peers: peers.iter().map(Engine::name).collect(), rows: rows.collect() };
    if !results.rows.is_empty() {
        print!("{}", table::render(&results));
    }
    if let Some(chart) = chart::render(&results) {
        let path = arguments.chart.display();
        fs::write(&arguments.chart, chart).map_err(|error| format!("{path}: {error}"))?;
        eprintln!("The chart is {path}");
    }
    Ok(results.rows.len() == workloads.len())
}

fn measure(workload: &Workload, peers: &[Engine], least_time: Duration) -> Option<Row> {
    let trial = Trial::new(workload, least_time);
    let cost = |engine: &Engine| -> Option<Cost> {
        let cost = trial.measure(engine);
        let result = match &cost {
            Ok(cost) => format!("{:.1} ms", cost.timing.best * 1e3),
            Err(error) => error.to_string(),
        };
        eprintln!("{}, {}: {result}", workload.name, engine.name());
        cost.ok()
    };
    let ours = [cost(&Engine::Deep)?, cost(&Engine::Shallow)?];
    let peers = peers.iter().map(cost).collect::<Option<_>>()?;
    Some(Row { workload: workload.name, ours, peers })
}
