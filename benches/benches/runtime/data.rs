//! Interning, comparing, reading, printing and encoding.

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;

use aij_core::{Package, codec};
use criterion::{Criterion, Throughput};

use crate::read;

pub fn run(criterion: &mut Criterion) {
    criterion.bench_function("intern/known", |bencher| {
        bencher.iter(|| Package::ACL2.intern(black_box("BINARY-APPEND")));
    });
    let mut fresh = (0u64..).map(u64::to_le_bytes);
    criterion.bench_function("intern/new", |bencher| {
        bencher.iter(|| fresh.next().map(|name| Package::KEYWORD.intern(name)));
    });

    let function = |n| {
        format!(
            "(defun walk-{n} (tree depth) (declare (xargs :guard (natp depth)))
               (if (atom tree) (list \"leaf {n}\" #\\x {n}) (walk-{n} (cdr tree) (+ depth 1/2))))"
        )
    };
    let numbers = (0..100_000).map(|n| format!("{} ", n * 7919)).collect::<String>();
    measure(criterion, "small", "(a (b 1) \"c\")");
    measure(criterion, "code", &format!("({})", (0..5000).map(function).collect::<String>()));
    measure(criterion, "fixnums", &format!("({numbers})"));
    measure(criterion, "million-digits", &"1234567890".repeat(100_000));
}

/// Throughput is in bytes of `text`.
fn measure(criterion: &mut Criterion, name: &str, text: &str) {
    let (value, copy) = (read(text), read(text));
    let bytes = codec::encode_value(&value);
    assert!(codec::decode_value(&bytes).is_ok_and(|decoded| decoded == copy));
    let hasher = RandomState::new();

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes(text.len() as u64)).sample_size(10);
    group.bench_function("equal", |bencher| bencher.iter(|| black_box(&value) == &copy));
    group.bench_function("lexorder", |bencher| bencher.iter(|| black_box(&value).cmp(&copy)));
    group.bench_function("hash", |bencher| bencher.iter(|| hasher.hash_one(black_box(&value))));
    group.bench_function("read", |bencher| bencher.iter(|| read(text)));
    group.bench_function("print", |bencher| bencher.iter(|| value.printed().to_bytes()));
    group.bench_function("encode", |bencher| bencher.iter(|| codec::encode_value(&value)));
    group.bench_function("decode", |bencher| bencher.iter(|| codec::decode_value(&bytes)));
    group.finish();
}
