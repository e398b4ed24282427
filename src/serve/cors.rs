//! Which web pages may call the server.

use super::reply::Refusal;
use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, StatusCode, header},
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

/// The origins of the pages that may call. If there are none, any page may.
#[derive(Clone)]
struct Origins(Arc<[String]>);

impl Origins {
    fn allow(&self, origin: &HeaderValue) -> bool {
        self.0.is_empty()
            || self.0.iter().any(|listed| listed.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
    }
}

/// Lets pages from `origins`, or any page if there are none, call `router` and read its errors.
pub fn allow_pages(router: Router, origins: Vec<String>) -> Router {
    let origins = Origins(origins.into());
    let allow_origin = if origins.0.is_empty() {
        AllowOrigin::any()
    } else {
        let origins = origins.clone();
        AllowOrigin::predicate(move |origin, _| origins.allow(origin))
    };
    let cors = CorsLayer::new()
        .allow_origin(allow_origin)
        .allow_methods([Method::POST, Method::GET, Method::OPTIONS])
        .allow_headers(AllowHeaders::mirror_request())
        .max_age(PREFLIGHT_LIFETIME);
    // Older versions of Chrome need this before a public page may call a local server.
    let private_network = SetResponseHeaderLayer::overriding(
        HeaderName::from_static("access-control-allow-private-network"),
        HeaderValue::from_static("true"),
    );
    router.layer(cors).layer(middleware::from_fn_with_state(origins, check_origin)).layer(private_network)
}

/// Refuses other pages at once. CORS alone would do their work, and leave the browser to hide it.
async fn check_origin(State(origins): State<Origins>, request: Request, next: Next) -> Response {
    if request.headers().get(header::ORIGIN).is_some_and(|origin| !origins.allow(origin)) {
        let reason = "this page's origin is not one that the server allows";
        return Refusal::new(StatusCode::FORBIDDEN, reason).into_response();
    }
    let is_preflight = request.method() == Method::OPTIONS;
    let mut response = next.run(request).await;
    if is_preflight {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}
