//! The machine's place on the network.

use std::net::{IpAddr, Ipv4Addr};
use std::process::Command;

use patchbay_model::{Error, Result};
use serde::Serialize;
use sysinfo::Networks;

/// Bridges to containers and virtual machines keep their addresses with every cable pulled.
const INWARD: [&str; 10] = ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "podman", "cni"];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Network {
    /// `online` or `offline`.
    pub status: &'static str,
    /// 127.0.0.1 when offline.
    pub local_ip: IpAddr,
}

/// Read from the interfaces. Nobody is contacted, so `online` does not promise that the internet answers.
pub fn network() -> Network {
    let routed = default_interface();
    let interfaces = Networks::new_with_refreshed_list();
    let best = interfaces
        .iter()
        .map(|(name, interface)| (Some(name) == routed.as_ref(), name, interface))
        .filter(|(is_routed, name, _)| *is_routed || !INWARD.iter().any(|prefix| name.starts_with(prefix)))
        .flat_map(|(is_routed, name, interface)| {
            interface.ip_networks().iter().map(move |network| (is_routed, name, network.addr))
        })
        .filter(|(_, name, address)| reaches_others(address) && !is_down(name))
        .min_by_key(|&(is_routed, name, address)| (address.is_ipv6(), !is_routed, name, address));
    match best {
        Some((_, _, local_ip)) => Network { status: "online", local_ip },
        None => Network { status: "offline", local_ip: Ipv4Addr::LOCALHOST.into() },
    }
}

fn reaches_others(address: &IpAddr) -> bool {
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    };
    !(is_link_local || address.is_loopback() || address.is_unspecified())
}

/// An interface keeps a fixed address when its cable is pulled. Known only on Linux.
fn is_down(interface: &str) -> bool {
    std::fs::read_to_string(format!("/sys/class/net/{interface}/operstate")).is_ok_and(|state| state.contains("down"))
}

/// Known only on Linux, which lists the preferred route first.
fn default_interface() -> Option<String> {
    let routes = std::fs::read_to_string("/proc/net/route").ok()?;
    routes.lines().find_map(|route| match route.split_whitespace().collect::<Vec<_>>()[..] {
        [name, "00000000", _, _, _, _, _, "00000000", ..] => Some(name.to_owned()),
        _ => None,
    })
}

/// One round trip by the system's `ping`, such as `12.3ms`, or `timeout`.
pub(crate) fn ping(host: &str) -> Result<String> {
    if host.is_empty() || host.starts_with(['-', '/']) {
        return Err(Error::invalid(format!("{host:?} is not a host's name or address.")));
    }
    let count = if cfg!(windows) { "-n" } else { "-c" };
    let output = Command::new("ping").args([count, "1", host]).env("LC_ALL", "C").output();
    let output = output.map_err(|error| Error::internal("run ping", error))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let time = printed.split(['=', '<']).skip(1).find_map(|after| {
        let number = after.split_once("ms")?.0.trim();
        number.parse::<f64>().is_ok().then(|| format!("{number}ms"))
    });
    Ok(time.unwrap_or_else(|| "timeout".into()))
}
