//! `patchbay plugin`: writes, lists, runs and installs plugins, with or without a window open.

mod install;
mod list;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use clap::builder::{PossibleValue, PossibleValuesParser};
use patchbay_engine::Home;
use patchbay_model::{Error, Result};
use patchbay_plugins::folder::{self, Script};
use patchbay_plugins::library::{Library, init};
use patchbay_plugins::name::FileName;
use patchbay_plugins::service::{Service, Surroundings, Target};
use patchbay_plugins::values::Passwords;

use self::text::visible;

#[derive(Subcommand)]
pub enum Plugin {
    /// Write a small working plugin to start from
    Init {
        /// Its language
        #[arg(long, default_value = "lua", value_parser = languages())]
        lang: String,
        /// What it shows
        #[arg(long = "type", value_name = "TYPE", default_value = "custom", value_parser = kinds())]
        kind: String,
        /// Its name [default: its type]
        #[arg(long)]
        name: Option<String>,
        /// The folder to write it in [default: your plugin folder, where it starts to run]
        #[arg(long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// List the plugins in your plugin folder
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run a plugin once and print its titles and menu
    Run {
        /// Any file, or the name of one of your plugins
        #[arg(value_name = "FILE_OR_NAME")]
        plugin: PathBuf,
        /// Print {"titles", "menu"}
        #[arg(long)]
        json: bool,
    },
    /// Copy plugins into your folder, show their source, and ask before enabling them
    Install {
        /// A file, a folder or a git URL
        #[arg(value_name = "PATH_OR_URL")]
        source: String,
        /// Enable them without asking
        #[arg(long, short)]
        yes: bool,
    },
    /// Let one of your plugins run
    Enable {
        /// Its name, or its file's
        name: PathBuf,
    },
    /// Keep one of your plugins from running
    Disable {
        /// Its name, or its file's
        name: PathBuf,
    },
}

fn languages() -> PossibleValuesParser {
    init::TEMPLATES.iter().map(|it| PossibleValue::new(it.names[0]).aliases(&it.names[1..])).into()
}

fn kinds() -> PossibleValuesParser {
    init::KINDS.iter().map(|kind| kind.name).into()
}

pub async fn run(command: Plugin) -> Result<()> {
    let home = Home::locate()?;
    let folders = home.plugin_folders();
    let surroundings = || Surroundings { environment: std::env::vars_os().collect(), is_dark: false };
    let service = Service::new(folders.clone(), move || Box::pin(std::future::ready(surroundings())));
    let library = Library { folder: folders.plugins(), service };
    // Plugins and git run apart from the terminal, so Ctrl+C reaches them only from here.
    let outcome = tokio::select! {
        outcome = carry_out(command, &home, &library) => outcome,
        Ok(()) = tokio::signal::ctrl_c() => Err(Error::invalid("Interrupted.")),
    };
    library.service.close().await;
    outcome.map_err(|error| Error::new(error.code, visible(&error.message)))
}

async fn carry_out(command: Plugin, home: &Home, library: &Library) -> Result<()> {
    match command {
        Plugin::Init { lang, kind, name, output } => {
            let folder = absolute(output.as_ref().unwrap_or(&library.folder))?;
            say(&init::write(&folder, &lang, &kind, name.as_ref().unwrap_or(&kind))?.to_string_lossy());
            Ok(())
        }
        Plugin::List { json } => {
            list::print(home, library, json);
            Ok(())
        }
        Plugin::Run { plugin, json } => run_once(library, &plugin, json).await,
        Plugin::Install { source, yes } => install::install(library, source, yes).await,
        Plugin::Enable { name } => switch(library, &find(library, &name)?, true),
        Plugin::Disable { name } => switch(library, &find(library, &name)?, false),
    }
}

/// A plugin's text must not drive the terminal. A reader that has gone away changes nothing.
fn say(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", visible(text));
}

fn say_json(json: &str) {
    let _ = writeln!(std::io::stdout(), "{json}");
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| Error::invalid(format!("{}: {error}.", path.display())))
}

/// A plugin's path from the user's folder, which names it beyond doubt.
fn short_path(library: &Library, path: &Path) -> String {
    path.strip_prefix(&library.folder).unwrap_or(path).to_string_lossy().into_owned()
}

/// The user's plugin that has this path, or else this file name, or else this name.
fn find(library: &Library, wanted: &Path) -> Result<Script> {
    let (all, here) = (folder::discover(&library.folder).files, absolute(wanted)?);
    let named = |path: &Path| FileName::parse(&path.file_name().unwrap_or_default().to_string_lossy(), None).name;
    let ways: [&dyn Fn(&Path) -> bool; 3] =
        [&|path| path == library.folder.join(wanted) || path == here, &|path| path.ends_with(wanted), &|path| {
            path.with_file_name(named(path)).ends_with(wanted)
        }];
    for is_it in ways {
        let found: Vec<_> = all.iter().filter(|(path, file)| is_it(path) || is_it(file)).collect();
        match found[..] {
            [] => {}
            [(_, file)] => return Script::read(file),
            _ => {
                let paths = found.iter().map(|(path, _)| short_path(library, path)).collect::<Vec<_>>().join(", ");
                return Err(Error::invalid(format!("{} could be any of {paths}. Name one.", wanted.display())));
            }
        }
    }
    Err(Error::not_found(format!("There is no plugin {}. `patchbay plugin list` shows yours.", wanted.display())))
}

fn switch(library: &Library, script: &Script, is_enabled: bool) -> Result<()> {
    folder::set_enabled(script, is_enabled)?;
    say(&format!("{} is {}.", short_path(library, &script.path), if is_enabled { "enabled" } else { "disabled" }));
    Ok(())
}

async fn run_once(library: &Library, plugin: &Path, json: bool) -> Result<()> {
    let script = if plugin.is_file() { Script::read(&absolute(plugin)?)? } else { find(library, plugin)? };
    let reading = library.service.refresh(&Target::of(&script), false).await?;
    if let Some(failure) = reading.failure {
        let cause = format!("{}\n{}", failure.message, failure.stderr);
        return Err(Error::invalid(cause.trim_end()).within(&script.name.enabled_name));
    }
    let output = reading.output.unwrap_or_default();
    if json {
        let json = serde_json::to_string(&output).map_err(|error| Error::internal("print the result", error))?;
        say_json(&Passwords::without_stand_ins(&json));
    } else {
        say(&Passwords::without_stand_ins(&text::outline(&output)));
    }
    Ok(())
}
