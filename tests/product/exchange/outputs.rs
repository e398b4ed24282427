//! Which files an output may overwrite, and what an interrupt leaves behind.

use crate::support::*;
use std::{
    io::{Read, Write},
    process::{Child, Stdio},
};

const SPLIT: &str = "--max-size 200kB";

#[test]
fn no_output_replaces_a_map_or_a_configuration_in_any_state() {
    let sandbox = Sandbox::dense();
    let toml = String::from_utf8(sandbox.read("dense.toml")).unwrap();
    let map = sandbox.read("dense.dfmap");
    let utf16 = utf16(&toml, u16::to_le_bytes);
    let kept: [(&str, &[u8], &str); 8] = [
        ("map.json", &map, "is a map"),
        ("cut.json", &map[..40], "is a map"),
        ("headless.dfmap", &map[1..], "is a map"),
        ("broken.json", br#"{"planetHashKey": 1, "PLANET_RARITY": "#, "configuration"),
        ("utf16.txt", &utf16, "configuration"),
        ("unfinished.toml", b"# my lobby", "configuration"),
        ("orphan.json", b"\x37\x7f\x06\x82 a log", "journal"),
        ("dense.dfmap-journal", b"", "journal"),
    ];
    for (name, contents, words) in kept {
        sandbox.write(name, contents);
        sandbox.says(&format!("export dense.dfmap -o {name}"), 1, &[name, words, "--output"]);
        assert!(sandbox.read(name) == contents, "{name}");
    }
    sandbox.says("export dense.dfmap -o ./dense.dfmap-wal", 1, &["journal"]);
    sandbox.says("export dense.dfmap -o dense.dfmap-WAL", 1, &["journal"]);
    sandbox.says("export dense.dfmap -o .", 1, &["is a folder"]);
}

#[test]
fn every_part_name_is_checked_before_any_is_written() {
    for (name, original) in [("lobby-2.json", "dense.dfmap"), ("lobby-3.json", "dense.toml")] {
        let sandbox = Sandbox::dense();
        sandbox.write(name, sandbox.read(original));
        let before = sandbox.files();
        let input = if original == "dense.dfmap" { name } else { "dense.dfmap" };
        sandbox.says(&format!("export {input} -o lobby.json {SPLIT}"), 1, &[name, "would be overwritten"]);
        assert_eq!(sandbox.files(), before);
        assert!(sandbox.read(name) == sandbox.read(original));
    }
}

#[test]
fn an_earlier_export_is_replaced_or_warned_of() {
    let sandbox = Sandbox::dense();
    sandbox.ok("export dense.dfmap -o lobby.json --radius 20");
    assert!(!sandbox.run("export dense.dfmap -o lobby.json --radius 40", 0).1.contains("warning"));
    sandbox.says(
        &format!("export dense.dfmap -o lobby.json {SPLIT}"),
        0,
        &["lobby.json is not part of this"],
    );
    sandbox.says("export dense.dfmap -o lobby.json", 0, &["lobby-1.json is not part of this", "other files"]);
}

#[test]
fn an_empty_export_overwrites_only_another_empty_export() {
    let sandbox = Sandbox::dense();
    let export_nothing = "export dense.dfmap -o lobby.json --rect 900,900,901,901";
    for _ in 0..2 {
        sandbox.says(export_nothing, 0, &["warning: the export is empty"]);
    }
    sandbox.ok("export dense.dfmap -o lobby.json --radius 20");
    let earlier = sandbox.read("lobby.json");
    sandbox.says(export_nothing, 1, &["the export is empty", "lobby.json was left as it is"]);
    assert!(sandbox.read("lobby.json") == earlier);
    assert_eq!(sandbox.files(), ["dense.dfmap", "dense.toml", "lobby.json"]);
}

fn end_with_one_interrupt(mut child: Child) {
    interrupt(&child);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

fn interrupt_an_import(sandbox: &Sandbox, input: &str) {
    let mut command = sandbox.command(&format!("import new/m.dfmap {input} --world round5"));
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"[{").unwrap();
    wait_until(|| sandbox.path("new/m.dfmap").exists());
    end_with_one_interrupt(child);
}

#[test]
fn ctrl_c_ends_an_import_that_waits_for_input_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    interrupt_an_import(&sandbox, "-");
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn ctrl_c_ends_an_export_into_a_full_pipe() {
    let sandbox = Sandbox::dense();
    let mut command = sandbox.command("export dense.dfmap -o -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_exact(&mut [0; 1]).unwrap();
    end_with_one_interrupt(child);
}

#[test]
#[cfg(windows)]
fn an_output_can_be_thrown_away() {
    let sandbox = Sandbox::dense();
    let exported = sandbox.json(&format!("export dense.dfmap -o NUL {SPLIT}"));
    assert_eq!(list(&exported["files"]), ["NUL"]);
    assert_eq!(sandbox.files(), ["dense.dfmap", "dense.toml"]);
}

#[test]
#[cfg(windows)]
fn a_pattern_names_every_part_of_an_export() {
    let sandbox = Sandbox::dense();
    assert!(list(&sandbox.json(&format!("export dense.dfmap -o part.json {SPLIT}"))["files"]).len() > 1);
    assert_eq!(sandbox.json("import copy.dfmap part-*.json --world dense.toml")["planets"], 4028);
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::{
        fs,
        os::unix::fs::{FileTypeExt, symlink},
        process::Command,
        thread,
    };

    fn make_fifo(sandbox: &Sandbox, name: &str) {
        assert!(Command::new("mkfifo").arg(sandbox.path(name)).status().unwrap().success());
    }

    #[test]
    fn links_do_not_hide_a_map_or_its_journal() {
        let sandbox = Sandbox::dense();
        symlink("dense.dfmap", sandbox.path("soft.json")).unwrap();
        symlink("dense.dfmap-wal", sandbox.path("log.json")).unwrap();
        fs::hard_link(sandbox.path("dense.toml"), sandbox.path("hard.json")).unwrap();
        for (name, words) in
            [("soft.json", "is a map"), ("log.json", "journal"), ("hard.json", "configuration")]
        {
            sandbox.says(&format!("export dense.dfmap -o {name}"), 1, &[words]);
        }
        symlink("part-1.json", sandbox.path("part-2.json")).unwrap();
        sandbox.says(
            &format!("export dense.dfmap -o part.json {SPLIT}"),
            1,
            &["same file as another output"],
        );
    }

    #[test]
    fn an_output_is_written_through_a_link_or_a_pipe() {
        let sandbox = Sandbox::dense();
        for (command, extension) in
            [("export dense.dfmap", "json"), ("render dense.dfmap --top 0 --size 400", "png")]
        {
            sandbox.ok(&format!("{command} -o plain.{extension}"));
            let expected = sandbox.read(&format!("plain.{extension}"));

            let link = format!("link.{extension}");
            symlink(format!("target.{extension}"), sandbox.path(&link)).unwrap();
            sandbox.ok(&format!("{command} -o {link}"));
            assert!(sandbox.path(&link).is_symlink() && sandbox.read(&link) == expected);

            let pipe = format!("pipe.{extension}");
            make_fifo(&sandbox, &pipe);
            let path = sandbox.path(&pipe);
            let reader = thread::spawn(|| fs::read(path).unwrap());
            sandbox.ok(&format!("{command} -o {pipe}"));
            assert!(sandbox.path(&pipe).metadata().unwrap().file_type().is_fifo());
            assert!(reader.join().unwrap() == expected);
        }
        assert!(sandbox.ok("export dense.dfmap -o /dev/stdout").into_bytes() == sandbox.read("plain.json"));
    }

    #[test]
    fn ctrl_c_ends_an_import_that_waits_for_a_pipe_to_open() {
        let sandbox = Sandbox::new();
        make_fifo(&sandbox, "pipe");
        interrupt_an_import(&sandbox, "pipe");
        assert_eq!(sandbox.files(), ["pipe"]);
    }
}
