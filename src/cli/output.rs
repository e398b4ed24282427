//! Results on standard output, and everything else on standard error.

use crate::geometry::Region;
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::Value;
use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

pub type Out<'a> = &'a mut dyn Write;

/// A line for the user. There is nothing to do if it cannot be written.
pub fn tell(message: impl Display) {
    super::progress::above_bar(|| _ = writeln!(io::stderr(), "{message}"));
}

pub fn warn(message: impl Display) {
    tell(format!("warning: {message}"));
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

/// The `--format` of a command that reports one thing.
#[derive(Args)]
pub struct ReportFormat {
    /// For people, or for programs
    #[arg(long, value_parser = ["table", "json"], default_value = "table", help_heading = None)]
    format: String,
}

impl ReportFormat {
    pub fn write(
        &self,
        out: Out,
        json: &impl Serialize,
        table: impl FnOnce(Out) -> io::Result<()>,
    ) -> Result<()> {
        if self.format == "json" { writeln!(out, "{}", serde_json::to_string(json)?) } else { table(out) }?;
        Ok(())
    }
}

/// The `--format` of a command that reports a list.
#[derive(Args)]
pub struct ListFormat {
    /// For people, or for programs
    #[arg(long, default_value = "table", help_heading = None)]
    pub format: Format,
}

impl ListFormat {
    /// Streams JSON objects as an array or as CSV, whose header is `columns`.
    pub fn write_data(
        &self,
        out: Out,
        columns: &[&str],
        rows: impl Iterator<Item = Result<Value>>,
    ) -> Result<()> {
        if self.format == Format::Json {
            let mut separator = "";
            write!(out, "[")?;
            for row in rows {
                write!(out, "{separator}\n{}", row?)?;
                separator = ",";
            }
            return Ok(writeln!(out, "{}]", if separator.is_empty() { "" } else { "\n" })?);
        }
        let mut csv = csv::Writer::from_writer(out);
        // Keeps the kind of an I/O error, so that a closed pipe is known for one.
        let unwrapped = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        csv.write_record(columns).map_err(unwrapped)?;
        for row in rows {
            let row = row?;
            csv.write_record(columns.iter().map(|&column| cell(&row[column]))).map_err(unwrapped)?;
        }
        Ok(csv.flush()?)
    }

    pub fn write(
        &self,
        out: Out,
        columns: &[&str],
        rows: Vec<Value>,
        table: impl FnOnce(Out) -> io::Result<()>,
    ) -> Result<()> {
        if self.format == Format::Table {
            Ok(table(out)?)
        } else {
            self.write_data(out, columns, rows.into_iter().map(Ok))
        }
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run such text as a formula.
        Value::String(text) if text.starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Writes aligned columns. A heading that starts with `>` is of a column of figures.
/// Whatever follows a newline in a row's last cell goes under the row, from its second column on.
pub fn table(out: Out, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let heading_row = headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect();
    let rows: Vec<Vec<String>> = std::iter::once(heading_row).chain(rows).collect();
    let first_line = |cell: &'_ str| cell.lines().next().unwrap_or_default().to_owned();
    let widths: Vec<_> = (0..headings.len())
        .map(|column| rows.iter().map(|row| first_line(&row[column]).chars().count()).max().unwrap_or(0))
        .collect();
    for row in rows {
        let padded = |((cell, heading), &width): ((&String, &&str), &usize)| match heading.starts_with('>') {
            true => format!("{:>width$}", first_line(cell)),
            false => format!("{:width$}", first_line(cell)),
        };
        writeln!(
            out,
            "{}",
            row.iter().zip(headings).zip(&widths).map(padded).collect::<Vec<_>>().join("  ").trim_end()
        )?;
        for note in row.last().into_iter().flat_map(|cell| cell.lines().skip(1)) {
            writeln!(out, "{:indent$}{note}", "", indent = widths[0] + 2)?;
        }
    }
    Ok(())
}

/// A path as it can be pasted into a shell.
pub fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if text.chars().all(|c| c.is_alphanumeric() || "/\\._-:".contains(c)) {
        text
    } else {
        format!("\"{text}\"")
    }
}

/// The command that adds `region` to a map.
pub fn scan_command(map: &Path, region: Region) -> String {
    match region {
        Region::Rect(rect) => format!("dfmap scan {} --rect {rect}", quoted(map)),
        Region::Disc { center, radius } => {
            format!("dfmap scan {} --center {},{} --radius {radius}", quoted(map), center.x, center.y)
        }
    }
}
