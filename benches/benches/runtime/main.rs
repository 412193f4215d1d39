//! Microbenchmarks of the runtime: `cargo bench -p benches --bench runtime [-- FILTER]`.

mod data;
mod engine;
mod natives;

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use aij_core::{Guards, Package, Program, Value, World, reader};
use atj_gen::book::Book;
use criterion::Criterion;

/// The allocator that `atj` and the JNI library use.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    // There are hundreds of cases, so each is short unless the command line says otherwise.
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    natives::run(&mut criterion);
    data::run(&mut criterion);
    engine::run(&mut criterion);
    criterion.final_summary();
}

fn read(text: &str) -> Value {
    reader::read_one(text, Package::ACL2).expect("a benchmark's text is ACL2")
}

/// The functions of a plain book in this crate.
fn world(book: &str) -> World {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(book);
    let mut book = Book::load(&path, Rc::new(())).expect("the book is valid");
    book.world_for(&book.own_functions()).expect("its functions can run")
}

fn program(book: &str) -> Program {
    Program::new(world(book), Guards::Ignore)
}
