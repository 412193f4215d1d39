//! How much memory one call may use.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::sync::Lazy;

use crate::stack::WORKSPACE;

/// The limits on each call, in bytes. They are address space until a call uses them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The stack for recursion that is not a tail call.
    pub stack: usize,
    /// The live data that a call has made. Its arguments do not count.
    pub heap: usize,
}

/// The limits that suit this process.
static FITTING: Lazy<Limits> = Lazy::new(|| Limits::fitting(Path::new("/")));

/// The present stack and heap limits.
static CURRENT: Lazy<[AtomicUsize; 2]> = Lazy::new(|| {
    let defaults = [(Limits::STACK_VARIABLE, FITTING.stack), (Limits::HEAP_VARIABLE, FITTING.heap)];
    defaults.map(|(variable, default)| requested(variable).unwrap_or(default).into())
});

impl Limits {
    /// 1 GiB of stack and 2 GiB of heap: what a process starts with, unless either is more than a
    /// quarter of the memory of its machine or container, or than `ulimit` leaves room for.
    pub const DEFAULT: Self = Self { stack: 1 << 30, heap: 2 << 30 };
    /// The least that either limit can be: 1 MiB.
    pub const MIN: usize = 1 << 20;
    /// The most that either limit can be: 1 TiB.
    pub const MAX: usize = 1 << 40;
    /// The environment variable that gives a process another stack limit to start with, in MiB.
    pub const STACK_VARIABLE: &str = "AIJ_STACK_MIB";
    /// The same for the heap limit.
    pub const HEAP_VARIABLE: &str = "AIJ_HEAP_MIB";

    /// The limits that calls start with now.
    #[inline]
    pub fn current() -> Self {
        Self { stack: CURRENT[0].load(Relaxed), heap: CURRENT[1].load(Relaxed) }
    }

    /// Makes these the limits of later calls on every thread, each brought within
    /// [`MIN`](Self::MIN) and [`MAX`](Self::MAX).
    pub fn install(self) {
        CURRENT[0].store(self.stack.clamp(Self::MIN, Self::MAX), Relaxed);
        CURRENT[1].store(self.heap.clamp(Self::MIN, Self::MAX), Relaxed);
    }

    /// The most that all symbols together may take. They outlive the calls that make them, so a low
    /// limit on each call does not lower this.
    pub(crate) fn on_symbols() -> usize {
        Self::current().heap.max(FITTING.heap)
    }

    /// The defaults, cut down to what Linux's files under `root` say is there.
    fn fitting(root: &Path) -> Self {
        // A major collection needs the heap twice over, and the rest of the process needs some too.
        let by_memory = memory(root) / 4;
        // A heap reserves five times its limit. Its boxes, its result and the stack take the rest.
        let by_addresses = address_space(root).saturating_sub(WORKSPACE + (128 << 20)) / 8;
        let share = by_memory.min(by_addresses).max(Self::MIN);
        Self { stack: Self::DEFAULT.stack.min(share), heap: Self::DEFAULT.heap.min(share) }
    }
}

fn requested(variable: &str) -> Option<usize> {
    let text = std::env::var_os(variable)?;
    let allowed = Limits::MIN >> 20..=Limits::MAX >> 20;
    let mebibytes =
        text.to_str().and_then(|text| text.parse().ok()).filter(|n| allowed.contains(n));
    if mebibytes.is_none() {
        eprintln!("warning: {variable} is ignored: it must be from 1 to {} MiB", allowed.end());
    }
    mebibytes.map(|mebibytes: usize| mebibytes << 20)
}

/// The bytes that the machine has, or that this process's control group or one around it may use.
fn memory(root: &Path) -> usize {
    let physical = number(&root.join("proc/meminfo"), "MemTotal:").map(|kibibytes| kibibytes << 10);
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        // Inside a container, the group's own files are those at the top.
        let around = Path::new(group).ancestors();
        around.filter_map(|group| number(&root.join(mount).join(group).join(file), "")).min()
    };
    groups.lines().filter_map(limit).chain(physical).min().unwrap_or(usize::MAX)
}

/// The bytes that `ulimit -v` and `ulimit -d` let this process map beyond what it has.
fn address_space(root: &Path) -> usize {
    let left = |(limit, usage)| {
        let limit = number(&root.join("proc/self/limits"), limit)?;
        Some(limit.saturating_sub(number(&root.join("proc/self/status"), usage)? << 10))
    };
    let kinds = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
    kinds.into_iter().filter_map(left).min().unwrap_or(usize::MAX)
}

/// The word after `label` in a file, if that is a number.
fn number(path: &Path, label: &str) -> Option<usize> {
    let text = std::fs::read_to_string(path).ok()?;
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stack and heap limits in MiB, on a machine with 64 GiB and these files.
    fn fitting(files: &[(&str, &str)]) -> (usize, usize) {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [("proc/meminfo", "MemTotal: 67108864 kB\n")].iter().chain(files) {
            std::fs::create_dir_all(root.path().join(name).with_file_name("")).unwrap();
            std::fs::write(root.path().join(name), text).unwrap();
        }
        let Limits { stack, heap } = Limits::fitting(root.path());
        (stack >> 20, heap >> 20)
    }

    #[test]
    fn the_defaults_fit_the_machine() {
        assert_eq!(fitting(&[]), (1024, 2048));
        assert_eq!(fitting(&[("proc/meminfo", "MemTotal: 6291456 kB\n")]), (1024, 1536));
    }

    #[test]
    fn the_defaults_fit_the_tightest_control_group() {
        let container =
            [("proc/self/cgroup", "0::/\n"), ("sys/fs/cgroup/memory.max", "536870912\n")];
        assert_eq!(fitting(&container), (128, 128));
        let service = [
            ("proc/self/cgroup", "0::/slice/service\n"),
            ("sys/fs/cgroup/slice/memory.max", "1073741824\n"),
            ("sys/fs/cgroup/slice/service/memory.max", "max\n"),
        ];
        assert_eq!(fitting(&service), (256, 256));
        let version_1 = [
            ("proc/self/cgroup", "5:pids:/other\n4:memory:/docker/1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n"),
        ];
        assert_eq!(fitting(&version_1), (64, 64));
    }

    #[test]
    fn the_defaults_fit_the_address_space() {
        let limits =
            "Max data size unlimited unlimited bytes\nMax address space 2147483648 unlimited";
        let files = [("proc/self/limits", limits), ("proc/self/status", "VmSize:\t 131072 kB\n")];
        assert_eq!(fitting(&files), (192, 192));
    }
}
