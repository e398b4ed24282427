//! Hints for refused imports and outputs.

use crate::{
    cli::output::quoted_word,
    report::{ImportError, OutputError},
};

pub fn import_hint(error: &ImportError) -> Option<String> {
    match error {
        ImportError::UnknownWorld { preset: Some(name), .. } => {
            Some(format!("the file's planets belong to {name}: add --world {name}"))
        }
        ImportError::UnknownWorld { .. } => {
            Some("add --world, followed by a preset's name or a configuration file".into())
        }
        ImportError::OtherUniverse { preset: Some(name), .. } => {
            Some(format!("import it into a map of its own, with --world {name}"))
        }
        ImportError::OtherUniverse { settings, .. } => Some(other_universe_hint(settings)),
        _ => None,
    }
}

fn other_universe_hint(settings: &[(&str, String)]) -> String {
    let hint =
        "import it into a map of its own, and give --world the configuration of the game that it came from";
    let flag = |(key, value): &(&str, String)| match *key {
        "rules" => format!("--rules {value}"),
        _ => format!("--set {}", quoted_word(&format!("{key}={value}"))),
    };
    let flags: Vec<_> = settings.iter().map(flag).collect();
    if flags.is_empty() { hint.into() } else { format!("{hint}. That game has {}", flags.join(" ")) }
}

pub fn output_hint(error: &OutputError) -> Option<String> {
    Some(match error {
        OutputError::Folder(_) => "add a file's name after the folder's".into(),
        OutputError::EmptyExport(_) => "widen the filters, or scan that area first".into(),
        _ => "choose another name for the output, with --output, or with --name for `dfmap explore`".into(),
    })
}
