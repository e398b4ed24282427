//! JSON-RPC calls to an Ethereum node. A call that fails for a temporary reason is tried again.

use super::{CANCEL_INTERVAL, node_url::NodeUrl, reply::Reply, transport::Transport};
use crate::report::{Error, Monitor, NodeError, Warning};
use serde_json::{Value, json};
use std::{
    cell::Cell,
    io::ErrorKind,
    iter, thread,
    time::{Duration, Instant},
};

const RETRIES: usize = 5;
/// The longest pause for a rate limit, when the node does not say how long to wait.
const MAX_GUESSED_PAUSE: Duration = Duration::from_secs(8);
/// The user is warned of the first pause for a rate limit, and of every later pause that is at least this
/// long.
const ANNOUNCED_PAUSE: Duration = Duration::from_secs(5);

/// How long to wait for a node.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The longest wait for one reply.
    pub timeout: Duration,
    /// The pause before the second attempt. Each later pause is twice as long as the pause before it.
    pub first_pause: Duration,
    /// The longest total wait for a rate limit to end, over all the attempts at one call.
    pub rate_limit_wait: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(8),
            first_pause: Duration::from_millis(250),
            rate_limit_wait: Duration::from_secs(60),
        }
    }
}

pub struct Node {
    url: NodeUrl,
    transport: Transport,
    timing: Timing,
    monitor: Monitor,
    has_announced_rate_limit: Cell<bool>,
}

struct Request {
    /// The name of the method or of the contract's function, for error messages.
    name: &'static str,
    body: String,
    /// Whether `0x` is a valid result. A getter always returns something, so for a getter `0x` means that the
    /// node failed.
    may_be_empty: bool,
}

/// Why one attempt failed.
enum Failure {
    Temporary(NodeError),
    RateLimited { retry_after: Option<Duration> },
    Permanent(Error),
}

impl Node {
    pub fn new(url: &str, timing: Timing) -> Result<Self, Error> {
        Ok(Self {
            url: NodeUrl::parse(url)?,
            transport: Transport::new(timing.timeout),
            timing,
            monitor: Monitor::new(),
            has_announced_rate_limit: Cell::new(false),
        })
    }

