//! Keeps the memory of snapshots and saved histories from staying with the process.

/// Once glibc has seen a large block freed, it takes the next ones from heaps that it rarely shrinks. Setting the
/// threshold, even to its default, stops that.
pub fn return_large_blocks() {
    // SAFETY: it takes two integers, and locks the allocator while it sets the option.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    unsafe {
        nix::libc::mallopt(nix::libc::M_MMAP_THRESHOLD, 128 * 1024);
    }
}
