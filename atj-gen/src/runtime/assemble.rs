//! The steps that make the runtime jar, with cargo and a JDK. The build script shares them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Where a jar is made from and to, and for which platform.
pub(crate) struct Assembly<'a> {
    pub(crate) workspace: PathBuf,
    /// Receives `aij.jar`.
    pub(crate) folder: PathBuf,
    /// The search path for tools.
    pub(crate) path: OsString,
    pub(crate) os: &'a str,
    pub(crate) architecture: &'a str,
}

impl Assembly<'_> {
    pub(crate) fn jar(&self) -> PathBuf {
        self.folder.join("aij.jar")
    }

    pub(crate) fn java_sources(&self) -> PathBuf {
        self.workspace.join("java/src/main/java")
    }

    pub(crate) fn native_sources(&self) -> [PathBuf; 5] {
        ["aij-core/src", "aij-core/Cargo.toml", "jni-bridge", "Cargo.toml", "Cargo.lock"]
            .map(|part| self.workspace.join(part))
    }

    pub(crate) fn library_name(&self) -> &'static str {
        if self.os == "macos" { "libaij.dylib" } else { "libaij.so" }
    }

    pub(crate) fn build_library(
        &self,
        cargo: &Path,
        target_folder: &Path,
        options: &[&str],
    ) -> Result<(), String> {
        let mut command = Command::new(cargo);
        command.args(["build", "--locked", "--package", "jni-bridge"]).args(options);
        // It would move the library from where the caller looks for it.
        command.env_remove("CARGO_BUILD_TARGET");
        self.run(command.arg("--target-dir").arg(target_folder).current_dir(&self.workspace))
    }

    /// Compiles the Java API and packs it with `library`, as `java/pom.xml` does.
    pub(crate) fn build_jar(&self, library: &Path) -> Result<(), String> {
        let content = self.folder.join("content");
        let native = content.join(format!("META-INF/native/{}-{}", self.os, self.architecture));
        if content.exists() {
            fs::remove_dir_all(&content).map_err(at(&content))?;
        }
        fs::create_dir_all(&native).map_err(at(&native))?;
        fs::copy(library, native.join(self.library_name())).map_err(at(library))?;

        let mut sources = files_under(&self.java_sources())?;
        sources.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
        let mut javac = Command::new(jdk_tool("javac"));
        // Linking the first `invokedynamic` concatenation would take longer than a first call.
        javac.args(["--release", "25", "-XDstringConcat=inline", "-d"]);
        self.run(javac.arg(&content).args(sources))?;

        // So would inflating the library.
        let packed = self.folder.join("aij.jar.part");
        let mut jar = Command::new(jdk_tool("jar"));
        jar.args(["--create", "--no-compress", "--file"]).arg(&packed);
        self.run(jar.arg("-C").arg(&content).arg("."))?;
        fs::rename(&packed, self.jar()).map_err(at(&packed))
    }

    fn run(&self, command: &mut Command) -> Result<(), String> {
        let tool = command.get_program().display().to_string();
        let output = command.env("PATH", &self.path).output().map_err(|error| {
            format!("cannot run {tool}: {error}; it takes cargo and a JDK of version 25 or later")
        })?;
        if output.status.success() {
            return Ok(());
        }
        Err(format!("{tool} failed:\n{}", String::from_utf8_lossy(&output.stderr)))
    }
}

fn jdk_tool(name: &str) -> PathBuf {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    home.map_or(name.into(), |home| Path::new(&home).join("bin").join(name))
}

/// `path` itself, if it is a file.
pub(crate) fn files_under(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).map_err(at(path))? {
        files.extend(files_under(&entry.map_err(at(path))?.path())?);
    }
    Ok(files)
}

pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}