    /// Reports progress and rate limits to `monitor`, and stops when `monitor` is cancelled.
    pub fn monitored_by(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    pub(super) fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub(super) fn host(&self) -> &str {
        self.url.host()
    }

    pub(super) fn malformed(&self, call: &'static str, problem: impl ToString) -> Error {
        let source = self.url.redact(&problem.to_string()).into();
        NodeError::Malformed { host: self.host().into(), call, source }.into()
    }

    pub(super) fn latest_block(&self) -> Result<u64, Error> {
        let method = "eth_blockNumber";
        let digits = self.request_hex(method, json!([]))?;
        u64::from_str_radix(&digits, 16).map_err(|error| self.malformed(method, error))
    }

    /// The hexadecimal digits that a method returns.
    pub(super) fn request_hex(&self, method: &'static str, params: Value) -> Result<String, Error> {
        let request = Request { name: method, body: body(method, params), may_be_empty: true };
        self.send(&request)?.ok_or_else(|| self.malformed(method, "it is a revert"))
    }

    /// The hexadecimal digits that a contract's function returns, or `None` if it reverted.
    pub(super) fn call(&self, function: &'static str, params: Value) -> Result<Option<String>, Error> {
        self.send(&Request { name: function, body: body("eth_call", params), may_be_empty: false })
    }

    fn send(&self, request: &Request) -> Result<Option<String>, Error> {
        let doubling = iter::successors(Some(self.timing.first_pause), |pause| pause.checked_mul(2));
        let mut retry_pauses = doubling.clone().take(RETRIES);
        let mut guessed_pauses = doubling.take_while(|&pause| pause < MAX_GUESSED_PAUSE);
        let mut rate_limit_wait = self.timing.rate_limit_wait;
        loop {
            let pause = match self.attempt(request) {
                Ok(result) => return Ok(result),
                Err(Failure::Permanent(error)) => return Err(error),
                Err(Failure::Temporary(error)) => retry_pauses.next().ok_or(error)?,
                Err(Failure::RateLimited { retry_after }) => {
                    let asked = retry_after.filter(|pause| !pause.is_zero());
                    let pause = asked.or_else(|| guessed_pauses.next()).unwrap_or(MAX_GUESSED_PAUSE);
                    let too_long = || NodeError::RateLimited { host: self.host().into(), retry_after: asked };
                    rate_limit_wait = rate_limit_wait.checked_sub(pause).ok_or_else(too_long)?;
                    self.announce_rate_limit(pause);
                    pause
                }
            };
            self.sleep(pause)?;
        }
    }

    fn attempt(&self, request: &Request) -> Result<Option<String>, Failure> {
        let outcome = self.transport.post(&self.url, &request.body, &self.monitor);
        let outcome = outcome.ok_or(Failure::Permanent(Error::Interrupted))?;
        let response = outcome.map_err(|error| self.transport_failure(request, &error))?;
        let host = self.host().to_owned();
        let call = request.name;
        Err(match Reply::from_response(&response) {
            Reply::Hex(digits) if digits.is_empty() && !request.may_be_empty => {
                Failure::Temporary(NodeError::EmptyReply { host, call })
            }
            Reply::Hex(digits) => return Ok(Some(digits)),
            Reply::Reverted => return Ok(None),
            Reply::RateLimited { retry_after } => Failure::RateLimited { retry_after },
            Reply::Behind(reason) => {
                Failure::Temporary(NodeError::Behind { host, reason: self.quote(&reason) })
            }
            Reply::Busy(reason) => {
                Failure::Temporary(NodeError::Unavailable { host, reason: self.quote(&reason) })
            }
            Reply::Refused(reason) => {
                Failure::Permanent(NodeError::Refused { host, reason: self.quote(&reason) }.into())
            }
            Reply::Malformed(problem) => Failure::Permanent(self.malformed(call, problem)),
        })
    }

    fn transport_failure(&self, request: &Request, error: &ureq::Error) -> Failure {
        let host = self.host().to_owned();
        // The error itself may hold the whole URL, so only its redacted text is kept.
        let problem = self.url.redact(&error.to_string());
        let unreachable = || NodeError::Unreachable {
            host: host.clone(),
            proxy: self.transport.proxy_for(&self.url).map(str::to_owned),
            source: problem.clone().into(),
        };
        match error {
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => {
                Failure::Permanent(NodeError::Tls { host, source: problem.into() }.into())
            }
            ureq::Error::Timeout(_) | ureq::Error::Io(_) => Failure::Temporary(unreachable()),
            ureq::Error::BodyExceedsLimit(_) | ureq::Error::Protocol(_) => {
                Failure::Permanent(self.malformed(request.name, problem))
            }
            _ => Failure::Permanent(unreachable().into()),
        }
    }

    fn announce_rate_limit(&self, pause: Duration) {
        let is_first = !self.has_announced_rate_limit.replace(true);
        if is_first || pause >= ANNOUNCED_PAUSE {
            self.monitor.warn(Warning::NodeRateLimit { host: self.host().to_string(), pause });
        }
    }

    pub(super) fn pause_briefly(&self) -> Result<(), Error> {
        self.sleep(self.timing.first_pause)
    }

    /// Sleeps for `pause`, but fails as soon as the monitor is cancelled.
    fn sleep(&self, pause: Duration) -> Result<(), Error> {
        let started = Instant::now();
        while let Some(left) = pause.checked_sub(started.elapsed()) {
            self.monitor.check()?;
            thread::sleep(left.min(CANCEL_INTERVAL));
        }
        Ok(())
    }

    /// A node's own words, in quotes and with control characters escaped.
    fn quote(&self, words: &str) -> String {
        format!("{:?}", self.url.redact(words))
    }
}

fn body(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}
