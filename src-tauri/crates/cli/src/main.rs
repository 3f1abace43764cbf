//! The `patchbay` program. It links no GUI library.

mod agent;
mod bridge;
mod completions;
mod desktop;
mod doctor;
mod plugin;
mod policy;
mod serve;
mod spec;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use patchbay_engine::Home;
use patchbay_model::{Error, Result};

/// Wire coding agents to real terminals on a canvas.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The folder to open in the desktop app
    dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a workspace with no window, for a browser or a script, on 127.0.0.1
    Serve {
        /// The workspace's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The port [default: a free one]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Print {"url", "token", "open"} as the first line, once ready
        #[arg(long)]
        json: bool,
    },
    /// Bridge stdio to the agent's endpoint in PATCHBAY_MCP_URL and PATCHBAY_MCP_TOKEN
    Mcp,
    /// Give a folder that was moved or renamed the canvas that it had
    Relink {
        /// Where the folder was
        from: PathBuf,
        /// Where it is now
        to: PathBuf,
    },
    /// Report the shells, agents, confinement and providers found, and how to fix what is missing
    Doctor {
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Work with Patchbay's logs
    #[command(subcommand)]
    Logs(Logs),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Use the built-in agent
    #[command(subcommand)]
    Agent(Agent),
    /// Write, list, run and install xbar, Argos and Crossbar plugins
    #[command(subcommand)]
    Plugin(plugin::Plugin),
    /// Try out rules about what agents may do
    #[command(subcommand)]
    Policy(Policy),
    /// Work with Specifications
    #[command(subcommand)]
    Spec(Spec),
    /// Print facts about this machine, and run the utilities that plugins call
    #[command(disable_help_flag = true)]
    Sys {
        /// A command and its arguments. `patchbay sys --help` lists them
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
}

#[derive(Subcommand)]
enum Agent {
    /// Do one task and print the answer. Whatever the rules would ask about is refused
    Run(agent::Run),
}

#[derive(Subcommand)]
enum Logs {
    /// Write the version, the doctor's report and the logs to a file without secrets, and print its path
    Export {
        /// A file that does not exist yet [default: a new one in your downloads folder]
        file: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
enum Spec {
    /// Run a Specification's checks one by one, and exit with 1 if any fails
    Verify(spec::Verify),
}

#[derive(Subcommand)]
enum Policy {
    /// Judge one bash command line by a file's rules alone, and print {"verdict", "parts"}. Nothing is run
    Check {
        /// A TOML file of [[rules]]
        #[arg(long, value_name = "FILE")]
        rules: PathBuf,
        /// The folder that the command would run in
        #[arg(long, value_name = "DIR", default_value = ".")]
        workspace: PathBuf,
        /// The command line. Several arguments are joined with spaces
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
}

fn main() -> ExitCode {
    if let Some(code) = patchbay_plugins::helper::run_if_asked() {
        return code;
    }
    let Arguments { dir, command } = Arguments::parse();
    let outcome = match command {
        None => desktop::open(dir),
        Some(Command::Serve { dir, port, json }) => block_on(serve::run(dir, port.unwrap_or(0), json)),
        Some(Command::Completions { shell }) => completions::print(shell, Arguments::command()),
        Some(Command::Mcp) => block_on(bridge::run()),
        Some(Command::Relink { from, to }) => block_on(async { Home::locate()?.relink(&from, &to).await }),
        Some(Command::Doctor { json }) => block_on(doctor::report(json)),
        Some(Command::Logs(Logs::Export { file })) => block_on(doctor::export_logs(file)),
        Some(Command::Agent(Agent::Run(run))) => block_on(agent::run(run)),
        Some(Command::Plugin(command)) => block_on(plugin::run(command)),
        Some(Command::Spec(Spec::Verify(verify))) => block_on(spec::verify(verify)),
        Some(Command::Sys { command }) => return patchbay_system::cli::run_as("patchbay sys", command),
        Some(Command::Policy(Policy::Check { rules, workspace, command })) => {
            policy::check(&rules, &workspace, &command.join(" "))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("patchbay: {error}");
            ExitCode::FAILURE
        }
    }
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().map_err(|error| Error::internal("start", error))?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be cancelled, and would keep the process alive.
    runtime.shutdown_background();
    outcome
}
