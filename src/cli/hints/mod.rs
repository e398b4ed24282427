//! The library's messages name no flags. These hints add the flag or command that would help.

mod exchange;
mod node;

use crate::Error;

pub fn for_error(error: &Error) -> Option<String> {
    match error {
        Error::Node(error) => node::hint(error),
        Error::Import(error) => exchange::import_hint(error),
        Error::Output(error) => exchange::output_hint(error),
        _ => None,
    }
}
