//! JSON-RPC calls to an Ethereum node, tried again when they fail in a way that may pass.

use super::{node_url::NodeUrl, reply::Reply, transport::Transport};
use crate::{Error, NodeError};
use backon::{BackoffBuilder, ExponentialBuilder};
use serde_json::{Value, json};
use std::{thread, time::Duration};

const RETRIES: usize = 5;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// How long to wait for a node.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// For one reply.
    pub timeout: Duration,
    /// Before the second attempt. Each later pause is twice as long.
    pub first_pause: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(8), first_pause: Duration::from_millis(250) }
    }
}

pub struct Node {
    url: NodeUrl,
    transport: Transport,
    timing: Timing,
}

/// Why one attempt failed.
enum Failure {
    Temporary(NodeError),
    RateLimited { retry_after: Option<Duration> },
    Permanent(Error),
}

impl Node {
    pub fn new(url: &str, timing: Timing) -> Result<Self, Error> {
        Ok(Self { url: NodeUrl::parse(url)?, transport: Transport::new(timing.timeout), timing })
    }

    pub fn host(&self) -> &str {
        self.url.host()
    }

    pub fn malformed(&self, call: &'static str, problem: impl ToString) -> Error {
        let source = self.url.redact(&problem.to_string()).into();
        NodeError::Malformed { host: self.host().into(), call, source }.into()
    }

    pub fn latest_block(&self) -> Result<u64, Error> {
        let method = "eth_blockNumber";
        let digits = self.request_hex(method, json!([]))?;
        u64::from_str_radix(&digits, 16).map_err(|error| self.malformed(method, error))
    }

    /// The hexadecimal digits that a method returns.
    pub fn request_hex(&self, method: &'static str, params: Value) -> Result<String, Error> {
        self.request(method, method, params)?.ok_or_else(|| self.malformed(method, "it is a revert"))
    }

    /// The hexadecimal digits that a contract's function returns, or `None` if it reverted.
    pub fn call(&self, function: &'static str, params: Value) -> Result<Option<String>, Error> {
        self.request("eth_call", function, params)
    }

    /// `call` is what an error calls this request.
    fn request(&self, method: &str, call: &'static str, params: Value) -> Result<Option<String>, Error> {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let backoff = ExponentialBuilder::new().with_min_delay(self.timing.first_pause);
        let mut pauses = backoff.with_max_times(RETRIES).build();
        loop {
            let pause = match self.attempt(call, &body) {
                Ok(result) => return Ok(result),
                Err(Failure::Permanent(error)) => return Err(error),
                Err(Failure::Temporary(error)) => pauses.next().ok_or(error)?,
                Err(Failure::RateLimited { retry_after }) => {
                    let pause = pauses.next().ok_or(NodeError::RateLimited { host: self.host().into() })?;
                    pause.max(retry_after.unwrap_or_default()).min(LONGEST_PAUSE)
                }
            };
            thread::sleep(pause);
        }
    }

    fn attempt(&self, call: &'static str, body: &str) -> Result<Option<String>, Failure> {
        let response =
            self.transport.post(&self.url, body).map_err(|error| self.transport_failure(&error))?;
        let host = self.host().to_owned();
        Err(match Reply::from_response(&response) {
            Reply::Hex(digits) => return Ok(Some(digits)),
            Reply::Reverted => return Ok(None),
            Reply::RateLimited { retry_after } => Failure::RateLimited { retry_after },
            Reply::Busy(reason) => {
                Failure::Temporary(NodeError::Unavailable { host, reason: self.quote(&reason) })
            }
            Reply::Refused(reason) => {
                Failure::Permanent(NodeError::Refused { host, reason: self.quote(&reason) }.into())
            }
            Reply::Malformed(problem) => Failure::Permanent(self.malformed(call, problem)),
        })
    }

    fn transport_failure(&self, error: &ureq::Error) -> Failure {
        let host = self.host().to_owned();
        // The error itself may hold the whole URL, so only its redacted text is kept.
        let source = self.url.redact(&error.to_string()).into();
        match error {
            ureq::Error::Timeout(_) | ureq::Error::Io(_) => {
                Failure::Temporary(NodeError::Unreachable { host, source })
            }
            _ => Failure::Permanent(NodeError::Unreachable { host, source }.into()),
        }
    }

    /// A node's own words, in quotes and with control characters escaped.
    fn quote(&self, words: &str) -> String {
        format!("{:?}", self.url.redact(words))
    }
}
