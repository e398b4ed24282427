//! JSON-RPC calls to an Ethereum node. The node's address often holds an API key, so nothing but
//! its host ever reaches a message.

use crate::Error;
use serde_json::{Value, json};
use std::{thread, time::Duration};
use ureq::{Agent, http::Uri};

const ATTEMPTS: u32 = 6;
const MAX_REPLY_BYTES: u64 = 16 << 20;

/// How long to wait for a node.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub timeout: Duration,
    /// The pause before the second attempt. Each later one is twice as long.
    pub first_pause: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(8), first_pause: Duration::from_millis(250) }
    }
}

pub struct Node {
    agent: Agent,
    url: String,
    host: String,
    first_pause: Duration,
}

enum Failure {
    /// Worth another attempt, after at least this long.
    Passing(String, Duration),
    Lasting(String),
}

impl Node {
    pub fn new(url: &str, patience: Patience) -> Result<Self, Error> {
        let uri =
            url.trim().parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let host = uri.as_ref().and_then(Uri::host);
        let host =
            host.ok_or_else(|| Error::Config("--rpc must be an http:// or https:// address".into()))?;
        let config = Agent::config_builder()
            .timeout_global(Some(patience.timeout))
            .http_status_as_error(false)
            .max_redirects(0);
        Ok(Self {
            agent: config.build().into(),
            url: url.trim().into(),
            host: host.into(),
            first_pause: patience.first_pause,
        })
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn error(&self, problem: impl AsRef<str>) -> Error {
        Error::Config(format!("the node at {} {}", self.host, problem.as_ref()))
    }

    /// A call's result, or `None` if the contract reverted.
    pub fn request(&self, method: &str, params: Value) -> Result<Option<Value>, Error> {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let mut attempt = 1;
        loop {
            match self.attempt(&body) {
                Ok(result) => return Ok(result),
                Err(Failure::Lasting(problem)) => return Err(self.error(problem)),
                Err(Failure::Passing(problem, _)) if attempt == ATTEMPTS => {
                    return Err(self.error(format!(
                        "{problem}, in {ATTEMPTS} attempts. Try again later, or use another --rpc"
                    )));
                }
                Err(Failure::Passing(_, least)) => {
                    thread::sleep(least.max(self.first_pause * (1 << (attempt - 1))))
                }
            }
            attempt += 1;
        }
    }

    fn attempt(&self, body: &str) -> Result<Option<Value>, Failure> {
        let passing = |problem: &str| Failure::Passing(problem.into(), Duration::ZERO);
        let transport = |error| match error {
            ureq::Error::Timeout(_) => passing("timed out"),
            ureq::Error::Io(error) => passing(&format!("could not be reached ({})", error.kind())),
            ureq::Error::HostNotFound => Failure::Lasting("could not be found".into()),
            other => Failure::Lasting(format!("could not be read: {}", self.scrubbed(&other.to_string()))),
        };
        let mut response =
            self.agent.post(&self.url).content_type("application/json").send(body).map_err(transport)?;
        let status = response.status().as_u16();
        if status == 429 {
            let seconds = response
                .headers()
                .get("retry-after")
                .and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
            return Err(Failure::Passing(
                "refused for its rate limit (HTTP 429)".into(),
                Duration::from_secs(seconds.unwrap_or(0).min(10)),
            ));
        }
        let bytes =
            response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec().map_err(transport)?;
        let mut reply: Value = serde_json::from_slice(&bytes).unwrap_or_default();

        if let Some(error) = reply.get("error").filter(|error| !error.is_null()) {
            let (message, lower) = (
                error["message"].as_str().or(error.as_str()).unwrap_or_default(),
                error.to_string().to_lowercase(),
            );
            let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
            if error["code"] == 3 || says(&["revert"]) {
                return Ok(None);
            }
            if error["code"] == -32005 || error["code"] == 429 || says(&["rate limit", "too many requests"]) {
                return Err(passing("refused for its rate limit"));
            }
            // Behind a load balancer, the next node may have the block that this one lacks.
            if says(&["header not found", "unknown block", "timeout", "timed out"]) || status >= 500 {
                return Err(passing(&format!("said {:?}", self.scrubbed(message))));
            }
            return Err(Failure::Lasting(format!("refused the call: {:?}", self.scrubbed(message))));
        }
        match (status, reply.get_mut("result")) {
            (200, Some(result)) => Ok(Some(result.take())),
            (200, None) => {
                Err(Failure::Lasting("sent a malformed reply, which is not JSON-RPC. Check --rpc".into()))
            }
            (408 | 500.., _) => Err(passing(&format!("answered HTTP {status}"))),
            _ => Err(Failure::Lasting(format!("answered HTTP {status}. Check --rpc, and its API key"))),
        }
    }

    /// A node's own words, less any part of its address that they repeat.
    fn scrubbed(&self, message: &str) -> String {
        let private = self.url.split_once("://").map_or("", |(_, rest)| rest).replacen(&self.host, "/", 1);
        let secrets = private.split(['/', '?', '&', '=', ':', '@', '#']).filter(|part| part.len() > 3);
        secrets
            .fold(message.to_owned(), |message, secret| message.replace(secret, "***"))
            .chars()
            .take(200)
            .collect()
    }
}
