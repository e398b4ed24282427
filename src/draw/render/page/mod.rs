//! The page: the viewer in `web/` and a scene's data, in one document.

mod data;
mod lattice;

use super::scene::Scene;
use crate::report::Error;
use data::PageData;

/// The text of each of these files of `web/`.
macro_rules! web_files {
    ($($name:literal),* $(,)?) => { [$(include_str!(concat!("../../../../web/", $name))),*] };
}

const DOCUMENTS: [&str; 2] = web_files!("offline/page.html", "viewer/viewer.html");
const STYLES: &[&str] = &web_files!("viewer/controls.css", "viewer/viewer.css");

/// Each comes after those that it imports.
const MODULES: &[&str] = &web_files!(
    "viewer/dom.js",
    "viewer/address.js",
    "viewer/camera.js",
    "viewer/noise.js",
    "viewer/cells.js",
    "viewer/tile.js",
    "viewer/terrain.js",
    "viewer/planets.js",
    "viewer/pen.js",
    "viewer/shown.js",
    "viewer/badges.js",
    "viewer/overlay.js",
    "viewer/scene.js",
    "viewer/gestures.js",
    "viewer/ruler.js",
    "viewer/card.js",
    "viewer/legend.js",
    "viewer/filters.js",
    "viewer/homes.js",
    "viewer/playback.js",
    "viewer/search.js",
    "viewer/viewer.js",
    "offline/main.js",
);

pub(super) fn render(scene: &Scene) -> Result<String, Error> {
    let data = serde_json::to_string(&PageData::new(scene)?).expect("every key in the data is a name");
    // No tag can open or close inside the data, whatever a world is called.
    let data = data.replace('<', "\\u003c");
    let [page, viewer] = DOCUMENTS;
    let fill_in = |line: &str| match line.trim() {
        "<!-- style -->" => format!("<style>\n{}</style>\n", STYLES.concat()),
        "<!-- viewer -->" => viewer.into(),
        "<!-- data -->" => format!("<script id=\"data\" type=\"application/json\">{data}</script>\n"),
        "<!-- script -->" => format!("<script type=\"module\">\n{}</script>\n", script()),
        _ => format!("{line}\n"),
    };
    Ok(page.lines().map(fill_in).collect())
}

/// The modules as one, without their imports and exports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
