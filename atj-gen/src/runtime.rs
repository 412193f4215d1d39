//! The runtime jar: the Java API, with this platform's native library inside.
//!
//! A release of `atj` has the jar embedded. A development build makes it from the checkout when it
//! is first needed, so that checks and builds never wait for it and Cranelift is compiled once.

#[cfg(not(embedded_jar))]
mod assemble;

use std::io;
use std::process::Command;

use crate::diagnostic::Diagnostic;
use crate::java;

/// A command for a JVM that may load the jar's native library.
pub fn jvm() -> Command {
    let mut command = Command::new(java::tool("java"));
    command.arg("--enable-native-access=ALL-UNNAMED");
    command
}

/// The report of a `tool` of the JDK that did not start.
pub fn missing_tool(tool: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot run `{}`: {error}", java::tool(tool).display()))
        .help("install a JDK, version 25 or later, or set JAVA_HOME; `atj eval` needs none")
}

/// The content of the jar. Only a development build can fail to give it.
#[cfg(embedded_jar)]
pub fn jar_bytes() -> Result<&'static [u8], Diagnostic> {
    Ok(include_bytes!(concat!(env!("OUT_DIR"), "/aij.jar")))
}

/// The content of the jar. Only a development build can fail to give it.
#[cfg(not(embedded_jar))]
pub fn jar_bytes() -> Result<&'static [u8], Diagnostic> {
    static JAR: once_cell::sync::OnceCell<Vec<u8>> = once_cell::sync::OnceCell::new();
    JAR.get_or_try_init(from_checkout).map(Vec::as_slice).map_err(|problem| {
        Diagnostic::new(format!("this development build cannot make the runtime jar: {problem}"))
    })
}

#[cfg(not(embedded_jar))]
fn from_checkout() -> Result<Vec<u8>, String> {
    use std::env::consts;
    use std::fs::{self, File};
    use std::path::Path;

    use assemble::{Assembly, at, files_under};

    // OUT_DIR is TARGET/debug/build/PACKAGE/HASH/out.
    let profile = Path::new(env!("OUT_DIR")).ancestors().nth(4).expect("cargo's layout");
    let assembly = Assembly {
        workspace: Path::new(env!("CARGO_MANIFEST_DIR")).join(".."),
        folder: profile.join("aij-jar"),
        path: env!("ATJ_BUILD_PATH").into(),
        os: consts::OS,
        architecture: consts::ARCH,
    };
    fs::create_dir_all(&assembly.folder).map_err(at(&assembly.folder))?;
    // Tests run many copies of `atj` at once.
    let lock_file = assembly.folder.join("lock");
    let lock = File::create(&lock_file).map_err(at(&lock_file))?;
    lock.lock().map_err(at(&lock_file))?;

    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let mut newest = None;
    for source in assembly.native_sources().into_iter().chain([assembly.java_sources()]) {
        newest = files_under(&source)?.iter().map(|file| modified(file)).fold(newest, Ord::max);
    }
    if modified(&assembly.jar()) <= newest {
        let target = profile.parent().expect("cargo's layout");
        // Naming this package too gives dependencies the features they were already built with.
        let options = ["--package", env!("CARGO_PKG_NAME"), "--lib"];
        assembly.build_library(env!("CARGO").as_ref(), target, &options)?;
        assembly.build_jar(&target.join("debug").join(assembly.library_name()))?;
    }
    fs::read(assembly.jar()).map_err(at(&assembly.jar()))
}
