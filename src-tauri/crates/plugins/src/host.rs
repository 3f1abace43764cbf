//! Tells which program a plugin was written for, since their defaults differ.

use std::ffi::OsStr;
use std::path::Path;

use patchbay_model::api::PluginHost;

use crate::name::FileName;

/// In order, since a plugin for Crossbar or Argos may carry xbar's tags too.
const SIGNS: [(PluginHost, &[&str]); 4] = [
    (PluginHost::Crossbar, &["crossbar.", "crossbar ", "'crossbar'", "\"crossbar\"", "CROSSBAR_"]),
    (PluginHost::Argos, &["ARGOS_"]),
    (PluginHost::Xbar, &["<xbar.", "<bitbar.", "XBARDarkMode", "BitBarDarkMode"]),
    (PluginHost::Argos, &["iconName=", "useMarkup=", "imageWidth=", "imageHeight="]),
];

/// By its folder, or else by its source, or else by its name.
pub fn guess(path: &Path, source: &str) -> Option<PluginHost> {
    let by_source = || SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| source.contains(sign))).map(|it| it.0);
    by_folder(path).or_else(by_source).or_else(|| by_name(path))
}

/// The subfolder of the user's that marks a plugin as this host's.
pub fn folder_name(host: PluginHost) -> &'static str {
    match host {
        PluginHost::Crossbar => "crossbar",
        PluginHost::Xbar => "xbar",
        PluginHost::Argos => "argos",
    }
}

fn named(folder: &OsStr) -> Option<PluginHost> {
    let name = folder.to_str()?.trim_start_matches('.');
    [PluginHost::Crossbar, PluginHost::Xbar, PluginHost::Argos]
        .into_iter()
        .find(|host| name.eq_ignore_ascii_case(folder_name(*host)))
}

/// Only its own folder and one next to `plugins` count: a project or an account may have a host's name.
fn by_folder(path: &Path) -> Option<PluginHost> {
    let folders: Vec<&OsStr> = path.parent()?.iter().collect();
    named(folders.last()?).or_else(|| {
        folders.windows(2).rev().find_map(|pair| match pair {
            [plugins, host] | [host, plugins] if *plugins == "plugins" => named(host),
            _ => None,
        })
    })
}

fn by_name(path: &Path) -> Option<PluginHost> {
    let name = FileName::parse(path.file_name()?.to_str()?, None);
    (name.position.is_some() || name.runs_on_opening).then_some(PluginHost::Argos)
}
