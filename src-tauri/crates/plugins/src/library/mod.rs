//! Adds plugins to the user's folder, and removes them. Nothing that is there is ever overwritten.

mod files;
mod git;
mod helpers;
mod hosts;
pub mod init;
mod settings;
mod source;

use std::fs;
use std::path::{Path, PathBuf};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use patchbay_model::api::{PluginInstall, PluginLibrary, PluginSample, PluginsInstalled};
use patchbay_model::{Code, Error, Result};

use self::files::NewFile;
use self::settings::Carried;
use crate::folder::{Script, discover, locate, set_enabled, with_suffix};
use crate::manifest::Manifest;
use crate::name::FileName;
use crate::samples::{self, Sample};
use crate::service::Service;

pub struct Library {
    /// The user's plugin folder.
    pub folder: PathBuf,
    pub service: Service,
}

/// What is to be added, worked out before anything is written.
#[derive(Default)]
struct Plan {
    /// What the plugins may need beside them.
    support: Vec<NewFile>,
    plugins: Vec<Arrival>,
    notes: Vec<String>,
    /// Whether the human reads and enables the plugins next, so that one which is there but disabled is offered again.
    is_reviewed: bool,
}

struct Arrival {
    /// Without a disabled marker.
    path: PathBuf,
    file: NewFile,
    companions: Vec<NewFile>,
    settings: Option<Carried>,
}

impl Library {
    pub fn listing(&self) -> BoxFuture<'static, Result<PluginLibrary>> {
        let folder = self.folder.clone();
        blocking(move || {
            let installed = discover(&folder).files;
            let describe = |sample: &Sample| {
                let copy = installed.keys().find(|path| is_namesake(path, &folder.join(sample.file)));
                Ok(PluginSample {
                    file: sample.file.to_owned(),
                    about: Manifest::read(sample.source, sample.schema)?.about,
                    source: sample.source.to_owned(),
                    installed: copy.map(|path| path.to_string_lossy().into_owned()),
                })
            };
            Ok(PluginLibrary {
                samples: samples::ALL.iter().map(describe).collect::<Result<_>>()?,
                imports: hosts::find(&folder),
                folder: folder.to_string_lossy().into_owned(),
            })
        })
    }

    /// A relative path is taken from `base`. `git` is the user's, if they have one.
    pub fn install<'a>(
        &'a self,
        what: PluginInstall,
        base: &'a Path,
        git: Option<PathBuf>,
    ) -> BoxFuture<'a, Result<PluginsInstalled>> {
        let folder = self.folder.clone();
        async move {
            let plan = match what {
                PluginInstall::Sample { file } => return blocking(move || install_sample(&folder, &file)).await,
                PluginInstall::Host { host, folder: from } => {
                    let from = resolved(&from, base);
                    blocking(move || hosts::plan(host, &from, &folder)).await?
                }
                PluginInstall::Source { source } => {
                    let (source, local) = (source.trim(), resolved(source.trim(), base));
                    if source.is_empty() {
                        return Err(Error::invalid("Name a file, a folder or a git URL to install."));
                    } else if local.exists() && !git::is_bare(&local) {
                        blocking(move || source::plan(&local, &folder)).await?
                    } else if local.exists() || git::is_url(source) {
                        let url = if local.exists() { local.to_string_lossy() } else { source.into() };
                        let checkout = git::clone(git, &url).await?;
                        blocking(move || source::plan(checkout.folder(), &folder)).await?
                    } else {
                        return Err(Error::not_found(format!("{source} is not a file, a folder or a git URL.")));
                    }
                }
            };
            self.carry_out(plan).await
        }
        .boxed()
    }

    /// One plugin that cannot be added does not stop the others. It is an error if none could.
    async fn carry_out(&self, plan: Plan) -> Result<PluginsInstalled> {
        let Plan { support, plugins, mut notes, is_reviewed } = plan;
        let write_all = move || Ok(Vec::from_iter(support.iter().filter_map(|file| file.write().err())));
        notes.extend(blocking(write_all).await?.into_iter().map(|error| error.message));
        let (mut paths, mut failure) = (Vec::new(), None);
        for arrival in plugins {
            let path = arrival.path.to_string_lossy().into_owned();
            match self.add(arrival, is_reviewed, &mut notes).await {
                Ok(is_offered) => paths.extend(is_offered.then_some(path)),
                Err(error) => notes.push(failure.insert(error).message.clone()),
            }
        }
        match failure {
            Some(error) if paths.is_empty() => Err(Error::new(error.code, notes.join("\n"))),
            _ => Ok(PluginsInstalled { paths, notes }),
        }
    }

    /// The plugin's own file comes last, so that it never runs without its settings.
    /// False if it was there already, and awaits no review.
    async fn add(&self, arrival: Arrival, is_reviewed: bool, notes: &mut Vec<String>) -> Result<bool> {
        let Arrival { path, mut file, companions, settings } = arrival;
        let name = name_of(&path);
        let prepare = move || {
            let present = locate(&path);
            file.path = present.clone().unwrap_or(file.path);
            companions.iter().chain([&file]).try_for_each(NewFile::check)?;
            if let Some(present) = present {
                return Ok((None, is_reviewed && Script::read(&present)?.is_disabled()));
            }
            file.make_folder()?;
            companions.iter().try_for_each(NewFile::write).map(|()| (Some(file), true))
        };
        let (file, is_offered) = blocking(prepare).await?;
        let Some(file) = file else {
            notes.push(format!("{name} was already installed."));
            return Ok(is_offered);
        };
        if let Some(settings) = settings {
            notes.extend(settings.save(self.service.values()).await.iter().map(|note| format!("{name}: {note}")));
        }
        blocking(move || file.write()).await.map(|()| is_offered)
    }

    /// Deletes a plugin of the user's, with its companions and settings. `path` has no disabled marker.
    pub fn remove<'a>(&'a self, path: &'a Path) -> BoxFuture<'a, Result<()>> {
        let (folder, owned) = (self.folder.clone(), path.to_owned());
        async move {
            let has_namesake = blocking(move || delete(&folder, &owned)).await?;
            // Those that differ only in their interval share their settings.
            if has_namesake { Ok(()) } else { self.service.forget(path).await }
        }
        .boxed()
    }
}

