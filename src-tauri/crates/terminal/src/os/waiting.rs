//! Finds out whether a process group is stopped for input.

use super::Pid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Waiting {
    /// It computes, sleeps or waits for a child.
    No,
    /// It waits for something that may be the terminal, or the system will not say.
    Perhaps,
    /// It is blocked in a read of a terminal.
    Yes,
}

#[cfg(target_os = "linux")]
pub fn for_input(group: Pid) -> Waiting {
    use std::fs;

    use nix::libc;

    #[cfg(target_arch = "x86_64")]
    const OLDER_POLLS: &[libc::c_long] = &[libc::SYS_poll, libc::SYS_select, libc::SYS_epoll_wait];
    #[cfg(not(target_arch = "x86_64"))]
    const OLDER_POLLS: &[libc::c_long] = &[];
    const POLLS: &[libc::c_long] =
        &[libc::SYS_ppoll, libc::SYS_pselect6, libc::SYS_epoll_pwait, libc::SYS_epoll_pwait2];

    let of_thread = |thread: std::path::PathBuf| {
        // A program that changed its user, such as sudo, cannot be looked into.
        let Ok(call) = fs::read_to_string(thread.join("syscall")) else { return Waiting::Perhaps };
        let mut words = call.split(' ');
        match words.next().and_then(|number| number.parse().ok()) {
            Some(libc::SYS_read | libc::SYS_readv) => {
                let fd = words.next().and_then(|fd| u32::from_str_radix(fd.trim_start_matches("0x"), 16).ok());
                let file = fd.and_then(|fd| fs::read_link(thread.join(format!("fd/{fd}"))).ok()).unwrap_or_default();
                // A sandbox knows its terminal as the console.
                let is_terminal = ["/dev/pts", "/dev/tty", "/dev/console"].iter().any(|it| file.starts_with(it));
                if is_terminal { Waiting::Yes } else { Waiting::No }
            }
            Some(number) if POLLS.contains(&number) || OLDER_POLLS.contains(&number) => Waiting::Perhaps,
            _ => Waiting::No,
        }
    };
    let threads =
        super::processes::members(group).into_iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/task")));
    threads.flatten().flatten().map(|thread| of_thread(thread.path())).max().unwrap_or(Waiting::No)
}

#[cfg(not(target_os = "linux"))]
pub fn for_input(_: Pid) -> Waiting {
    Waiting::Perhaps
}
