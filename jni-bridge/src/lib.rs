//! The native library behind the Java API. It converts and forwards, and evaluates nothing itself.
//!
//! `exports` has one function for each native method of the Java class `Bridge`. Values cross as
//! the words of `wire`; large ones stay here, behind `handles` that Java objects own. A running
//! call reaches Java through `host`, and every failure through `error`.

mod arrays;
mod bulk;
mod error;
mod exports;
mod handles;
mod host;
mod memory;
mod wire;
mod world;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
