//! Turns the ways that plugins spell a command into the one that the parser knows.

use std::ffi::OsString;

use clap::Command;
use patchbay_model::{Error, Result};

/// Crossbar's commands that are not implemented. Those with a hyphen exist only as options.
const UNSUPPORTED: [&str; 14] = [
    "audio",
    "bluetooth",
    "dnd",
    "location",
    "media",
    "net-ssid",
    "power",
    "qr",
    "screen",
    "screenshot",
    "volume",
    "vpn",
    "wallpaper",
    "wifi",
];

/// Crossbar's commands that `patchbay plugin` has.
const MOVED: [&str; 3] = ["init", "install", "run"];

/// Rewrites `--net-ip` as `net ip`, and refuses by name what is not implemented.
pub fn standard(mut words: Vec<OsString>, grammar: &Command) -> Result<Vec<OsString>> {
    let Some(at) = words.iter().position(|word| !is_format(word)) else { return Ok(words) };
    let typed = words[at].to_string_lossy().into_owned();
    let whole = typed.strip_prefix("--").unwrap_or(&typed);
    let (name, rest) = whole.split_once('-').map_or((whole, None), |(name, rest)| (name, Some(rest)));
    if UNSUPPORTED.contains(&name) || UNSUPPORTED.contains(&whole) {
        return Err(Error::unsupported(format!("The command `{typed}` is not implemented in Patchbay.")));
    }
    if MOVED.contains(&whole) {
        return Err(Error::unsupported(format!("`{typed}` is not implemented here. Use `patchbay plugin {whole}`.")));
    }
    let command = grammar.find_subcommand(name);
    // `--clipboard-clear` must not become `clipboard clear`, which copies a word.
    let Some(command) = command.filter(|command| rest.is_none_or(|rest| command.find_subcommand(rest).is_some()))
    else {
        return Ok(words);
    };
    words.splice(at..=at, [Some(name), rest].into_iter().flatten().map(OsString::from));
    if typed == "--web" {
        // Plugins that spell it so pass --json, and still expect the body alone.
        words.retain(|word| word != "--json");
    }

    let options = words.iter().position(|word| word == "--").unwrap_or(words.len());
    if name == "exec" {
        // The command line takes every word after its first, so the format has to come before it.
        words[..options].sort_by_key(|word| !is_format(word));
    } else if let Some(option) = words[..options].iter().find(|word| is_unknown_option(word, command)) {
        let option = option.display();
        return Err(Error::invalid(format!("`{name}` has no option {option}. If it is text, put -- before it.")));
    }
    Ok(words)
}

fn is_format(word: &OsString) -> bool {
    word == "--json" || word == "--xml"
}

/// A text may start with a hyphen, so the parser would take a mistyped option for one.
fn is_unknown_option(word: &OsString, command: &Command) -> bool {
    let Some(name) = word.to_str().and_then(|word| word.strip_prefix("--")) else { return false };
    let is_known =
        std::iter::once(command).chain(command.get_subcommands()).flat_map(Command::get_arguments).any(|option| {
            option.get_long() == Some(name) || option.get_all_aliases().is_some_and(|all| all.contains(&name))
        });
    let looks_like_one = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
    looks_like_one && !is_known && !is_format(word) && name != "help"
}
