//! The explorer's wording of warnings: each warning's own message, and then advice that names the page's controls.

use crate::report::Warning;

pub fn text(warning: &Warning) -> String {
    match advice(warning) {
        Some(advice) => format!("{warning}. {advice}"),
        None => warning.to_string(),
    }
}

fn advice(warning: &Warning) -> Option<&'static str> {
    Some(match warning {
        Warning::AssumedStartingRadius | Warning::PlanetsBeyondRim { .. } => {
            "On this page, that is \"Today's radius\" under Settings."
        }
        Warning::AssumedKeys { .. } | Warning::AssumedInnerRadius { .. } | Warning::AssumedEarlyArena => {
            "To set a key, add it to the configuration, and open the configuration again."
        }
        Warning::NothingScores { .. } => "Choose another goal under \"Play for\".",
        Warning::IncompleteFile { .. } => "Press Scan to hash them.",
        _ => return None,
    })
}
