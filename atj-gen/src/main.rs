//! The `atj` command.

fn main() {}
