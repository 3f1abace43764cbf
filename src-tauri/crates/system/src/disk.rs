//! How full a file system is.

use std::io;
use std::path::Path;

use patchbay_model::{Error, Result};
use serde::Serialize;

/// Sizes are in bytes.
#[derive(Debug, Serialize)]
pub struct Disk {
    /// Used and total, as `df -h` writes them: `41G/234G`.
    #[serde(rename = "disk")]
    pub text: String,
    pub used: u64,
    pub total: u64,
    /// What an ordinary user can still write, which leaves out the space kept for root.
    pub available: u64,
    pub percent: u8,
}

/// The file system that holds `path`.
pub fn disk(path: &Path) -> Result<Disk> {
    let Space { total, free, available } =
        space(path).map_err(|error| Error::internal(format_args!("measure the disk of {}", path.display()), error))?;
    let used = total.saturating_sub(free);
    let percent = (100.0 * used as f64 / (used as f64 + available as f64)).ceil() as u8;
    Ok(Disk { text: format!("{}/{}", abbreviated(used), abbreviated(total)), used, total, available, percent })
}

struct Space {
    total: u64,
    free: u64,
    available: u64,
}

#[cfg(unix)]
fn space(path: &Path) -> io::Result<Space> {
    // The counts' widths differ between systems.
    fn bytes(blocks: impl Into<u64>, size: impl Into<u64>) -> u64 {
        blocks.into().saturating_mul(size.into())
    }
    let found = nix::sys::statvfs::statvfs(path)?;
    let [total, free, available] = [found.blocks(), found.blocks_free(), found.blocks_available()]
        .map(|blocks| bytes(blocks, found.fragment_size()));
    Ok(Space { total, free, available })
}

#[cfg(not(unix))]
fn space(path: &Path) -> io::Result<Space> {
    let path = path.canonicalize()?;
    let disks = sysinfo::Disks::new_with_refreshed_list();
    let holders =
        disks.iter().filter(|disk| disk.mount_point().canonicalize().is_ok_and(|root| path.starts_with(root)));
    let disk = holders.max_by_key(|disk| disk.mount_point().as_os_str().len());
    let disk = disk.ok_or_else(|| io::Error::other("it is on no local disk"))?;
    Ok(Space { total: disk.total_space(), free: disk.available_space(), available: disk.available_space() })
}

/// Rounded up, with a decimal only below ten.
fn abbreviated(bytes: u64) -> String {
    if bytes < 1024 {
        return bytes.to_string();
    }
    let mut size = bytes as f64;
    let unit = "KMGTPE".chars().find(|_| {
        size /= 1024.0;
        size <= 1023.0
    });
    let unit = unit.unwrap_or('E');
    let fine = (size * 10.0).ceil() / 10.0;
    if fine < 10.0 { format!("{fine:.1}{unit}") } else { format!("{}{unit}", size.ceil()) }
}
