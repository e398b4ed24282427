//! Hints for refused imports and outputs.

use crate::{ImportError, OutputError};

pub fn import_hint(error: &ImportError) -> Option<String> {
    match *error {}
}

pub fn output_hint(error: &OutputError) -> Option<String> {
    match *error {}
}
