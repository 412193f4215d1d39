//! ACL2's values, primitives and evaluators.
//!
//! A [`World`] holds definitions. A [`Program`] compiles them to machine code as they are called.

pub mod codec;
mod compare;
mod double;
mod error;
mod heap;
mod host;
mod interpreter;
pub mod ir;
mod jit;
mod limits;
pub mod linkage;
mod native;
mod number;
mod package;
mod passes;
mod printer;
mod program;
pub mod reader;
mod region;
mod stack;
mod symbol;
pub mod term;
#[cfg(test)]
mod testing;
mod value;
mod world;

pub use error::{EvalError, Failure, quoted_call};
pub use heap::{Heap, Integers};
pub use host::{Console, Host};
pub use interpreter::Interpreter;
pub use limits::Limits;
pub use linkage::Guards;
pub use native::{Effect, Native};
pub use package::{Package, PackageError};
pub use printer::Printed;
pub use program::{Function, Program};
pub use stack::with_large_stack;
pub use symbol::Symbol;
pub use term::{Term, TermError};
pub use value::{BigRational, Complex, Element, Elements, Kinds, Ref, Value, View};
pub use world::{Body, Class, Definition, Doubles, Macro, Stobjs, World};
