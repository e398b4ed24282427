//! Text for the terminal: messages on standard error, tables, and commands to paste.

use super::{hints, progress};
use crate::{geometry::Region, report::Warning};
use comfy_table::{CellAlignment, Table};
use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

pub use super::format::{Format, ListFormat, ReportFormat};

pub type Out<'a> = &'a mut dyn Write;

/// Escapes, as JSON would, each character that could control a terminal, start a new line, or reorder a line.
pub fn escaped(text: &str) -> String {
    let is_reordering = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || is_reordering(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Like [`escaped`], for text whose line breaks are all dfmap's own.
pub fn escaped_lines(text: &str) -> String {
    text.split('\n').map(escaped).collect::<Vec<_>>().join("\n")
}

/// A path, safe to print among other lines.
pub fn shown(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// Prints one line on standard error. A message may quote a file, an argument or a node, so its line breaks are
/// escaped.
pub fn tell(message: impl Display) {
    tell_lines(&escaped(&message.to_string()));
}

/// Prints several lines on standard error. Every line break in `text` must be dfmap's own. A failure to write
/// is ignored, because there is nowhere to report it.
pub fn tell_lines(text: &str) {
    let text = escaped_lines(text);
    progress::above_bar(|| _ = writeln!(io::stderr(), "{text}"));
}

pub fn warn(message: impl Display) {
    tell(format!("warning: {message}"));
}

/// Prints one of the library's warnings, with the flag or command that would help.
pub fn warn_with_hint(warning: &Warning) {
    warn(warning);
    hints::for_warning(warning).into_iter().for_each(hint);
}

pub fn hint(message: impl Display) {
    tell(format!("hint: {message}"));
}

/// Writes aligned columns. A heading that starts with `>` marks a column that is aligned to the right. If a
/// row's last cell has several lines, the later lines go under the row, starting at its second column.
pub fn table(out: Out, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let heading_row = headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(heading_row).chain(rows).collect();
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.add_rows(
        rows.iter().map(|row| row.iter().map(|cell| escaped(cell.lines().next().unwrap_or_default()))),
    );
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if heading.starts_with('>') {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    let indent = usize::from(table.column_max_content_widths()[0]) + 2;
    for (line, row) in table.lines().zip(&rows) {
        writeln!(out, "{}", line.trim_end())?;
        for note in row.last().into_iter().flat_map(|cell| cell.lines().skip(1)) {
            writeln!(out, "{:indent$}{note}", "")?;
        }
    }
    Ok(())
}

/// Quotes a path so that it can be pasted into a POSIX shell or, on Windows, into PowerShell or the Command
/// Prompt.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    // A leading dash would make it a flag.
    if text.starts_with('-') { quoted_word(&format!("./{text}")) } else { quoted_word(&text) }
}

/// Any argument, as it can be pasted into a shell.
pub fn quoted_word(text: &str) -> String {
    let text = escaped(text);
    if cfg!(windows) {
        return quoted_for_windows(&text);
    }
    // shlex would quote `=` and `,`, although no shell gives them a meaning inside an argument.
    if text
        .split(['=', ','])
        .all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    {
        return text;
    }
    // Quoting fails only on a NUL character, and any NUL has been escaped above.
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

/// Uses double quotes, because the Command Prompt knows no others, and would run whatever follows a `&`
/// inside single quotes. PowerShell also needs a few rare characters escaped. With those escapes the Command
/// Prompt reads a wrong name, but it runs nothing.
fn quoted_for_windows(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "/\\._-:".contains(c)) {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '$' | '`' | '“' | '”' | '„' => quoted.extend(['`', c]),
            // A file's name cannot hold a double quote, but another argument can. Both shells read two quotes as one.
            '"' => quoted.extend([c, c]),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// The flags that name `region`.
pub fn region_flags(region: Region) -> String {
    match region {
        Region::Rect(rect) => format!("--rect {rect}"),
        Region::Disc { center, radius } => format!("--center {},{} --radius {radius}", center.x, center.y),
    }
}

/// The command that adds `region` to a map.
pub fn scan_command(map: &Path, region: Region) -> String {
    format!("dfmap scan {} {}", quoted(map), region_flags(region))
}

/// The command that finds and repairs whatever is wrong or missing in a map.
pub fn repair_command(map: &Path) -> String {
    format!("dfmap verify {} --rescan --repair", quoted(map))
}

#[cfg(test)]
mod tests {
    use super::quoted_for_windows;

    #[test]
    fn a_windows_path_is_quoted_for_both_shells() {
        assert_eq!(quoted_for_windows(r"C:\maps\round5.dfmap"), r"C:\maps\round5.dfmap");
        assert_eq!(quoted_for_windows(r"C:\Jo O'Neil\a&b.dfmap"), r#""C:\Jo O'Neil\a&b.dfmap""#);
        assert_eq!(quoted_for_windows("$(calc)`”.dfmap"), r#""`$(calc)```”.dfmap""#);
    }
}