fn install_sample(folder: &Path, name: &str) -> Result<PluginsInstalled> {
    let sample = samples::ALL.iter().find(|sample| sample.file == name);
    let sample = sample.ok_or_else(|| Error::not_found(format!("There is no sample {name:.80}.")))?;
    let path = folder.join(sample.file);
    let file = NewFile::text(locate(&path).unwrap_or_else(|| path.clone()), sample.source);
    let schema = sample.schema.map(|schema| NewFile::text(with_suffix(&path, ".schema.json"), schema));
    schema.iter().chain([&file]).try_for_each(NewFile::check)?;
    schema.iter().chain([&file]).try_for_each(NewFile::write)?;
    set_enabled(&Script::read(&file.path)?, true)?;
    Ok(PluginsInstalled { paths: vec![path.to_string_lossy().into_owned()], notes: Vec::new() })
}

/// Says whether a namesake is left.
fn delete(folder: &Path, path: &Path) -> Result<bool> {
    let mut plugins = discover(folder).files;
    let file = plugins.remove(path).ok_or_else(|| {
        let code = if locate(path).is_some() { Code::Denied } else { Code::NotFound };
        Error::new(code, format!("{} is not a plugin in {}, so it is not removed.", path.display(), folder.display()))
    })?;
    let remove =
        |file: &Path| fs::remove_file(file).map_err(|it| Error::internal(format!("delete {}", file.display()), it));
    remove(&file)?;
    // A disabled copy has the same companions.
    if locate(path).is_some() {
        return Ok(true);
    }
    for companion in [path, &file].into_iter().flat_map(files::companions_of) {
        if companion.symlink_metadata().is_ok() {
            remove(&companion)?;
        }
    }
    Ok(plugins.keys().any(|other| is_namesake(other, path)))
}

/// Whether two plugins' paths differ at most in their intervals.
fn is_namesake(one: &Path, other: &Path) -> bool {
    let [first, second] = [one, other].map(|path| FileName::parse(&name_of(path), None));
    one.parent() == other.parent() && (first.name, first.extension) == (second.name, second.extension)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn resolved(written: &str, base: &Path) -> PathBuf {
    match Path::new(written).strip_prefix("~").ok().zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => base.join(written),
    }
}

fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> BoxFuture<'static, Result<T>> {
    async { tokio::task::spawn_blocking(work).await.map_err(|error| Error::internal("copy the plugin", error))? }
        .boxed()
}
