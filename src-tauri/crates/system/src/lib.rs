//! Facts about the machine, and the small utilities that plugins call.
//!
//! Every function blocks, and its result serialises to the shape that Crossbar's plugins expect.

pub mod cli;
mod clipboard;
mod clock;
mod desktop;
mod disk;
mod exec;
mod identity;
mod load;
mod network;
mod values;
pub mod web;

pub use clock::{date, time};
pub use disk::{Disk, disk};
pub use exec::{Execution, exec, execute, exit_code, shell};
pub use identity::{Os, home, os, platform};
pub use load::{Battery, Memory, Uptime, battery, cpu, memory, uptime};
pub use network::{Network, network};
pub use values::{base64_decode, base64_encode, hash, random, uuid};
