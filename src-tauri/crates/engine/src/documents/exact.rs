//! Opens a canonical path only if it still is one. A sandbox could put a link in its place just after it was checked.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
pub fn open(path: &Path, is_written: bool) -> io::Result<File> {
    use nix::errno::Errno;
    use nix::fcntl::{AT_FDCWD, OFlag, OpenHow, ResolveFlag, openat2};
    // A pipe in its place would otherwise wait for its other end.
    let flags = OFlag::O_CLOEXEC | OFlag::O_NONBLOCK | if is_written { OFlag::O_WRONLY } else { OFlag::O_RDONLY };
    match openat2(AT_FDCWD, path, OpenHow::new().flags(flags).resolve(ResolveFlag::RESOLVE_NO_SYMLINKS)) {
        // Before Linux 5.6, and in some containers.
        Err(Errno::ENOSYS | Errno::EPERM) => open_anyhow(path, is_written),
        opened => Ok(opened?.into()),
    }
}

#[cfg(target_os = "macos")]
pub fn open(path: &Path, is_written: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;

    use nix::libc::{O_NOFOLLOW_ANY, O_NONBLOCK};
    File::options().read(!is_written).write(is_written).custom_flags(O_NOFOLLOW_ANY | O_NONBLOCK).open(path)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub use open_anyhow as open;

#[cfg(not(target_os = "macos"))]
pub fn open_anyhow(path: &Path, is_written: bool) -> io::Result<File> {
    File::options().read(!is_written).write(is_written).open(path)
}

/// A name for the folder that stays true for as long as the file is kept.
pub fn hold_folder(folder: &Path) -> io::Result<(Option<File>, PathBuf)> {
    #[cfg(target_os = "linux")]
    return open(folder, false).map(|held| {
        let name = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&held));
        (Some(held), name.into())
    });
    #[cfg(not(target_os = "linux"))]
    Ok((None, folder.to_owned()))
}
