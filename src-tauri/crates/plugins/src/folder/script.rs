//! A plugin's files, read once, so that what is judged is what is run.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use patchbay_model::api::{PluginHost, PluginSource, SourceFile};
use patchbay_model::{Error, Result};

use super::digest;
use crate::host;
use crate::language::{Language, declared_interval};
use crate::manifest::Manifest;
use crate::name::FileName;

const MAX_PLUGIN_MIB: u64 = 128;
const MAX_COMPANION_MIB: u64 = 1;
const SCHEMA: &str = ".schema.json";
const VARS: &str = ".vars.json";
/// What is added to a plugin's name to name a file that goes with it.
pub(crate) const COMPANIONS: [&str; 2] = [SCHEMA, VARS];

pub struct Script {
    /// Without a disabled marker.
    pub path: PathBuf,
    /// As it is on disk.
    pub file: PathBuf,
    pub name: FileName,
    pub host: Option<PluginHost>,
    pub language: Language,
    pub is_executable: bool,
    pub source: Vec<u8>,
    pub schema: Option<Companion>,
    pub vars: Option<Companion>,
    /// A mistake in it keeps the plugin from running, but not from being listed.
    pub manifest: Result<Manifest>,
    /// Of the source and both companions.
    pub digest: String,
}

pub struct Companion {
    pub file: PathBuf,
    pub text: String,
}

impl Script {
    /// Blocks. `file` is absolute.
    pub fn read(file: &Path) -> Result<Self> {
        let (source, metadata) = read_bounded(file, MAX_PLUGIN_MIB).map_err(|error| unreadable(file, &error))?;
        let is_executable = is_executable(&metadata);
        let text = str::from_utf8(&source).map_or_else(|_| lossy(&source), Into::into);
        let host = host::guess(file, &text);
        let name = FileName::parse(&file.file_name().unwrap_or_default().to_string_lossy(), host);
        let path = file.with_file_name(&name.enabled_name);
        let language = Language::of(&path, &source, is_executable).ok_or_else(|| {
            let cause = "it has no shebang, no extension that names a language, and is not executable";
            Error::invalid(format!("{} is not a plugin: {cause}.", file.display()))
        })?;
        let (schema, vars) = (Companion::read(&path, file, SCHEMA)?, Companion::read(&path, file, VARS)?);
        let manifest = Manifest::read(&text, schema.as_ref().map(|it| it.text.as_str()));
        let companions = [&schema, &vars].map(|it| it.as_ref().map_or(&[][..], |it| it.text.as_bytes()));
        let digest = digest([&source[..]].into_iter().chain(companions));
        let file = file.to_owned();
        Ok(Self { path, file, name, host, language, is_executable, source, schema, vars, manifest, digest })
    }

    /// `None` for one that runs once.
    pub fn interval(&self) -> Option<Duration> {
        declared_interval(self.language, &self.source).or(self.name.interval)
    }

    /// Whether it has any host's marker. Lua and YAML are never executed, so they need no execute bit.
    pub fn is_disabled(&self) -> bool {
        self.name.is_disabled || self.lacks_execute_bit()
    }

    pub(super) fn lacks_execute_bit(&self) -> bool {
        cfg!(unix) && !self.is_executable && !matches!(self.language, Language::Lua | Language::Yaml)
    }

    /// What the human reads before it may run.
    pub fn to_source(&self) -> PluginSource {
        let describe = |file: &Path, bytes: &[u8]| SourceFile {
            name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            bytes: bytes.len() as u64,
            // A stray byte must not hide a script from the one who judges it.
            text: (self.language != Language::Executable || !bytes.contains(&0))
                .then(|| String::from_utf8_lossy(bytes).into_owned()),
        };
        let companions = self.schema.iter().chain(&self.vars).map(|it| describe(&it.file, it.text.as_bytes()));
        let files = [describe(&self.file, &self.source)].into_iter().chain(companions).collect();
        PluginSource { files, digest: self.digest.clone() }
    }
}

impl Companion {
    /// It is named after the plugin, with or without the marker.
    fn read(path: &Path, file: &Path, suffix: &str) -> Result<Option<Self>> {
        for file in [path, file].map(|it| with_suffix(it, suffix)) {
            match read_bounded(&file, MAX_COMPANION_MIB) {
                // Windows PowerShell writes UTF-16, with a BOM.
                Ok((bytes, _)) => return Ok(Some(Self { text: encoding_rs::UTF_8.decode(&bytes).0.into(), file })),
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename) => {}
                Err(error) => return Err(unreadable(&file, &error)),
            }
        }
        Ok(None)
    }
}

/// The plugin's file, and those that go with it if they exist.
pub fn with_companions(file: &Path) -> impl Iterator<Item = PathBuf> {
    let name = FileName::parse(&file.file_name().unwrap_or_default().to_string_lossy(), None);
    let names =
        std::iter::once(file.to_owned()).chain(name.is_disabled.then(|| file.with_file_name(name.enabled_name)));
    names.flat_map(|name| ["", SCHEMA, VARS].map(|suffix| with_suffix(&name, suffix)))
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// A binary has no tags to look for.
fn lossy(source: &[u8]) -> std::borrow::Cow<'_, str> {
    if source.contains(&0) { "".into() } else { String::from_utf8_lossy(source) }
}

/// Refuses a pipe or a device, which could keep a reader waiting for ever.
pub(super) fn open_regular(file: &Path) -> io::Result<(File, Metadata)> {
    let regular = |it: Metadata| if it.is_file() { Ok(it) } else { Err(io::Error::other("it is not a regular file")) };
    regular(file.metadata()?)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, nix::fcntl::OFlag::O_NONBLOCK.bits());
    let opened = options.read(true).open(file)?;
    let metadata = regular(opened.metadata()?)?;
    Ok((opened, metadata))
}

fn read_bounded(file: &Path, most_mib: u64) -> io::Result<(Vec<u8>, Metadata)> {
    let ((opened, metadata), most) = (open_regular(file)?, most_mib << 20);
    let mut bytes = Vec::new();
    if metadata.len() > most || opened.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {most_mib} MiB")));
    }
    Ok((bytes, metadata))
}

fn unreadable(file: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::not_found(format!("There is no file {}.", file.display())),
        _ => Error::invalid(format!("{} cannot be read: {error}.", file.display())),
    }
}

#[cfg(unix)]
pub(super) fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
pub(super) fn is_executable(_: &Metadata) -> bool {
    false
}
