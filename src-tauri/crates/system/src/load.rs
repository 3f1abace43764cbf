//! What the machine is doing now: its processors, memory, battery and uptime.

use serde::Serialize;
use starship_battery::{Manager, State};
use sysinfo::{MINIMUM_CPU_UPDATE_INTERVAL, MemoryRefreshKind, System};

/// The busy share of all processors, from 0 to 100, measured over a fifth of a second.
pub fn cpu() -> f64 {
    let mut system = System::new();
    system.refresh_cpu_usage();
    std::thread::sleep(MINIMUM_CPU_UPDATE_INTERVAL);
    system.refresh_cpu_usage();
    tenths(system.global_cpu_usage().into())
}

#[derive(Debug, Serialize)]
pub struct Memory {
    pub used: f64,
    pub total: f64,
    pub unit: &'static str,
    pub percent: u8,
    /// Such as `5.2/15.6 GB`.
    pub raw: String,
}

/// Caches that the system would give up on demand do not count as used.
pub fn memory() -> Memory {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let (used, total) = (system.used_memory() as f64, system.total_memory() as f64);
    let percent = (100.0 * used / total).round() as u8;
    let [used, total] = [used, total].map(|bytes| tenths(bytes / f64::from(1 << 30)));
    Memory { used, total, unit: "GB", percent, raw: format!("{used:.1}/{total:.1} GB") }
}

#[derive(Debug, Serialize)]
pub struct Battery {
    pub level: Option<u8>,
    pub charging: bool,
    /// Such as `80%`, `80% ⚡` while charging, `100% ✓` when full, or `N/A`.
    pub status: String,
    pub available: bool,
}

/// The first battery that powers the machine.
pub fn battery() -> Battery {
    let found = Manager::new().and_then(|manager| manager.batteries()).ok().and_then(|all| all.flatten().next());
    let Some(battery) = found else {
        return Battery { level: None, charging: false, status: "N/A".into(), available: false };
    };
    let level = (100.0 * battery.state_of_charge().value).round() as u8;
    let state = battery.state();
    let mark = match state {
        State::Charging => " ⚡",
        State::Full => " ✓",
        _ => "",
    };
    Battery {
        level: Some(level),
        charging: state == State::Charging,
        status: format!("{level}%{mark}"),
        available: true,
    }
}

#[derive(Debug, Serialize)]
pub struct Uptime {
    /// Such as `3d 4h 5m`.
    #[serde(rename = "uptime")]
    pub text: String,
    pub seconds: u64,
}

pub fn uptime() -> Uptime {
    let seconds = System::uptime();
    let parts = [(seconds / 86_400, 'd'), (seconds / 3600 % 24, 'h'), (seconds / 60 % 60, 'm')];
    let parts: Vec<_> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, unit)| format!("{count}{unit}")).collect();
    Uptime { text: if parts.is_empty() { "0m".into() } else { parts.join(" ") }, seconds }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
