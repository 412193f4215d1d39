//! Tests of the generator as users run it.

mod built_ins;
mod commands;
mod compare;
mod consistency;
mod equations;
mod examples;
mod exporter;
mod from_acl2;
mod generated;
mod grid;
mod java_api;
mod language;
mod library;
mod limits;
mod manual;
mod messages;
mod models;
mod projects;
mod refusals;
mod released;
mod resources;
mod saved_books;
mod shallow;
mod support;
mod trust;
