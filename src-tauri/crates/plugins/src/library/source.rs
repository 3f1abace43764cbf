//! Picks the plugins out of a file or folder from elsewhere. They arrive disabled, with only their companions: no code
//! comes along that the human is not shown.

use std::path::{Path, PathBuf};

use patchbay_model::{Code, Error, Result};

use super::files::{self, NewFile};
use super::settings::Carried;
use super::{Arrival, Plan, helpers, name_of};
use crate::folder::{OTHERS_FOLDERS, Script, is_plugin, with_suffix};
use crate::host;
use crate::language::declared_interval;
use crate::name::FileName;

const MAX_DEPTH: usize = 6;
const MAX_PLUGINS: usize = 100;

pub(super) fn plan(source: &Path, plugins: &Path) -> Result<Plan> {
    let real = dunce::canonicalize(source)
        .map_err(|error| Error::invalid(format!("{} cannot be read: {error}.", source.display())))?;
    if dunce::canonicalize(plugins).is_ok_and(|plugins| real.starts_with(plugins)) {
        return Err(Error::invalid(format!("{} is in the plugin folder already.", source.display())));
    }
    if real.is_dir() {
        return plan_folder(&real, plugins);
    }
    // The human named this file, so it may be a link. Its companions may lead no further than it does.
    let roots: Vec<_> = [source, &real].iter().filter_map(|it| dunce::canonicalize(it.parent()?).ok()).collect();
    if let Some(link) = leading_out(source, &roots) {
        return Err(Error::invalid(format!("{} is a link that leads out of its folder.", link.display())));
    }
    let script = Script::read(source)?;
    let notes = Vec::from_iter(helpers::note(&script));
    Ok(Plan { plugins: vec![arrival(script, plugins, Path::new(""))], notes, is_reviewed: true, ..Plan::default() })
}

fn plan_folder(root: &Path, plugins: &Path) -> Result<Plan> {
    let (roots, mut links, mut candidates) = ([root.to_owned()], Vec::new(), Vec::new());
    for file in files::walk(root, MAX_DEPTH)?.files {
        match leading_out(&file, &roots) {
            Some(_) => links.push(file),
            // A repository's hidden files are its tools' settings.
            None if name_of(&file).starts_with('.') => {}
            None if is_plugin(&name_of(&file), &enabled(&file), &file) => candidates.push(file),
            None => {}
        }
    }
    files::check_size(&candidates)?;
    let mut notes = Vec::from_iter(files::note("Left out, since a link leads out of the folder", root, &links));
    let read = |file: &PathBuf| Script::read(file).map_err(|error| notes.push(error.message)).ok();
    let (evident, others): (Vec<_>, Vec<_>) = candidates.iter().filter_map(read).partition(is_evident);
    let (scripts, others) = if evident.is_empty() { (others, evident) } else { (evident, others) };
    let others: Vec<_> = others.into_iter().map(|script| script.file).collect();
    notes.extend(files::note("Left out, having no interval, tags or schema", root, &others));

    if scripts.is_empty() {
        notes.insert(0, format!("There is no plugin in {}.", name_of(root)));
        return Err(Error::not_found(notes.join("\n")));
    }
    if scripts.len() > MAX_PLUGINS {
        let message = format!("It holds {} plugins. Install at most {MAX_PLUGINS} at once.", scripts.len());
        return Err(Error::new(Code::TooLarge, message));
    }
    notes.extend(scripts.iter().filter_map(helpers::note));
    let subfolder = subfolder(root);
    let plugins = scripts.into_iter().map(|script| arrival(script, plugins, &subfolder)).collect();
    Ok(Plan { plugins, notes, is_reviewed: true, ..Plan::default() })
}

fn enabled(file: &Path) -> PathBuf {
    file.with_file_name(FileName::parse(&name_of(file), None).enabled_name)
}

/// The file or the companion of it that is really somewhere outside `roots`.
fn leading_out(file: &Path, roots: &[PathBuf]) -> Option<PathBuf> {
    let is_out = |real: PathBuf| !roots.iter().any(|root| real.starts_with(root));
    let companions = [file, &enabled(file)].map(files::companions_of).into_iter().flatten();
    [file.to_owned()].into_iter().chain(companions).find(|it| dunce::canonicalize(it).is_ok_and(is_out))
}

/// Whether it is surely a plugin, unlike a repository's `install.sh`.
fn is_evident(script: &Script) -> bool {
    script.name.names_interval
        || script.schema.is_some()
        || script.manifest.as_ref().is_ok_and(|it| it.about.title.is_some() || !it.fields.is_empty())
        || declared_interval(script.language, &script.source).is_some()
}

/// Named after the source, but never so that discovery passes it by.
fn subfolder(root: &Path) -> PathBuf {
    match name_of(root).trim_start_matches('.') {
        "" => "installed".into(),
        name if OTHERS_FOLDERS.contains(&name) => format!("{name}-plugins").into(),
        name => name.into(),
    }
}

fn arrival(script: Script, plugins: &Path, subfolder: &Path) -> Arrival {
    let within = subfolder.join(&script.name.enabled_name);
    let mut path = plugins.join(&within);
    // Its old folder may be all that told whose it is.
    let guessed = host::guess(&path, &String::from_utf8_lossy(&script.source));
    if let Some(host) = script.host.filter(|host| guessed != Some(*host)) {
        path = plugins.join(host::folder_name(host)).join(&within);
    }
    let file = NewFile::like(&script.file, with_suffix(&path, ".off"), script.source.clone());
    let [schema, vars] = files::companions_of(&path);
    let mut companions = Vec::from_iter(script.schema.as_ref().map(|it| NewFile::text(schema, &it.text)));
    let vars = script.vars.as_ref().map(|it| NewFile::like(&it.file, vars, it.text.clone().into()));
    let settings = Some(Carried::new(script, path.clone(), None)).filter(Carried::may_hold_password);
    companions.extend(vars.filter(|_| settings.is_none()));
    Arrival { path, file, companions, settings }
}
