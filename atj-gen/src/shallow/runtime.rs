//! The classes that shallow Java calls.

use crate::java::class::AIJ;
use crate::java::tree::Type;

/// Conses, characters and constants.
pub const LISP: Type = Type::Imported(AIJ, "Lisp");
/// Arithmetic.
pub const MATH: Type = Type::Imported(AIJ, "LispMath");
/// Functions on characters, strings and names.
pub const TEXT: Type = Type::Imported(AIJ, "LispText");
/// The table of a large `case`.
pub const CASE: Type = Type::Imported(AIJ, "LispCase");
/// Entry to shallow code, failures, and calls of the native library.
pub const CALL: Type = Type::Imported(AIJ, "LispCall");
/// Mutable arrays, annotations and hashes.
pub const ARRAY: Type = Type::Imported(AIJ, "LispArray");
/// The models of Java's primitive values and arrays.
pub const MODEL: Type = Type::Imported(AIJ, "LispModel");
/// AIJ's methods for the primitives.
pub const NATIVES: Type = Type::Imported(AIJ, "Acl2NativeFunction");
/// What a failed call throws.
pub const FAILURE: Type = Type::Imported(AIJ, "Acl2EvaluationException");

/// What a tail call that bounces returns.
pub const OBJECT: Type = Type::BuiltIn("Object");
/// Java's own functions on arrays.
pub const ARRAYS: Type = Type::Imported("java.util", "Arrays");
