//! The commands and their options.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{ArgAction, Parser, Subcommand, ValueEnum};

use super::answer::Format;
use super::web::Web;
use crate::clock::{DATES, Formats, TIMES};
use crate::desktop::Priority;

/// Print facts about this machine, and run the utilities that plugins call
#[derive(Parser)]
#[command(version, disable_version_flag = true, args_override_self = true)]
#[command(after_help = "A command can also be spelt as an option: --cpu, --net-ip, --base64-encode TEXT.")]
pub struct Arguments {
    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Print XML
    #[arg(long, global = true, display_order = 100)]
    xml: bool,
    /// Print version
    #[arg(short = 'v', short_alias = 'V', long, action = ArgAction::Version, display_order = 1000)]
    version: (),
    #[command(subcommand)]
    pub command: Command,
}

impl Arguments {
    pub fn format(&self) -> Format {
        match (self.json, self.xml) {
            (true, _) => Format::Json,
            (_, true) => Format::Xml,
            _ => Format::Plain,
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// How busy the processors are, from 0 to 100, over a fifth of a second
    Cpu,
    /// Memory used, and its total
    Memory,
    /// The battery's level, and whether it is charging
    Battery,
    /// The time since the machine started
    Uptime,
    /// Space used on a file system, and its total
    Disk {
        /// Any file or folder on it
        #[arg(default_value = "/")]
        path: PathBuf,
    },
    /// The operating system: linux, macos or windows
    Os,
    /// The kernel's version
    Kernel,
    /// The processor's architecture
    Arch,
    /// This machine's name
    Hostname,
    /// The user's name
    Username,
    /// The user's home folder
    Home,
    /// The folder for temporary files
    Temp,
    /// An environment variable, or all of them
    Env {
        /// The variable's name
        name: Option<String>,
    },
    /// The user's locale
    Locale,
    /// The time zone's abbreviation
    Timezone,
    /// The network's status and this machine's address
    Net {
        #[command(subcommand)]
        command: Option<Net>,
    },
    /// Make an HTTP request and print the response's body
    Web(Web),
    /// The local time
    Time {
        #[arg(hide = true, conflicts_with = "fmt", value_parser = names(TIMES))]
        clock: Option<String>,
        /// The format
        #[arg(long, alias = "format", default_value = "24h", value_parser = names(TIMES))]
        fmt: String,
    },
    /// The local date
    Date {
        /// The format
        #[arg(long, alias = "format", default_value = "iso", value_parser = names(DATES))]
        fmt: String,
    },
    /// A text's digest, in hexadecimal
    Hash {
        #[arg(allow_hyphen_values = true)]
        text: OsString,
        /// The algorithm
        #[arg(long, default_value = "sha256", ignore_case = true)]
        algo: Algorithm,
    },
    /// A random UUID
    Uuid,
    /// A random whole number from MIN to MAX, both included
    #[command(allow_negative_numbers = true)]
    Random {
        #[arg(default_value_t = 0)]
        min: i64,
        #[arg(default_value_t = 100)]
        max: i64,
    },
    /// Encode or decode base64
    #[command(subcommand)]
    Base64(Base64),
    /// Show a desktop notification
    Notify {
        #[arg(allow_hyphen_values = true)]
        title: String,
        #[arg(allow_hyphen_values = true)]
        message: Option<String>,
        /// A theme icon's name, or an image's path
        #[arg(long)]
        icon: Option<String>,
        /// How urgent it is
        #[arg(long, default_value = "normal")]
        priority: Priority,
    },
    /// Open an address, a file or an application
    #[command(arg_required_else_help = true)]
    Open {
        /// A file if there is one by this name, and otherwise an address
        target: Option<String>,
        #[command(subcommand)]
        command: Option<Open>,
    },
    /// Print the clipboard's text, or copy TEXT
    #[command(disable_help_subcommand = true)]
    Clipboard {
        #[arg(allow_hyphen_values = true)]
        text: Option<OsString>,
        #[command(subcommand)]
        command: Option<Clipboard>,
    },
    /// Look at a file
    #[command(subcommand)]
    File(File),
    /// Look at a folder
    #[command(subcommand)]
    Dir(Dir),
    /// Run a command line in the system's shell, and exit with its code
    Exec {
        /// Several arguments are joined with spaces
        #[arg(required = true, allow_hyphen_values = true)]
        line: Vec<String>,
    },
}

#[derive(Subcommand)]
pub enum Net {
    /// online if an interface has an outward address, else offline. Nobody is contacted
    Status,
    /// This machine's address on the local network
    Ip {
        #[arg(long, hide = true)]
        public: bool,
    },
    /// The time of one round trip, or timeout
    Ping { host: String },
}

#[derive(Clone, Copy, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

#[derive(Subcommand)]
pub enum Base64 {
    /// Print TEXT as base64
    Encode {
        #[arg(allow_hyphen_values = true)]
        text: OsString,
    },
    /// Print what TEXT encodes
    Decode {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
}

#[derive(Subcommand)]
pub enum Open {
    /// Open an address in its default application
    Url { url: String },
    /// Open a file or folder in its default application
    File {
        #[arg(allow_hyphen_values = true)]
        path: PathBuf,
    },
    /// Start an application
    App { name: String },
}

#[derive(Subcommand)]
pub enum Clipboard {
    /// Print the clipboard's text
    Get,
    /// Copy TEXT, or else the standard input
    Set {
        #[arg(allow_hyphen_values = true)]
        text: Option<OsString>,
    },
}

#[derive(Subcommand)]
pub enum File {
    /// true if there is such a file or folder, else false
    Exists {
        #[arg(allow_hyphen_values = true)]
        path: PathBuf,
    },
    /// The file's content
    Read {
        #[arg(allow_hyphen_values = true)]
        path: PathBuf,
    },
    /// The file's size
    Size {
        #[arg(allow_hyphen_values = true)]
        path: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum Dir {
    /// The folder's entries, by name
    List {
        #[arg(default_value = ".", allow_hyphen_values = true)]
        path: PathBuf,
    },
}

fn names(formats: &Formats) -> PossibleValuesParser {
    PossibleValuesParser::new(formats.iter().map(|(name, _)| *name))
}
