//! Writes the offline page, which is one HTML file that holds the viewer from `web/` and a scene's data.

mod data;
mod lattice;

use super::scene::Scene;
use crate::report::Error;
pub(crate) use data::PageData;

const PAGE: &str = include_str!("../../../../web/offline/page.html");
const STYLES: &str = concat!(
    include_str!("../../../../web/viewer/controls.css"),
    include_str!("../../../../web/viewer/viewer.css")
);
/// `npm run bundle` in `web/` writes this script.
const SCRIPT: &str = include_str!("../../../../web/generated/offline.js");

pub(super) fn render(scene: &Scene) -> Result<String, Error> {
    let data = serde_json::to_string(&PageData::new(scene)?).expect("every key in the data is a name");
    // Escaping `<` stops a world's name, or any other text in the data, from opening or closing a tag.
    let data = data.replace('<', "\\u003c");
    let fill_in = |line: &str| match line.trim() {
        "<!-- style -->" => format!("<style>\n{STYLES}</style>\n"),
        "<!-- data -->" => format!("<script id=\"data\" type=\"application/json\">{data}</script>\n"),
        "<!-- script -->" => format!("<script type=\"module\">\n{SCRIPT}</script>\n"),
        _ => format!("{line}\n"),
    };
    Ok(PAGE.lines().map(fill_in).collect())
}
