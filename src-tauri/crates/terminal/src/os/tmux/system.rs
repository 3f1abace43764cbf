//! What the system knows of a terminal whose master side tmux holds.

pub use of_this_system::*;

#[cfg(unix)]
mod of_this_system {
    use std::os::fd::AsFd;
    use std::os::unix::net::UnixStream;
    use std::path::Path;
    use std::process::ChildStdout;
    use std::time::Duration;

    use nix::errno::Errno;
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use nix::sys::signal::{Signal, kill};
    use nix::sys::termios::{LocalFlags, tcgetattr};

    use crate::os::Pid;
    pub use crate::os::pty::tty::is_readable as has_unread_input;
    use crate::os::pty::tty::open_briefly;

    pub fn is_listening(socket: &Path) -> bool {
        UnixStream::connect(socket).is_ok()
    }

    pub fn terminate(pid: Pid) {
        // It may have gone already.
        let _ = kill(nix::unistd::Pid::from_raw(pid.cast_signed()), Signal::SIGTERM);
    }

    pub fn speaks_within(pipe: &ChildStdout, time: Duration) -> bool {
        let timeout = PollTimeout::try_from(time).unwrap_or(PollTimeout::MAX);
        loop {
            match poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], timeout) {
                Err(Errno::EINTR) => {}
                outcome => return outcome != Ok(0),
            }
        }
    }

    fn has(tty: &Path, flag: LocalFlags) -> bool {
        open_briefly(tty).and_then(|tty| tcgetattr(tty).ok()).is_none_or(|it| it.local_flags.contains(flag))
    }

    pub fn is_raw(tty: &Path) -> bool {
        !has(tty, LocalFlags::ICANON)
    }

    pub fn echoes(tty: &Path) -> bool {
        has(tty, LocalFlags::ECHO)
    }

    /// `tcgetpgrp` answers only the master, or a process in the terminal's session.
    #[cfg(not(target_os = "macos"))]
    pub fn foreground_group(leader: Pid) -> Option<Pid> {
        let stat = std::fs::read_to_string(format!("/proc/{leader}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(5)?.parse().ok().filter(|group| *group > 0)
    }

    #[cfg(target_os = "macos")]
    #[allow(unsafe_code)]
    pub fn foreground_group(leader: Pid) -> Option<Pid> {
        use nix::libc::{PROC_PIDTBSDINFO, proc_bsdinfo, proc_pidinfo};
        let size = i32::try_from(size_of::<proc_bsdinfo>()).ok()?;
        // SAFETY: the structure is plain numbers, and the call writes no more than its size.
        let (written, info) = unsafe {
            let mut info: proc_bsdinfo = std::mem::zeroed();
            (proc_pidinfo(leader.cast_signed(), PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size), info)
        };
        (written == size && info.e_tpgid.cast_signed() > 0).then_some(info.e_tpgid)
    }
}

/// No server is ever started here.
#[cfg(not(unix))]
mod of_this_system {
    use std::path::Path;

    use crate::os::Pid;

    pub fn is_listening(_: &Path) -> bool {
        false
    }

    pub fn terminate(_: Pid) {}

    pub fn speaks_within(_: &std::process::ChildStdout, _: std::time::Duration) -> bool {
        false
    }

    pub fn is_raw(_: &Path) -> bool {
        false
    }

    pub fn echoes(_: &Path) -> bool {
        true
    }

    pub fn has_unread_input(_: &Path) -> bool {
        false
    }

    pub fn foreground_group(_: Pid) -> Option<Pid> {
        None
    }
}
