//! Classifying a node's reply. Nodes agree on few error codes, so the words of their errors must be read too.

use serde_json::Value;
use std::time::Duration;

const REVERT_CODE: i64 = 3;
/// `0x08c379a0` starts the encoded reason of a revert.
const REVERT_WORDS: &[&str] = &["revert", "0x08c379a0"];
const RATE_LIMIT_CODES: &[i64] = &[-32005, 429];
const RATE_LIMIT_WORDS: &[&str] = &["rate limit", "too many requests"];
/// "Resource not found" and "resource unavailable".
const BEHIND_CODES: &[i64] = &[-32001, -32002];
const BEHIND_WORDS: &[&str] = &[
    "missing trie node",
    "block not found",
    "header not found",
    "unknown block",
    "blockoutofrange",
    "invalid block tag",
    "state not available",
    "state is not available",
    "no state available",
    "historical state",
];
const BUSY_WORDS: &[&str] = &["timeout", "timed out"];

/// An HTTP response.
pub struct Response {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub enum Reply {
    /// The digits of a hexadecimal result, without `0x`.
    Hex(String),
    Reverted,
    RateLimited {
        retry_after: Option<Duration>,
    },
    /// The node lacks the block or its state. Behind a load balancer, the next attempt may reach a node that
    /// has them.
    Behind(String),
    /// Any other failure that is usually temporary.
    Busy(String),
    Refused(String),
    Malformed(&'static str),
}

impl Reply {
    pub fn from_response(response: &Response) -> Self {
        let status = response.status;
        if status == 429 {
            return Self::RateLimited { retry_after: response.retry_after };
        }
        let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        if !body["error"].is_null() {
            return Self::from_error(&body["error"], response);
        }
        match (status, body.get("result")) {
            (200, Some(Value::Null)) => Self::Behind("null".into()),
            (200, Some(result)) => match result.as_str().and_then(|text| text.strip_prefix("0x")) {
                Some(digits) => Self::Hex(digits.into()),
                None => Self::Malformed("its result is not hexadecimal"),
            },
            (200, None) => Self::Malformed("it is not JSON-RPC"),
            (408 | 500.., _) => Self::Busy(format!("HTTP {status}")),
            _ => Self::Refused(format!("HTTP {status}")),
        }
    }

    fn from_error(error: &Value, response: &Response) -> Self {
        let code = error["code"].as_i64().unwrap_or_default();
        // Some nodes give the reason in the error's data, and not in its message.
        let whole_text = error.to_string().to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| whole_text.contains(word));
        let message = error["message"].as_str().or(error.as_str());
        let reason = message.map_or_else(|| format!("error {code}"), str::to_owned);

        // A revert would be taken to mean that the contract lacks a getter. So an error that could be either
        // a revert or a node that is behind counts as a node that is behind.
        if mentions(BEHIND_WORDS) {
            Self::Behind(reason)
        } else if code == REVERT_CODE || mentions(REVERT_WORDS) {
            Self::Reverted
        } else if RATE_LIMIT_CODES.contains(&code) || mentions(RATE_LIMIT_WORDS) {
            Self::RateLimited { retry_after: response.retry_after }
        } else if matches!(response.status, 401 | 403) {
            Self::Refused(reason)
        } else if BEHIND_CODES.contains(&code) {
            Self::Behind(reason)
        } else if response.status >= 500 || mentions(BUSY_WORDS) {
            Self::Busy(reason)
        } else {
            Self::Refused(reason)
        }
    }
}
