//! `--format`: a result as a table, as JSON or as CSV.

use super::output::{Out, escaped, escaped_lines};
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::Value;
use std::io;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

/// The `--format` of a command that reports one thing.
#[derive(Args)]
pub struct ReportFormat {
    /// Print a table for people, or JSON for programs
    #[arg(long, value_parser = ["table", "json"], default_value = "table", ignore_case = true, help_heading = None)]
    format: String,
}

impl ReportFormat {
    pub fn write(
        &self,
        out: Out,
        json: &impl Serialize,
        table: impl FnOnce(Out) -> io::Result<()>,
    ) -> Result<()> {
        if self.format.eq_ignore_ascii_case("json") {
            return Ok(writeln!(out, "{}", escaped(&serde_json::to_string(json)?))?);
        }
        write_escaped(out, table)
    }
}

/// The `--format` of a command that reports a list.
#[derive(Args)]
pub struct ListFormat {
    /// Print a table for people, or JSON or CSV for programs
    #[arg(long, default_value = "table", ignore_case = true, help_heading = None)]
    pub format: Format,
}

impl ListFormat {
    /// Writes `rows` as JSON or CSV, or else calls `table`. CSV has only the fields in `columns`.
    pub fn write(
        &self,
        out: Out,
        columns: &[&str],
        rows: Vec<Value>,
        table: impl FnOnce(Out) -> io::Result<()>,
    ) -> Result<()> {
        if self.format == Format::Table {
            return write_escaped(out, table);
        }
        self.write_data(out, columns, rows.into_iter().map(Ok))
    }

    /// Streams JSON objects as an array or as CSV.
    pub fn write_data(
        &self,
        out: Out,
        columns: &[&str],
        rows: impl Iterator<Item = Result<Value>>,
    ) -> Result<()> {
        if self.format == Format::Json { write_json_array(out, rows) } else { write_csv(out, columns, rows) }
    }
}

/// Writes text for people, with control characters escaped, because the text may quote file names and links.
/// Line breaks are not escaped, so `table` must write each path through [`shown`](super::output::shown).
pub fn write_escaped(out: Out, table: impl FnOnce(Out) -> io::Result<()>) -> Result<()> {
    let mut text = Vec::new();
    table(&mut text)?;
    Ok(out.write_all(escaped_lines(&String::from_utf8_lossy(&text)).as_bytes())?)
}

fn write_json_array(out: Out, rows: impl Iterator<Item = Result<Value>>) -> Result<()> {
    let mut is_empty = true;
    write!(out, "[")?;
    for row in rows {
        write!(out, "{}\n{}", if is_empty { "" } else { "," }, escaped(&row?.to_string()))?;
        is_empty = false;
    }
    Ok(writeln!(out, "{}]", if is_empty { "" } else { "\n" })?)
}

fn write_csv(out: Out, columns: &[&str], rows: impl Iterator<Item = Result<Value>>) -> Result<()> {
    // This keeps the kind of an I/O error, so that a closed pipe can still be recognised.
    let io_error = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(columns).map_err(io_error)?;
    for row in rows {
        let row = row?;
        csv.write_record(columns.iter().map(|&column| csv_cell(&row[column]))).map_err(io_error)?;
    }
    Ok(csv.flush()?)
}

fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if could_be_a_formula(text) => format!("'{}", escaped(text)),
        Value::String(text) => escaped(text),
        Value::Array(items) => items.iter().map(csv_cell).collect::<Vec<_>>().join(" "),
        Value::Object(fields) => fields.values().map(csv_cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

/// Whether a spreadsheet could run `text` as a formula. Spreadsheets skip blanks before they look for a
/// formula's first sign, and some accept that sign's full-width form.
fn could_be_a_formula(text: &str) -> bool {
    text.starts_with(|c: char| c.is_whitespace() || c.is_control() || "=+-@＝＋－＠\u{feff}".contains(c))
}
