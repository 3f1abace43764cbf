//! The command line behind `patchbay sys`, and behind the `crossbar` that plugins find on their PATH.

mod answer;
mod arguments;
mod commands;
mod files;
mod spelling;
mod web;
mod xml;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use arguments::Arguments;

/// Answers as `crossbar`. `args` leaves out the program's own name.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    run_as("crossbar", args)
}

/// `name` is what help and errors call the command.
pub fn run_as(name: &'static str, args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    answer(name, args.into_iter().map(Into::into).collect()).unwrap_or_else(|error| {
        // `eprintln!` would panic on a closed pipe.
        let _ = writeln!(std::io::stderr(), "{name}: {error}");
        ExitCode::FAILURE
    })
}

fn answer(name: &'static str, words: Vec<OsString>) -> patchbay_model::Result<ExitCode> {
    let grammar = Arguments::command().name(name).bin_name(name).no_binary_name(true);
    let words = spelling::standard(words, &grammar)?;
    match grammar.try_get_matches_from(words).and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => {
            let format = arguments.format();
            commands::run(arguments.command, format)?.print(format)
        }
        Err(usage) => usage.exit(),
    }
}
