//! Tells the addresses of the internet from those of this machine and its networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Network {
    Public,
    /// This machine, or a network where the user may well run a server.
    Private,
    /// No page is expected there. A cloud's credentials are at a link-local address.
    Special,
}

pub fn network_of(address: IpAddr) -> Network {
    match address {
        IpAddr::V4(address) => match address.octets() {
            [10 | 127, ..] | [172, 16..=31, ..] | [192, 168, ..] | [100, 64..=127, ..] => Network::Private,
            [0 | 224.., ..] | [169, 254, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] => Network::Special,
            _ => Network::Public,
        },
        IpAddr::V6(address) => match address.segments() {
            _ if address.is_loopback() || address.is_unique_local() => Network::Private,
            // These carry an IPv4 address: mapped, through NAT64, or through 6to4.
            [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                let carried = network_of(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into());
                if carried == Network::Public { carried } else { Network::Special }
            }
            [0x2000..=0x3fff, ..] => Network::Public,
            _ => Network::Special,
        },
    }
}

/// None if the name is unknown here. A proxy may know it all the same.
pub async fn resolve(url: &Url) -> Vec<IpAddr> {
    match url.host() {
        Some(Host::Ipv4(address)) => vec![address.into()],
        Some(Host::Ipv6(address)) => vec![address.into()],
        // RFC 6761 has it so, and not every resolver does.
        Some(Host::Domain(name)) if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        Some(Host::Domain(name)) => {
            tokio::net::lookup_host((name, 0)).await.into_iter().flatten().map(|it| it.ip()).collect()
        }
        None => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_public_only_if_it_and_any_that_it_carries_are() {
        for (network, addresses) in [
            (Network::Public, "1.1.1.1 172.32.0.1 100.128.0.1 223.1.1.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101"),
            (Network::Private, "127.0.0.2 10.1.2.3 172.31.0.1 192.168.1.1 100.64.0.1 ::1 fd00::1"),
            (Network::Special, "0.0.0.0 169.254.1.1 224.0.0.1 255.255.255.255 :: fe80::1 ff02::1 ::127.0.0.1"),
            (Network::Special, "::ffff:127.0.0.1 64:ff9b::a00:1 2002:c0a8:101:: 64:ff9b:1::1"),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(network_of(address.parse().unwrap()), network, "{address}");
            }
        }
    }
}
