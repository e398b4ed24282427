//! Mistakes that are easy to make, and what dfmap says about them.

use crate::support::{Sandbox, list, number, pair};

#[test]
fn a_preset_stands_for_its_map_and_a_stored_radius_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.json("explore arena --all --world-radius 2000 --horizon 20m");
    let homes = sandbox.json("spawn arena --horizon 20m");
    assert!(!list(&homes).is_empty());
    assert_eq!(homes, sandbox.json("spawn maps/arena.dfmap --horizon 20m"));
    sandbox.says("spawn arena --near 0,0 --within 5", 0, &["--near, --within and --avoid limit"]);
    sandbox.says("render arena -o a.png --level 4..", 2, &["give maps", "arena.dfmap"]);
    sandbox.says("spawn arena.dfmap", 1, &["Did you mean maps"]);
    sandbox.says("info maps/arena.png", 1, &["neither text nor a dfmap map"]);

    let link = homes[0]["link"].as_str().unwrap();
    assert_eq!(sandbox.json(&format!("land arena https://game.example/{link}&a=1"))["id"], homes[0]["id"]);

    sandbox.json("export arena -o game.json");
    assert_eq!(sandbox.json("import arena game.json")["planets"], 0);
    assert_eq!(number(&sandbox.json("info maps/arena.dfmap")["world_radius"]), 2000.0);
    sandbox.says("scan arena --radius 10", 0, &["Keeping", "the radius is 2,000"]);
}

#[test]
fn an_export_spares_a_configuration_and_warns_of_stale_parts() {
    let sandbox = Sandbox::dense();
    let before = sandbox.read("dense.toml");
    sandbox.says("export dense.dfmap -o dense.toml", 1, &["configuration, and would be overwritten"]);
    assert_eq!(sandbox.read("dense.toml"), before);
    sandbox.json("export dense.dfmap -o part.json --max-size 50kB");
    sandbox.says("export dense.dfmap -o part.json", 0, &["part-01.json is not part of this export"]);
}

#[test]
fn an_unfinished_or_doubtful_answer_says_so() {
    let sandbox = Sandbox::new();
    sandbox.says("scan round5 --time 50ms", 0, &["cells to go", "resumes"]);
    sandbox.says("odds round5 --center 50000,0 --radius 100", 0, &["beyond the world's radius of 12,000"]);
    sandbox.says("info punk", 1, &["Did you mean punk-r1?"]);
    sandbox.says("scan arena --radius -5", 2, &["'-5'"]);
}

#[test]
fn ordinary_input_is_accepted() {
    let sandbox = Sandbox::dense();
    sandbox.ok("info @cases/refused-empty-planets.toml");
    assert_eq!(sandbox.json("info @cases/refused-shrink-flag.toml")["world_radius"], 7000);
    sandbox.says("info round5 --set TARGET_PLANETS=true", 0, &["TARGET_PLANETS changes nothing"]);
    assert_eq!(
        sandbox.json("planets dense.dfmap --type asteroid,rip"),
        sandbox.json("planets dense.dfmap --type asteroid-field,spacetime-rip")
    );

    let landing = sandbox.json("land dense.dfmap -488,24");
    let row = sandbox.ok(&format!("planets dense.dfmap --near {} --within 0", pair(&landing["home"])));
    let shortened = row.split_whitespace().find(|word| word.contains("..")).unwrap();
    assert_eq!(
        sandbox.json(&format!("land dense.dfmap -488,24 --taken {shortened}"))["home"],
        landing["if_taken"]
    );
    sandbox.says("land dense.dfmap -488,24 --taken 00..1", 2, &["shortened like"]);
}

