//! The headers that let an allowed web page call the server and read its replies.

use super::access::Access;
use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, StatusCode},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use std::{sync::Arc, time::Duration};
use tower_http::{
    cors::{AllowHeaders, AllowOrigin, CorsLayer},
    set_header::SetResponseHeaderLayer,
};

/// The longest that Chrome remembers a preflight.
const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(7200);

/// Lets the pages that `access` allows call `router`, and read its errors.
pub fn allow_pages(router: Router, access: Access) -> Router {
    // Only requests that have passed `check_access` reach this layer.
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::POST, Method::GET, Method::OPTIONS])
        .allow_headers(AllowHeaders::mirror_request())
        .max_age(PREFLIGHT_LIFETIME);
    // Older versions of Chrome need this before a public page may call a local server.
    let private_network = SetResponseHeaderLayer::overriding(
        HeaderName::from_static("access-control-allow-private-network"),
        HeaderValue::from_static("true"),
    );
    let check = middleware::from_fn_with_state(Arc::new(access), check_access);
    router.layer(cors).layer(private_network).layer(check)
}

/// Refuses other pages at once. CORS alone would do their work, and leave the browser to hide it.
async fn check_access(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    if let Err(refusal) = access.check(request.headers()) {
        return refusal.into_response();
    }
    let is_preflight = request.method() == Method::OPTIONS;
    let mut response = next.run(request).await;
    if is_preflight {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}
