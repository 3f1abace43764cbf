//! Gives each worktree ports that no other has, in this workspace or in any other of the user's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use patchbay_model::api::PortRange;
use patchbay_model::{Code, Error, Result};

use crate::documents::replace_file;
use crate::{Engine, blocking};

/// Above the usual development servers, and below the ports that systems hand to outgoing connections.
const PORTS: std::ops::Range<u16> = 20_000..30_000;
const EACH: u16 = 10;

pub(super) fn range(first: u16) -> PortRange {
    PortRange { first, last: first + EACH - 1 }
}

impl Engine {
    /// The first port of a range, which is the tree's for as long as its folder exists.
    pub(super) async fn claim_ports(&self, tree: &str) -> Result<u16> {
        let (register, tree) = (self.home.data_path("ports.json"), tree.to_owned());
        let remembered: Vec<_> = self.worktrees.saved.read().iter().map(|it| it.first_port).collect();
        blocking(move || {
            let first = claim(&register, tree, &remembered)
                .map_err(|error| Error::internal(format_args!("reserve ports in {}", register.display()), error))?;
            first.ok_or_else(|| Error::new(Code::TooLarge, "No range of ports is free. Remove some worktrees."))
        })
        .await
    }
}

fn claim(register: &Path, tree: String, remembered: &[u16]) -> io::Result<Option<u16>> {
    let lock = File::create(register.with_extension("lock"))?;
    lock.lock()?;
    let known = fs::read(register).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let mut claims: BTreeMap<u16, String> = known.unwrap_or_default();
    claims.retain(|_, owner| *owner != tree && Path::new(owner).exists());
    let is_unused = |port| match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) => error.kind() != io::ErrorKind::AddrInUse,
        Ok(_) => true,
    };
    let mut unclaimed = PORTS.step_by(EACH.into()).filter(|it| !claims.contains_key(it) && !remembered.contains(it));
    let Some(first) = unclaimed.find(|first| (*first..first + EACH).all(is_unused)) else { return Ok(None) };
    claims.insert(first, tree);
    replace_file(register, &serde_json::to_vec_pretty(&claims)?)?;
    Ok(Some(first))
}
