//! The explorer's wording of warnings: each warning's own message, and then advice that names the page's controls.

use crate::report::Warning;

/// A plan abandons only planets that an earlier plan for the same aim captured, so that needs no warning here.
pub fn is_shown(warning: &Warning) -> bool {
    !matches!(warning, Warning::PlanetsAbandoned { .. })
}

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
        Warning::GuessableKeys => "\"Compare terrain keys\" offers such keys.",
        Warning::IncompleteFile { .. } => "Press Scan to hash them.",
        Warning::GpuSlowerThanCpu { .. } => {
            "To select the other card in Windows, open Settings > System > Display > Graphics, set your browser to \
             High performance, and restart the browser. In Chrome, you can instead turn on \
             chrome://flags/#force-high-performance-gpu."
        }
        _ => return None,
    })
}
