//! Turns ACL2 books into Java.
//!
//! | Step | Module | Does |
//! |---|---|---|
//! | Load | [`book`] | Gives a world from a `.world` file, or from one of the two front ends |
//! | | [`plain`] | Reads a plain book with no ACL2 |
//! | | [`acl2`] | Has real ACL2 load and export any book |
//! | | [`library`] | Gives exported code what ACL2 runs as raw Lisp |
//! | Select | [`select`] | Keeps what some functions need, or says why they cannot run |
//! | | [`census`] | Says that of every function |
//! | Generate | [`java`] | Writes the deep embedding, and prints all Java |
//! | | [`shallow`] | Writes the shallow embedding |
//! | | [`runtime`] | Has the jar that both need |
//! | Run | [`engine`] | Makes and times calls |
//! | | [`compare`] | Checks that the engines agree |
//!
//! Every step reports bad input as a [`diagnostic`].

pub mod acl2;
pub mod book;
mod book_file;
pub mod census;
mod child;
pub mod compare;
pub mod diagnostic;
pub mod engine;
mod form;
pub mod java;
pub mod library;
pub mod plain;
pub mod runtime;
pub mod select;
pub mod shallow;
mod stobjs;
mod survey;
pub mod table;
mod unproved;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust-api.md")]
mod rust_api {}
