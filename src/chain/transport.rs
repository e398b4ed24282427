//! Posting to a node over HTTP.

use super::{node_url::NodeUrl, reply::Response};
use std::time::Duration;
use ureq::Agent;

const MAX_REPLY_BYTES: u64 = 16 << 20;

pub struct Transport {
    agent: Agent,
}

impl Transport {
    pub fn new(timeout: Duration) -> Self {
        // A redirect could carry the API key to another host.
        let config = Agent::config_builder()
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            .max_redirects(0);
        Self { agent: config.build().into() }
    }

    pub fn post(&self, url: &NodeUrl, body: &str) -> Result<Response, ureq::Error> {
        let mut response = self.agent.post(url.with_secrets()).content_type("application/json").send(body)?;
        let retry_after = response.headers().get("retry-after");
        let seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        Ok(Response {
            status: response.status().as_u16(),
            retry_after: seconds.map(Duration::from_secs),
            body: response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec()?,
        })
    }
}
