//! Writes Java: a syntax tree, its printer, ATJ's names, and the generators built on them.

pub(crate) mod class;
pub mod deep;
pub mod doubles;
pub(crate) mod environment;
pub mod launcher;
pub mod names;
pub(crate) mod options;
mod print;
pub(crate) mod stobj;
pub mod tree;
mod walk;

use std::path::PathBuf;

pub use options::Options;

/// The JDK's program of this name: the one in `$JAVA_HOME`, else the one on the path.
pub fn tool(name: &str) -> PathBuf {
    let home = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    home.map_or_else(|| name.into(), |home| PathBuf::from(home).join("bin").join(name))
}
