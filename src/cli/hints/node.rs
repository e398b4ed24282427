//! Hints for a contract that could not be read.

use crate::NodeError;

pub fn hint(error: &NodeError) -> Option<String> {
    match *error {}
}
