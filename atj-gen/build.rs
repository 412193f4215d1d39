//! Builds the runtime jar that a release of `atj` carries inside it.
//!
//! Cargo cannot install a shared library, so a second cargo builds it here. `AIJ_LIBRARY` names one
//! that is already built instead. Development builds embed nothing: see `src/runtime.rs`.

#[path = "src/runtime/assemble.rs"]
mod assemble;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use assemble::Assembly;

fn main() -> ExitCode {
    println!("cargo::rustc-check-cfg=cfg(embedded_jar)");
    println!("cargo::rerun-if-env-changed=AIJ_LIBRARY");
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    let library = env::var_os("AIJ_LIBRARY").map(PathBuf::from);
    let is_release = variable("PROFILE") == "release" && env::var_os("CLIPPY_ARGS").is_none();
    if library.is_none() && !is_release {
        println!("cargo::rustc-env=ATJ_BUILD_PATH={}", variable("PATH"));
        return ExitCode::SUCCESS;
    }
    println!("cargo::rustc-cfg=embedded_jar");
    embed(library).map_or_else(
        |problem| {
            eprintln!("cannot build the runtime jar: {problem}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn embed(library: Option<PathBuf>) -> Result<(), String> {
    let assembly = Assembly {
        workspace: PathBuf::from(variable("CARGO_MANIFEST_DIR")).join(".."),
        folder: variable("OUT_DIR").into(),
        path: variable("PATH").into(),
        os: &variable("CARGO_CFG_TARGET_OS"),
        architecture: &variable("CARGO_CFG_TARGET_ARCH"),
    };
    let watch = |path: PathBuf| println!("cargo::rerun-if-changed={}", path.display());
    watch(assembly.java_sources());
    let library = if let Some(library) = library {
        let library = assembly.workspace.join(library);
        watch(library.clone());
        library
    } else {
        assembly.native_sources().into_iter().for_each(watch);
        build_library(&assembly)?
    };
    assembly.build_jar(&library)
}

fn build_library(assembly: &Assembly) -> Result<PathBuf, String> {
    // The outer cargo holds the lock on its own target folder. This one is beside OUT_DIR rather
    // than in it, because OUT_DIR changes with the packages and features that are being built.
    let folder = assembly.folder.join("../../aij-native");
    let target = variable("TARGET");
    let is_cross = target != variable("HOST");
    let options = if is_cross { &["--release", "--target", &target][..] } else { &["--release"] };
    assembly.build_library(variable("CARGO").as_ref(), &folder, options)?;
    let folder = if is_cross { folder.join(&target) } else { folder };
    Ok(folder.join("release").join(assembly.library_name()))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("{name}: {error}"))
}
