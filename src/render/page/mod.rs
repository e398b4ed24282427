//! The page: the files in `web/` and a scene's data, in one document.

mod data;
mod planets;

use super::scene::Scene;
use crate::Error;
use base64::{Engine, prelude::BASE64_STANDARD};
use data::PageData;

const TEMPLATE: &str = include_str!("../../../web/page.html");
const STYLE: &str = include_str!("../../../web/page.css");

/// Each comes after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("../../../web/data.js"),
    include_str!("../../../web/dom.js"),
    include_str!("../../../web/hash.js"),
    include_str!("../../../web/noise.js"),
    include_str!("../../../web/camera.js"),
    include_str!("../../../web/terrain.js"),
    include_str!("../../../web/planets.js"),
    include_str!("../../../web/overlay.js"),
    include_str!("../../../web/gestures.js"),
    include_str!("../../../web/panel.js"),
    include_str!("../../../web/main.js"),
];

pub(super) fn render(scene: &Scene) -> Result<String, Error> {
    let data = serde_json::to_string(&PageData::new(scene)?).expect("every key in the data is a name");
    // No tag can open or close inside the data, whatever a world is called.
    let data = data.replace('<', "\\u003c");
    let fill_in = |line: &str| match line.trim() {
        "<!-- style -->" => format!("<style>\n{STYLE}</style>\n"),
        "<!-- data -->" => format!("<script id=\"data\" type=\"application/json\">{data}</script>\n"),
        "<!-- script -->" => format!("<script type=\"module\">\n{}</script>\n", script()),
        _ => format!("{line}\n"),
    };
    Ok(TEMPLATE.lines().map(fill_in).collect())
}

/// The modules as one, without their imports and exports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// Little-endian integers in base 64, which the page reads far faster than a JSON list.
fn packed(numbers: impl Iterator<Item = i32>) -> String {
    BASE64_STANDARD.encode(numbers.flat_map(i32::to_le_bytes).collect::<Vec<_>>())
}
