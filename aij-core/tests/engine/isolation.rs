//! Runs a test in a process of its own, for what is global: limits, counters and the timer thread.

use std::process::Command;
use std::time::{Duration, Instant};

const CHILD_VARIABLE: &str = "AIJ_TEST_IS_ISOLATED";

/// Runs the calling test again in a new process, where this function runs `body`.
pub fn run_isolated(body: impl FnOnce()) {
    if std::env::var_os(CHILD_VARIABLE).is_some() {
        return body();
    }
    let test_name = std::thread::current().name().unwrap().to_owned();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--exact", &test_name]).env(CHILD_VARIABLE, "1").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
}

/// Waits until `condition` holds. The timeout only ends a test that has failed.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "the condition is still false");
        std::thread::sleep(Duration::from_millis(20));
    }
}
