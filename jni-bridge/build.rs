//! Keeps the library mapped once it is loaded.

fn main() {
    // The JVM closes a library with its class loader, but threads that have called it still run
    // its destructors when they end. macOS never unloads a library that has thread-locals.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
