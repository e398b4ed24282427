//! Runs the commands of the README and the walkthroughs, and compares their output with what each page shows.
//!
//! In a `console` block, a line that starts with `$ dfmap` is a command. The lines after it are its standard
//! output, in which a line of `...` stands for any number of lines. A command with no such lines only has to succeed.
//!
//! The planners use `exp` and `ln`, whose last bits differ between systems. The pages show the output of x86-64 Linux.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu", feature = "serve"))]

use crate::{serve::client::Server, support::*};
use std::{fs, path::Path};

const OMITTED_LINES: &str = "...";

struct Example<'page> {
    arguments: &'page str,
    shown: Vec<&'page str>,
}

fn read_page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let (block, _) = block.split_once("```").expect("the block has an end");
        for command in block.split("$ dfmap ").skip(1) {
            let (arguments, shown) = command.split_once('\n').unwrap();
            examples.push(Example { arguments, shown: shown.lines().collect() });
        }
    }
    examples
}

fn is_excerpt(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&OMITTED_LINES, rest)) => (0..=printed.len()).any(|start| is_excerpt(rest, &printed[start..])),
        Some((line, rest)) => printed.first() == Some(line) && is_excerpt(rest, &printed[1..]),
    }
}

/// The folder that the pages tell their reader to work in.
fn copy_of_the_example_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("later")).unwrap();
    for name in ["dfmap-world.json", "later/dfmap-world.json", "dfmap-empire.json", "lobby.toml"] {
        sandbox.write(name, read_page(&format!("docs/examples/{name}")));
    }
    sandbox
}

fn follow(name: &str) {
    let page = read_page(name);
    let examples = examples(&page);
    assert!(examples.iter().any(|example| !example.shown.is_empty()), "{name} shows no output");

    let sandbox = copy_of_the_example_folder();
    // A server keeps running until the end of the page, as it does in the reader's second terminal.
    let mut servers = Vec::new();
    let mut corrections = String::new();
    for Example { arguments, shown } in examples {
        if let Some(arguments) = arguments.strip_prefix("serve ") {
            servers.push(Server::start(&sandbox, arguments));
            continue;
        }
        let output = sandbox.ok(arguments);
        let printed: Vec<_> = output.lines().map(str::trim_end).collect();
        if !shown.is_empty() && !is_excerpt(&shown, &printed) {
            corrections += &format!("\n$ dfmap {arguments}\n{}\n", printed.join("\n"));
        }
    }
    assert!(corrections.is_empty(), "{name} is out of date. These commands now print:\n{corrections}");
}

#[test]
fn only_a_line_of_dots_can_leave_output_out() {
    let printed = ["a", "b", "c"];
    for shown in [&["a", "b", "c"][..], &["a", "..."], &["...", "c"], &["a", "...", "b", "..."]] {
        assert!(is_excerpt(shown, &printed), "{shown:?}");
    }
    for shown in [&["a", "b"][..], &["b", "..."], &["...", "b"], &["...", "c", "...", "a"], &["a", "x", "c"]]
    {
        assert!(!is_excerpt(shown, &printed), "{shown:?}");
    }
}

#[test]
fn the_readmes_first_command_writes_the_files_that_it_names() {
    let page = read_page("README.md");
    let arguments = page.lines().find_map(|line| line.strip_prefix("    cargo run --release -- ")).unwrap();
    let sandbox = Sandbox::new();
    // Without a time limit, the command would scan for half a minute.
    sandbox.ok(&format!("{arguments} --time 1s"));
    for name in ["maps/round5.dfmap", "maps/round5.png"] {
        assert!(page.contains(name) && sandbox.path(name).exists(), "{name}");
    }
}

#[test]
fn the_readme_shows_what_its_commands_print() {
    follow("README.md");
}

#[test]
fn before_a_round_shows_what_its_commands_print() {
    follow("docs/before-a-round.md");
}

#[test]
fn during_a_round_shows_what_its_commands_print() {
    follow("docs/during-a-round.md");
}

#[test]
fn hosting_a_lobby_shows_what_its_commands_print() {
    follow("docs/hosting-a-lobby.md");
}
