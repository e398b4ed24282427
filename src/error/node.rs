//! Why a contract could not be read.

type Source = Box<dyn std::error::Error + Send + Sync>;

/// Why a contract could not be read from a node.
///
/// A node's URL often holds an API key, so neither these errors nor their sources hold more of it
/// than its host.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NodeError {
    /// The node's URL is malformed, or has another scheme.
    #[error("a node's URL must start with http:// or https://, and name a host")]
    InvalidUrl,
    /// No reply came, or none that could be read as HTTP.
    #[error("the node at {host} could not be reached")]
    #[non_exhaustive]
    Unreachable {
        /// The node's host.
        host: String,
        /// What went wrong with the connection.
        source: Source,
    },
    /// The node kept saying that it has had too many requests.
    #[error("the node at {host} kept refusing calls because of its rate limit")]
    #[non_exhaustive]
    RateLimited {
        /// The node's host.
        host: String,
    },
    /// The node kept failing in a way that usually passes.
    #[error("the node at {host} kept failing: {reason}")]
    #[non_exhaustive]
    Unavailable {
        /// The node's host.
        host: String,
        /// Its last answer.
        reason: String,
    },
    /// The node refused a call, and would do so again.
    #[error("the node at {host} refused the call: {reason}")]
    #[non_exhaustive]
    Refused {
        /// The node's host.
        host: String,
        /// Its answer.
        reason: String,
    },
    /// The reply is not what the call returns.
    #[error("the node at {host} sent a malformed reply to {call}")]
    #[non_exhaustive]
    Malformed {
        /// The node's host.
        host: String,
        /// The JSON-RPC method or the contract's function.
        call: &'static str,
        /// Why the reply could not be decoded.
        source: Source,
    },
    /// The node's chain has no code at the address.
    #[error("there is no contract at {address}: it has no code on {host}")]
    #[non_exhaustive]
    NoContract {
        /// The node's host.
        host: String,
        /// The contract's address.
        address: String,
    },
    /// The contract lacks the function that every Dark Forest v0.6 game has.
    #[error("the contract at {address} is not a Dark Forest v0.6 game: it has no getSnarkConstants()")]
    #[non_exhaustive]
    NotAGame {
        /// The contract's address.
        address: String,
    },
    /// The contract is a fork's, so the official rules would give a wrong map of it.
    #[error("the contract at {address} belongs to a fork, whose rules cannot be read from the chain: {sign}")]
    #[non_exhaustive]
    Fork {
        /// The contract's address.
        address: String,
        /// What shows that it is a fork's.
        sign: String,
    },
    /// A function that the game has reverted.
    #[error("the contract at {address} reverted on {call}")]
    #[non_exhaustive]
    Reverted {
        /// The contract's address.
        address: String,
        /// The function.
        call: &'static str,
    },
}
