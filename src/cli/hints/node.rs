//! Hints for a contract that could not be read.

use crate::report::NodeError;

pub fn hint(error: &NodeError) -> Option<String> {
    Some(match error {
        NodeError::InvalidUrl => "give --rpc a URL such as https://node.example".into(),
        NodeError::Unreachable { proxy: Some(_), host, .. } => {
            format!("check the proxy, or bypass the proxy by setting NO_PROXY={host}")
        }
        NodeError::Tls { .. } => {
            "check --rpc. If the node has a private certificate, add that certificate to the system's store"
                .into()
        }
        NodeError::Unreachable { .. } => "check --rpc, and your connection".into(),
        NodeError::RateLimited { .. } | NodeError::Unavailable { .. } | NodeError::Behind { .. } => {
            "try again later, or use another node with --rpc".into()
        }
        NodeError::EmptyReply { .. } | NodeError::TooManyPlanets { .. } => {
            "check the address, or use another node with --rpc".into()
        }
        NodeError::NotSetUp { .. } => "try again once the lobby's host has finished creating it".into(),
        NodeError::Refused { .. } => "check --rpc, and the API key in it".into(),
        NodeError::Malformed { .. } => "check that --rpc is an Ethereum node's JSON-RPC URL".into(),
        NodeError::NoContract { .. } => {
            "check the address, and that --rpc is a node of the game's chain".into()
        }
        NodeError::NotAGame { .. } => {
            "check the address. If it is right, copy the settings from the game's page instead".into()
        }
        NodeError::Fork { .. } | NodeError::Reverted { .. } => {
            "copy the settings from the game's page instead".into()
        }
    })
}
