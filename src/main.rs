//! The `dfmap` command.

fn main() -> std::process::ExitCode {
    dfmap::cli::main()
}
