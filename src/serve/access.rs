//! Which web pages may call the server, and which host names the server answers to.
//!
//! Any page that the player opens can send requests to this computer. Such a page could use the CPU, grow the
//! map, and learn from the reply times where the player has explored.

use super::{reply::Refusal, warn_once::WarnOnce};
use crate::{report::Monitor, text::excerpt};
use hyper::http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority};
use std::{net::IpAddr, sync::OnceLock};
use url::Host;

/// The origin that browsers send for local files and sandboxed frames. Any site can send it, so it identifies
/// no page.
const NO_ORIGIN: &str = "null";

/// The origins whose pages may call the server.
pub enum Origins {
    Any,
    Listed(Vec<String>),
    /// Only the first origin that sends a request.
    First(OnceLock<String>),
}

/// The names that a request's `Host` header may have, besides this computer's own names.
pub struct Hosts {
    /// The address that the server listens on.
    pub listening: IpAddr,
    pub allowed: Vec<Host>,
}

impl Hosts {
    /// The header must be checked because of DNS rebinding: a site can point its own name at this computer,
    /// and the browser then treats this server as part of that site. The port is not compared, because a
    /// tunnel may change it.
    fn allow(&self, header: &str) -> bool {
        let host = header.parse::<Authority>().ok().and_then(|authority| Host::parse(authority.host()).ok());
        let is_own = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified() || !self.listening.is_loopback();
        host.is_some_and(|host| {
            self.allowed.contains(&host)
                || match host {
                    Host::Domain(name) => name == "localhost",
                    Host::Ipv4(ip) => is_own(ip.into()),
                    Host::Ipv6(ip) => is_own(ip.into()),
                }
        })
    }
}

pub struct Access {
    origins: Origins,
    hosts: Hosts,
    monitor: Monitor,
    /// A browser hides the reason for a refusal from the page, so the terminal gives the reason too.
    refusals: WarnOnce,
}

impl Access {
    pub fn new(origins: Origins, hosts: Hosts, monitor: Monitor) -> Self {
        Self { origins, hosts, refusals: WarnOnce::new(monitor.clone()), monitor }
    }

    /// Checks the `Host` and `Origin` headers. A request with no `Origin` is allowed: browsers send that
    /// header with every POST, so the request is from a program such as curl.
    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        if let Some(host) = headers.get(header::HOST).map(text_of)
            && !self.hosts.allow(&host)
        {
            self.refusals.warn(format!(
                "refused a request for the host {}. If that is the name of your proxy, add it with --allow-host",
                excerpt(&host.into())
            ));
            return Err(Refusal::new(StatusCode::FORBIDDEN, "the server does not allow this Host"));
        }
        if let Some(origin) = headers.get(header::ORIGIN).map(text_of)
            && !self.admit(&origin)
        {
            self.refusals.warn(format!(
                "refused a page from {}. If that is your game, start the server again with --allow-origin and \
                 that address",
                excerpt(&origin.into())
            ));
            return Err(Refusal::new(StatusCode::FORBIDDEN, "the server does not allow this page's origin"));
        }
        Ok(())
    }

    fn admit(&self, origin: &str) -> bool {
        match &self.origins {
            Origins::Any => true,
            Origins::Listed(listed) => listed.iter().any(|listed| listed.eq_ignore_ascii_case(origin)),
            Origins::First(_) if origin == NO_ORIGIN => false,
            Origins::First(first) => {
                let first = first.get_or_init(|| {
                    self.monitor.note(&format!(
                        "Mining for the page at {origin}, which asked first. Pages from other sites are refused."
                    ));
                    origin.into()
                });
                first.eq_ignore_ascii_case(origin)
            }
        }
    }
}

fn text_of(header: &HeaderValue) -> String {
    String::from_utf8_lossy(header.as_bytes()).into_owned()
}