#[cfg(unix)]
#[test]
fn a_suggested_command_runs_nothing_that_a_files_name_says() {
    let sandbox = Sandbox::new();
    for name in ["a$(touch RAN).dfmap", "b`touch RAN`'; touch RAN; '.dfmap", "./-c \"!x\\.dfmap"] {
        let run = |line: &str, argument: &[&str]| sandbox.command(line).args(argument).output().unwrap();
        assert!(run("scan @dense.toml --center -480,30 --radius 160 -o", &[name]).status.success());
        let warning = String::from_utf8(run("planets --limit 0", &[name]).stderr).unwrap();
        let homes: serde_json::Value =
            serde_json::from_slice(&run("spawn --horizon 20m --format json", &[name]).stdout).unwrap();
        for command in
            [warning.split_once("To add it: ").unwrap().1, homes[0]["settle_with"].as_str().unwrap()]
        {
            let script = format!("dfmap() {{ printf %s \"$2\"; }}; {command}");
            let shell =
                std::process::Command::new("sh").args(["-c", &script]).current_dir(sandbox.path("")).output();
            assert_eq!(String::from_utf8(shell.unwrap().stdout).unwrap(), name);
        }
    }
    assert!(!sandbox.path("RAN").exists());
}

#[cfg(windows)]
#[test]
fn a_suggested_command_can_be_pasted_into_the_command_prompt() {
    use std::os::windows::process::CommandExt;
    let sandbox = Sandbox::new();
    let name = "Jo's map & mkdir RAN & .dfmap";
    let run = |line: &str| sandbox.command(line).arg(name).output().unwrap();
    assert!(run("scan @dense.toml --radius 20 -o").status.success());
    let warning = String::from_utf8(run("planets --rect 0,0,64,64").stderr).unwrap();
    let arguments = warning.split_once("To add it: dfmap ").unwrap().1.trim_end();

    let dfmap = sandbox.command("").get_program().display().to_string();
    let mut prompt = std::process::Command::new("cmd");
    prompt.raw_arg(format!(r#"/s /c ""{dfmap}" {arguments} --kernel cpu""#)).current_dir(sandbox.path(""));
    assert!(prompt.output().unwrap().status.success());
    assert_eq!(run("planets --rect 0,0,64,64").stderr, b"");
    assert_eq!(sandbox.files(), [name]);
}

#[test]
fn a_users_text_cannot_control_a_terminal_or_a_spreadsheet() {
    let sandbox = Sandbox::dense();
    sandbox.says("info @cases/escape.json", 1, &[r"\u001b[2J"]);
    let output = |line: &str, argument: &str| {
        let output = sandbox.command(line).arg(argument).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let spawn = "spawn dense.dfmap --top 1 --horizon 1m";
    for line in [&format!("{spawn} --url"), "info", "info round5 --rules"] {
        let text = output(line, "x\u{1b}[2J\u{9b}2J\r");
        assert!(text.contains("2J") && !text.contains(['\u{1b}', '\u{9b}', '\r']), "{line}: {text:?}");
    }
    // A link starts with a scheme or with `?`, so no spreadsheet takes it for a formula.
    for url in ["=1+1", "\t=1+1", " @x", "\r=1", "\n+1"] {
        assert!(output(&format!("{spawn} --format csv --url"), url).contains("must start with https://"));
    }
    let text = output(&format!("{spawn} --format csv --url"), "https://game.example/x\u{1b}[2J");
    assert!(text.contains("https://game.example/x%1B[2J?searchCenter="), "{text:?}");
}

#[test]
fn explore_replaces_only_a_picture_that_it_made() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan arena --world-radius 700 --set INIT_PERLIN_MAX=30 -o r2.dfmap");
    sandbox.ok("render r2.dfmap -o r2.png --size 32 --top 0");
    let own = sandbox.read("r2.png");
    for _ in 0..2 {
        assert!(
            sandbox.json("explore r2.dfmap --horizon 5m")["png"]
                .as_str()
                .unwrap()
                .ends_with("r2.explore.png")
        );
    }
    assert_eq!(sandbox.read("r2.png"), own);
    sandbox.write("r2.explore.png", "mine too");
    sandbox.says("explore r2.dfmap --horizon 5m", 1, &["would be overwritten"]);
}
