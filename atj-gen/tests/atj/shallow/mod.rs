//! Shallow Java, compiled with every warning on, and run.

mod agreement;
mod intrinsics;
mod limits;
mod passes;
mod runtime;
#[allow(dead_code)]
#[path = "../../../../aij-core/tests/engine/source.rs"]
mod source;
mod typed;

use aij_core::reader::Reader;
use aij_core::{Guards, Symbol, Value, World};
use atj_gen::java::tree::File;
use atj_gen::java::{Options, names, tool};
use atj_gen::shallow::{self, Declarations};

use crate::support::{Ran, Scratch, run};

/// The stress is for the native collector, which shallow Java hardly meets.
fn is_second_run() -> bool {
    std::env::var_os("AIJ_GC_STRESS").is_some()
}

/// Generated classes, and calls to make of them in one JVM.
struct Batch {
    scratch: Scratch,
    sources: Vec<String>,
    classes: Vec<String>,
    calls: Vec<Value>,
}

/// What a call printed, and its value or the name of its exception's class.
type Outcome = (Vec<u8>, Result<Value, String>);

impl Batch {
    fn new() -> Self {
        Self {
            scratch: Scratch::new(),
            sources: Vec::new(),
            classes: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// Adds an untyped class for `targets`, which later calls are of.
    fn add_class(&mut self, world: &World, targets: &[Symbol], guards: Guards) {
        let name = format!("Code{}", self.classes.len());
        let (untyped, options) =
            (Declarations::default(), Options::new(&name, None, "test").unwrap());
        let selection = shallow::select(world, targets, guards, &untyped).unwrap();
        self.add_files(&shallow::generate(&selection, &untyped, &options).unwrap());
        self.classes.push(name);
    }

    fn add_files(&mut self, files: &[File]) {
        for file in files {
            let path = file.path().to_str().unwrap().to_owned();
            self.scratch.write(&path, file.to_string());
            self.sources.push(path);
        }
    }

    fn add_call(&mut self, function: Symbol, arguments: &[Value]) {
        let method = names::method(function, arguments.len());
        let method = Value::string(format!("{}.{method}", self.classes.last().unwrap()));
        self.calls.push(Value::cons(method, Value::list(arguments.iter().cloned())));
    }

    /// Compiles the sources, with a `main` of these statements, and runs that.
    fn run_main(&self, statements: &str) -> Ran {
        self.scratch.java(&self.sources.iter().map(String::as_str).collect::<Vec<_>>(), statements)
    }

    /// Runs another class that has been compiled.
    fn run_class(&self, class_path: &str, arguments: &[&str]) -> Ran {
        run(self.scratch.command(tool("java"), &["-cp", class_path]).args(arguments), "")
    }

    fn outcomes(&mut self) -> Vec<Outcome> {
        self.scratch.write("Driver.java", include_str!("Driver.java"));
        self.sources.push("Driver.java".into());
        self.scratch.write("calls.txt", Value::list(self.calls.clone()).printed().to_bytes());
        let classes: Vec<_> = self.classes.iter().map(|class| format!("{class:?}")).collect();
        self.run_main(&format!("Driver.main(new String[] {{{}}});", classes.join(", "))).prints("");
        let text = self.scratch.read("outcomes.txt");
        let mut reader = Reader::new(&text);
        let outcome = |_| {
            let outcome = reader.read().unwrap().unwrap();
            let [printed, has_value, result] = outcome.iter().collect::<Vec<_>>()[..] else {
                panic!()
            };
            let exception = || String::from_utf8_lossy(result.as_string().unwrap()).into_owned();
            let result = if has_value.is_nil() { Err(exception()) } else { Ok(result.clone()) };
            (printed.as_string().unwrap().to_vec(), result)
        };
        self.calls.iter().map(outcome).collect()
    }
}
