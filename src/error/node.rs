//! Why a contract could not be read.

/// Why a contract could not be read from a node.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NodeError {}
