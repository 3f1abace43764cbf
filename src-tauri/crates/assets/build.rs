//! Builds the UI into `OUT_DIR/ui`, so that Cargo alone makes a working program.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

/// Names a UI that is already built, for packagers and for work on the core alone.
const PREBUILT: &str = "PATCHBAY_UI_DIST";
const INPUTS: [&str; 6] =
    ["ui/src", "ui/index.html", "icons/icon.svg", "package.json", "package-lock.json", "vite.config.ts"];

fn main() -> ExitCode {
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let built = match env::var_os(PREBUILT) {
        Some(prebuilt) => {
            println!("cargo::rerun-if-changed={}", prebuilt.display());
            Ok(PathBuf::from(prebuilt))
        }
        None => build(),
    };
    match built {
        Ok(directory) => {
            println!("cargo::rustc-env=PATCHBAY_UI={}", directory.display());
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<PathBuf, String> {
    let directory = |name| env::var_os(name).map(PathBuf::from).ok_or(format!("Cargo did not set {name}."));
    let (manifest, out) = (directory("CARGO_MANIFEST_DIR")?, directory("OUT_DIR")?.join("ui"));
    let root = manifest.ancestors().nth(3).ok_or("The crate is not inside Patchbay's repository.")?;
    for input in INPUTS {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let modified = |path: &str| fs::metadata(root.join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(root, &["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    }
    npm(root, &["run", "build", "--", "--emptyOutDir", "--outDir", &out.to_string_lossy()])?;
    Ok(out)
}

fn npm(root: &Path, args: &[&str]) -> Result<(), String> {
    let npm = which::which("npm").map_err(|_| "Building Patchbay's UI needs npm. Install Node.js 20.19 or later.")?;
    // Cargo reads this script's standard output as instructions.
    let status = Command::new(npm).args(args).current_dir(root).stdout(std::io::stderr()).status();
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`npm {}` failed with {status}.", args.join(" "))),
        Err(error) => Err(format!("npm could not be started: {error}")),
    }
}
