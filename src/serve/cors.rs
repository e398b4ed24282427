//! The CORS headers, which let a web page call the server and read its replies.

use hyper::{
    HeaderMap, Method,
    header::{self, HeaderValue},
    http::request::Parts,
};

/// The longest time for which Chrome remembers the answer to a preflight request.
const PREFLIGHT_SECONDS: u32 = 7200;

/// The headers that allow whichever page sent `request`. So `request` must already have passed `Access::check`.
pub fn headers_for(request: &Parts) -> HeaderMap {
    let text = HeaderValue::from_static;
    let mut headers = HeaderMap::new();
    headers.insert(header::VARY, text("origin, access-control-request-headers"));
    // Older versions of Chrome need this header before a public page may call a local server.
    headers.insert("access-control-allow-private-network", text("true"));
    if let Some(origin) = request.headers.get(header::ORIGIN) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
    }
    if request.method == Method::OPTIONS {
        headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, text("POST, GET, OPTIONS"));
        headers.insert(header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS.into());
        if let Some(names) = request.headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
            headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
        }
    }
    headers
}
