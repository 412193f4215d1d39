//! Peak memory, as Linux reports it.

use std::fs;

/// The largest resident size, in bytes, that any living descendant of this process has had.
pub fn peak_of_children() -> Option<u64> {
    let (mut pending, mut largest) = (children("self"), None);
    while let Some(process) = pending.pop() {
        largest = largest.max(peak(&process));
        pending.extend(children(&process));
    }
    largest
}

fn children(process: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().map(String::from).collect()
}

fn peak(process: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
