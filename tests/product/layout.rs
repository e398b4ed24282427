//! Rules for the source code that the compiler does not check.

use dfmap::internal::forks::FORKS;
use std::{fs, path::Path};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every source file in `folder`: its path from `src`, and its lines of code without the comments.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        if path.is_dir() {
            return sources(&path);
        }
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let name = path.strip_prefix(root().join("src")).unwrap().to_string_lossy().replace('\\', "/");
        vec![(name, code.collect::<Vec<_>>().join("\n"))]
    };
    fs::read_dir(folder).unwrap().flat_map(read).filter(|(name, _)| name.ends_with(".rs")).collect()
}

/// The first name of each path that starts with `crate::`, also in a group such as `crate::{a::{b, c}, d}`.
fn imported_roots(code: &str) -> Vec<&str> {
    let mut roots = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut starts = Vec::new();
        let mut depth = 0;
        for (index, character) in rest.char_indices() {
            match character {
                _ if index == 0 && character != '{' => starts.push(0),
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                break;
            } else if depth == 1 && matches!(character, '{' | ',') {
                starts.push(index + 1);
            }
        }
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '*');
        let names = starts
            .into_iter()
            .filter_map(|start| rest[start..].trim_start().split(|c| !is_in_name(c)).next());
        roots.extend(names.filter(|name| !name.is_empty()));
    }
    roots
}

/// Whether a path such as `super::super::cli` climbs out of its folder of `src`. `name` is the file's path.
fn climbs_to_the_root(name: &str, code: &str) -> bool {
    let depth = name.trim_end_matches("/mod.rs").split('/').count();
    let climbs = |code: &str, steps| code.replace("super::{", "super::").contains(&"super::".repeat(steps));
    // The code of an inline module is one step further from the root.
    let inline_module = code.lines().find(|line| line.contains("mod ") && line.ends_with(" {"));
    let (outer, inner) = inline_module.and_then(|line| code.split_once(line)).unwrap_or((code, ""));
    climbs(outer, depth) || climbs(inner, depth + 1)
}

#[test]
fn imports_are_found_in_every_form() {
    assert_eq!(imported_roots("use crate::*;"), ["*"]);
    assert!(climbs_to_the_root("game/mod.rs", "use super::cli;"));
    assert!(climbs_to_the_root("game/hash.rs", "use super::{super::cli, world};"));
    assert!(!climbs_to_the_root("game/mod.rs", "mod tests {\n use super::*;"));
    let code = "use crate::{\n Error, game::{a::{b, c}, d},\n play,\n};\nfn f() { crate::cli::run({1}, x) }";
    assert_eq!(imported_roots(code), ["Error", "game", "play", "cli"]);
}

#[test]
fn a_folder_imports_only_from_those_above_it_in_the_architecture() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split_once("| Folder |").unwrap().1.split("\n\n").next().unwrap();
    let order: Vec<_> =
        table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    assert!(fs::read_dir(root().join("src")).unwrap().count() <= 16);

    for (name, code) in sources(&root().join("src")) {
        let Some((folder, _)) = name.split_once('/') else { continue };
        let place = order
            .iter()
            .position(|listed| *listed == folder)
            .unwrap_or_else(|| panic!("{folder} is not listed"));
        // A name that lib.rs exports is no folder, so this also refuses imports through lib.rs.
        for imported in imported_roots(&code) {
            assert!(order[..=place].contains(&imported), "{name} imports crate::{imported}");
        }
        assert!(!climbs_to_the_root(&name, &code), "{name} imports through super, and should use crate");
    }
}

#[test]
fn the_librarys_messages_name_no_flags() {
    let library = sources(&root().join("src"));
    assert!(library.len() > 50);
    // Only the command can start the server, so the server's messages may name that command's flags.
    let is_for_programs =
        |name: &str| !name.starts_with("cli/") && !name.starts_with("serve/") && !name.contains("/tests/");
    for (name, code) in library.iter().filter(|(name, _)| is_for_programs(name)) {
        let mut before_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let names_a_flag =
            |line: &&str| line.split("--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
        assert_eq!(before_tests.find(names_a_flag), None, "{name}");
    }
}

/// The forks' own modules are private, so other code could single out a fork only by one of these names.
#[test]
fn only_the_descriptors_name_a_fork_a_version_or_a_preset() {
    let mut names = Vec::new();
    for fork in FORKS {
        names.extend([fork.name, fork.title].iter().chain(fork.aliases));
        names.extend(fork.versions.iter().map(|version| version.name));
        names.extend(fork.presets.iter().map(|preset| preset.name));
    }
    for (file, code) in sources(&root().join("src")) {
        if file == "game/forks/mod.rs" {
            assert!(!code.contains("pub mod") && !code.contains(") mod"), "a fork's module is not private");
        }
        let is_test = ["tests.rs", "/tests/", "test_support.rs"].iter().any(|part| file.contains(part));
        if is_test || file.starts_with("game/forks/") {
            continue;
        }
        let before_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        // A command may use a preset as the default of an argument.
        for line in before_tests.lines().filter(|line| !line.contains("default_value")) {
            let name = names.iter().find(|name: &&&str| line.contains(&format!("\"{name}\"")));
            assert_eq!(name, None, "{file} should ask the fork's descriptor instead: {line}");
        }
    }
}
