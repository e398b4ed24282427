//! Posting to a node over HTTP, with the system's proxy and the system's root certificates.

use super::{CANCEL_INTERVAL, node_url::NodeUrl, reply::Response};
use crate::report::Monitor;
use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};
use ureq::{
    Agent,
    http::Uri,
    tls::{RootCerts, TlsConfig},
};

const MAX_REPLY_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Transport {
    system_roots: Agent,
    /// Used on a system that has no certificate store, such as a bare container.
    bundled_roots: Agent,
}

impl Transport {
    pub fn new(timeout: Duration) -> Self {
        let agent = |roots| {
            // rustls recommends aws-lc over ring, for its post-quantum key exchange. But aws-lc takes minutes
            // to compile, and a contract holds nothing secret.
            #[allow(deprecated)]
            let ring = Arc::new(rustls::crypto::ring::default_provider());
            let config = Agent::config_builder()
                .tls_config(
                    TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots).build(),
                )
                .timeout_global(Some(timeout))
                .http_status_as_error(false)
                // A redirect could carry the API key to another host.
                .max_redirects(0);
            Agent::from(config.build())
        };
        Self { system_roots: agent(RootCerts::PlatformVerifier), bundled_roots: agent(RootCerts::WebPki) }
    }

    /// The host of the proxy that requests to `url` go through, if there is one.
    pub fn proxy_for(&self, url: &NodeUrl) -> Option<&str> {
        let uri: Uri = url.with_secrets().parse().ok()?;
        let proxy = self.system_roots.config().proxy().filter(|proxy| !proxy.is_no_proxy(&uri))?;
        Some(proxy.host())
    }

    /// Returns `None` if `monitor` is cancelled before the reply comes. The request runs on its own thread,
    /// and is then left to finish or time out.
    pub fn post(
        &self,
        url: &NodeUrl,
        body: &str,
        monitor: &Monitor,
    ) -> Option<Result<Response, ureq::Error>> {
        let transport = self.clone();
        let url = url.with_secrets().to_owned();
        let body = body.to_owned();
        let (sender, receiver) = mpsc::channel();
        let request = move || _ = sender.send(transport.post_and_wait(&url, &body));
        if let Err(error) = thread::Builder::new().spawn(request) {
            return Some(Err(error.into()));
        }
        while !monitor.is_cancelled() {
            match receiver.recv_timeout(CANCEL_INTERVAL) {
                Ok(outcome) => return Some(outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Some(Err(io::Error::other(error).into())),
            }
        }
        None
    }

    fn post_and_wait(&self, url: &str, body: &str) -> Result<Response, ureq::Error> {
        let send = |agent: &Agent| agent.post(url).content_type("application/json").send(body);
        let mut response = match send(&self.system_roots) {
            // This error means that the certificate store could not be loaded. A rejected certificate gives
            // an I/O error instead.
            Err(ureq::Error::Rustls(_)) => send(&self.bundled_roots)?,
            outcome => outcome?,
        };
        let retry_after = response.headers().get("retry-after");
        let seconds = retry_after.and_then(|value| value.to_str().ok()?.trim().parse().ok());
        Ok(Response {
            status: response.status().as_u16(),
            retry_after: seconds.map(Duration::from_secs),
            body: response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec()?,
        })
    }
}
