//! What a node's reply means. Nodes agree on few error codes, so their words count too.

use serde_json::Value;
use std::time::Duration;

const REVERT_CODE: i64 = 3;
const RATE_LIMIT_CODES: [i64; 2] = [-32005, 429];
const RATE_LIMIT_WORDS: [&str; 2] = ["rate limit", "too many requests"];
const BUSY_WORDS: [&str; 4] = ["timeout", "timed out", "header not found", "unknown block"];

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
    /// A failure that usually passes.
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

        if code == REVERT_CODE || mentions(&["revert"]) {
            Self::Reverted
        } else if RATE_LIMIT_CODES.contains(&code) || mentions(&RATE_LIMIT_WORDS) {
            Self::RateLimited { retry_after: response.retry_after }
        } else if response.status >= 500 || mentions(&BUSY_WORDS) {
            Self::Busy(reason)
        } else {
            Self::Refused(reason)
        }
    }
}
