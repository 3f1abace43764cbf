//! What a plugin's file name says.

use std::path::Path;

use patchbay_model::api::PluginHost::{Argos, Crossbar, Xbar};
use patchbay_plugins::host::guess;
use patchbay_plugins::name::{FileName, Position, Side};

#[test]
fn a_name_gives_its_interval_or_the_hosts_default() {
    for (file, host, name, extension, milliseconds) in [
        ("cpu.10s.lua", None, "cpu", "lua", Some(10_000)),
        ("cpu.2m.SH", None, "cpu", "sh", Some(120_000)),
        ("cpu.3h.py", None, "cpu", "py", Some(10_800_000)),
        ("cpu.1d.js", Some(Crossbar), "cpu", "js", Some(86_400_000)),
        ("cpu.500ms.sh", Some(Xbar), "cpu", "sh", Some(500)),
        ("cpu.1ms.sh", None, "cpu", "sh", Some(100)),
        ("cpu.500ms.sh", Some(Crossbar), "cpu", "sh", Some(1000)),
        ("cpu.1.5m.sh", None, "cpu", "sh", Some(90_000)),
        ("cpu.0.5s.sh", Some(Crossbar), "cpu", "sh", Some(1000)),
        ("cpu.0s.sh", None, "cpu", "sh", Some(1000)),
        ("disk.1.5m.sh", Some(Xbar), "disk.1", "sh", Some(300_000)),
        ("1.5m.sh", None, "1", "sh", Some(300_000)),
        ("ping.8.8.8.8.10s.sh", None, "ping.8.8.8.8", "sh", Some(10_000)),
        ("ubuntu-24.04.5m.sh", None, "ubuntu-24.04", "sh", Some(300_000)),
        ("my cpu.load.10s", None, "my cpu.load", "", Some(10_000)),
        ("slow.99999999999999999999999d.sh", None, "slow", "sh", Some(365 * 86_400_000)),
        ("10s.sh", None, "10s", "sh", Some(300_000)),
        ("cpu", Some(Crossbar), "cpu", "", Some(300_000)),
        ("cpu.sh", Some(Xbar), "cpu", "sh", Some(60_000)),
        ("cpu.sh", Some(Argos), "cpu", "sh", None),
    ] {
        let parsed = FileName::parse(file, host);
        let interval = parsed.interval.map(|interval| interval.as_millis());
        assert_eq!((&*parsed.name, &*parsed.extension, interval), (name, extension, milliseconds), "{file}");
        assert_eq!((parsed.is_disabled, &*parsed.enabled_name), (false, file));
    }
    assert!(FileName::parse("cpu.5m.sh", None).names_interval);
    assert!(!FileName::parse("cpu.sh", None).names_interval);
}

#[test]
fn each_hosts_marker_disables() {
    let enabled = FileName::parse("cpu.10s.sh", None);
    for file in ["cpu.10s.sh.off", "cpu.10s.off.sh", "cpu.off.10s.sh", ".cpu.10s.sh", ".cpu.off.10s.sh.off"] {
        assert_eq!(FileName::parse(file, None), FileName { is_disabled: true, ..enabled.clone() }, "{file}");
    }
    for file in ["off.10s.sh", "time-off.1h.sh", "a.office.sh"] {
        assert!(!FileName::parse(file, None).is_disabled, "{file}");
    }
}

#[test]
fn argos_adds_a_position_and_a_run_on_opening() {
    let read = |file| {
        let parsed = FileName::parse(file, Some(Argos));
        (parsed.name, parsed.position, parsed.interval.map(|it| it.as_secs()), parsed.runs_on_opening)
    };
    let at = |side, index| Some(Position { side, index });
    assert_eq!(read("top.2l.10s.sh"), ("top".into(), at(Side::Left, 2), Some(10), false));
    assert_eq!(read("top.c.1m+.sh"), ("top".into(), at(Side::Centre, 0), Some(60), true));
    assert_eq!(read("top.1r..sh"), ("top".into(), at(Side::Right, 1), None, false));
    assert_eq!(read("top.+.sh"), ("top".into(), None, None, true));
    assert_eq!(read("top.c.sh"), ("top.c".into(), None, None, false));
}

#[test]
fn the_host_is_told_by_folder_then_source_then_name() {
    for (path, source, host) in [
        ("/c/plugins/argos/a.sh", "# <xbar.title>A</xbar.title>", Some(Argos)),
        ("/c/plugins/crossbar/system/a.sh", "", Some(Crossbar)),
        ("/h/.crossbar/plugins/system/a.sh", "", Some(Crossbar)),
        ("/h/Library/Application Support/xbar/plugins/a.sh", "", Some(Xbar)),
        ("/h/.config/argos/a.sh", "", Some(Argos)),
        ("/home/argos/work/a.sh", "", None),
        ("a.sh", "# <bitbar.title>A</bitbar.title>", Some(Xbar)),
        ("a.lua", "-- <xbar.title>A</xbar.title>\nprint(crossbar.cpu())", Some(Crossbar)),
        ("a.sh", "echo $ARGOS_MENU_OPEN", Some(Argos)),
        ("a.sh", "echo 'A | iconName=starred'", Some(Argos)),
        ("a.10s+.sh", "", Some(Argos)),
        ("a.10s.sh", "echo A", None),
    ] {
        assert_eq!(guess(Path::new(path), source), host, "{path} {source}");
    }
}
