//! The compiled evaluator, checked against the reference interpreter.

mod accounting;
mod arrays;
mod calls;
mod interrupts;
mod isolation;
mod memory;
mod passes;
mod safety;
mod source;
mod sparse;
