//! The command line. Only this module prints, reads arguments or decides an exit code.

mod args;
mod bench;
mod command_line;
mod duel;
mod empire;
mod explore;
mod export;
mod fair;
mod format;
mod hints;
mod homes;
mod import;
mod info;
mod keys;
mod land;
mod odds;
mod opening;
mod output;
mod planets;
mod progress;
mod refresh;
mod render;
mod route;
mod scan;
mod scan_report;
#[cfg(feature = "serve")]
mod serve;
mod source;
mod spawn;
mod steps;
mod suggest;
mod threats;
mod time_table;
mod verify;

use crate::{
    game::config::{CONSOLE_LINE, EMPIRE_LINE},
    kernel,
    report::{Error, ImportError, RequestError, SourceError},
};
use anyhow::Result;
use args::GlobalArgs;
use clap::{CommandFactory, Parser, Subcommand};
use output::{Out, hint, tell, tell_lines};
use std::{
    env,
    io::{self, BufWriter, Write},
    panic,
    process::ExitCode,
    thread,
};

/// An exact, GPU-accelerated map explorer for Dark Forest
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  dfmap explore round5                   Scan for 30 seconds, and list the best homes
  dfmap explore dfmap-world.json         Do the same for a running game (see `dfmap explore --help`)
  dfmap explore darkforest.toml --all    Scan a whole world
  dfmap render round5 -o round5.png      Draw the terrain, which needs no scan

A WORLD can be a preset's name (round1 to round5, arena, ares-v0.1.5, punk-r1, aztec and others),
a configuration file, a map, or - for standard input. With --rpc, it can be a contract's address."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    Explore(explore::Args),
    Scan(scan::Args),
    Refresh(refresh::Args),
    Info(info::Args),
    Planets(planets::Args),
    Spawn(spawn::Args),
    Land(land::Args),
    Odds(odds::Args),
    Opening(opening::Args),
    Route(route::Args),
    Threats(threats::Args),
    Duel(duel::Args),
    Fair(fair::Args),
    Keys(keys::Args),
    Render(render::Args),
    Export(export::Args),
    Import(import::Args),
    Verify(verify::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Bench(bench::Args),
    /// Print a script that lets your shell complete dfmap's commands and flags
    #[command(
        after_help = "Examples:\n  dfmap completions bash > ~/.local/share/bash-completion/completions/dfmap"
    )]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// A mistake in how a command was called that clap cannot detect. Like clap's own errors, it exits with code
/// 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

pub fn main() -> ExitCode {
    #[cfg(not(windows))]
    use env::args_os;
    // Windows's shells leave it to the program to expand `shard-*.dfmap`.
    #[cfg(windows)]
    use wild::args_os;

    // Without this, Mesa's drivers print errors about a display that dfmap does not need.
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started.
        unsafe { env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
    let words: Vec<_> = args_os().collect();
    let Cli { command, global } = match command_line::parse(&words) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            command_line::tell_refusal::<Cli>(&words, &error);
            return ExitCode::from(2);
        }
        Err(help) => return print_help(&help),
    };
    progress::handle_interrupts();
    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if thread::current().name() != Some(kernel::THREAD_NAME) {
            default_hook(info);
        }
    }));

    let mut out = BufWriter::new(io::stdout());
    let outcome = run(command, &global, &mut out);
    let flushed = out.flush();
    match outcome.and_then(|()| Ok(flushed?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => report_failure(&error),
    }
}

/// Prints the help or the version. The console lines are inserted after clap has wrapped the text, because a
/// wrapped line would be a syntax error in the browser.
fn print_help(help: &clap::Error) -> ExitCode {
    let text = help.render().ansi().to_string();
    let text = text.replace("<WORLD_LINE>", CONSOLE_LINE).replace("<EMPIRE_LINE>", EMPIRE_LINE);
    // The reader may have closed the pipe early, as `head` does.
    _ = anstream::stdout().write_all(text.as_bytes());
    ExitCode::SUCCESS
}

fn report_failure(error: &anyhow::Error) -> ExitCode {
    let from_library = error.downcast_ref::<Error>();
    let io_error = match from_library {
        Some(Error::File { error, .. }) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    // The reader has closed the pipe, as `head` does. That is not a failure.
    if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(Error::Interrupted) = from_library {
        tell("Interrupted.");
        return ExitCode::from(progress::INTERRUPTED_EXIT_CODE);
    }
    tell(format!("error: {error:#}"));
    from_library.and_then(hints::for_error).into_iter().for_each(hint);
    if let Some(file) = from_library.and_then(Error::console_file) {
        hint(format!(
            "run this line in the game's browser console, and give dfmap the {} that it downloads:",
            file.name()
        ));
        tell_lines(&format!("\n    {}", file.line()));
    }
    let is_usage = match from_library {
        Some(Error::Source(error)) => !matches!(error, SourceError::NotFound { .. }),
        Some(
            Error::Import(ImportError::UnknownWorld { .. }) | Error::Request(RequestError::RepeatedHome(_)),
        ) => true,
        _ => error.is::<Usage>(),
    };
    ExitCode::from(if is_usage { 2 } else { 1 })
}

fn run(command: Command, global: &GlobalArgs, out: Out) -> Result<()> {
    if let Some(threads) = global.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match command {
        Command::Explore(args) => args.run(global, out),
        Command::Scan(args) => args.run(global, out),
        Command::Refresh(args) => args.run(global, out),
        Command::Info(args) => args.run(global, out),
        Command::Planets(args) => args.run(global, out),
        Command::Spawn(args) => args.run(global, out),
        Command::Land(args) => args.run(global, out),
        Command::Odds(args) => args.run(global, out),
        Command::Opening(args) => args.run(global, out),
        Command::Route(args) => args.run(global, out),
        Command::Threats(args) => args.run(global, out),
        Command::Duel(args) => args.run(global, out),
        Command::Fair(args) => args.run(global, out),
        Command::Keys(args) => args.run(global, out),
        Command::Render(args) => args.run(global, out),
        Command::Export(args) => args.run(global, out),
        Command::Import(args) => args.run(global, out),
        Command::Verify(args) => args.run(global, out),
        #[cfg(feature = "serve")]
        Command::Serve(args) => args.run(global),
        Command::Bench(args) => args.run(global, out),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it writes to memory first.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dfmap", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  dfmap ")).collect();
            assert!(!examples.is_empty(), "{} has no examples", command.get_name());
            for example in examples {
                // Every second part is inside quotes, and is one argument.
                let parts = example.split("  ").next().unwrap().split('"').enumerate();
                let words =
                    parts.flat_map(|(index, part)| part.split(if index % 2 == 0 { ' ' } else { '"' }));
                let words = words.filter(|word| !word.is_empty()).take_while(|word| *word != ">");
                let words: Vec<_> = ["dfmap"].into_iter().chain(words).map(Into::into).collect();
                let parsed = command_line::parse::<Cli>(&words);
                assert!(parsed.is_ok(), "{example}: {}", parsed.err().unwrap());
            }
        }
    }
}
