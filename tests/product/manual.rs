//! The links in the Markdown files lead somewhere, and the source files that they name exist.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Folders that hold downloaded or built files, which are not part of the project.
const NOT_SOURCE: [&str; 5] = [".git", "target", "node_modules", "dist", "shared"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file and folder below `folder`.
fn entries_below(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if !NOT_SOURCE.iter().any(|name| path.ends_with(name)) {
            if path.is_dir() {
                entries.extend(entries_below(&path));
            }
            entries.push(path);
        }
    }
    entries
}

fn markdown_pages() -> Vec<PathBuf> {
    let mut pages = entries_below(root());
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.len() > 10);
    pages
}

/// A page's text, without the code blocks that are between fences.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in markdown_pages() {
        let text = prose(&page);
        let links = text.split("](").skip(1).chain(text.split("<img src=\"").skip(1));
        for link in links.filter_map(|rest| rest.split([')', '"']).next()) {
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            if !target.exists()
                || !(anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

/// The pages often shorten a path, as in `store/open.rs` for `src/store/open.rs`. So any ending of a real path counts.
#[test]
fn every_source_file_that_a_page_names_exists() {
    let entries = entries_below(root());
    let is_source_path = |code: &str| {
        let is_one_path = code.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
        let is_source_file =
            [".rs", ".js", ".wgsl", ".sh", ".yml"].iter().any(|ending| code.ends_with(ending));
        let is_in_a_source_folder = code.split_once('/').is_some_and(|(first, _)| {
            ["src", "tests", "tools", "benches", "shaders", "web"].contains(&first)
                || (!first.is_empty() && root().join("src").join(first).is_dir())
        });
        let is_built = code.split('/').any(|part| NOT_SOURCE.contains(&part));
        is_one_path && (is_source_file || is_in_a_source_folder) && !is_built
    };

    let mut missing = Vec::new();
    for page in markdown_pages() {
        for code in prose(&page).split('`').skip(1).step_by(2).filter(|code| is_source_path(code)) {
            if !entries.iter().any(|entry| entry.ends_with(code)) {
                missing.push(format!("{}: {code}", page.display()));
            }
        }
    }
    assert!(missing.is_empty(), "these files do not exist:\n{}", missing.join("\n"));
}
