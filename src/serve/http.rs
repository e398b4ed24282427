//! The protocols of mimc-fast, df-explorer and Blue Space.

use super::{
    request::{Refusal, Request},
    tile_queue::TileQueue,
};
use axum::{
    Json, Router,
    body::{self, Body},
    extract::State,
    http::{HeaderValue, Method, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::post,
};
use num_bigint::BigUint;
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};
use tokio::sync::Semaphore;

const MAX_BODY_BYTES: usize = 16 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
/// The work that may wait, in tiles: 7 of the largest requests, or 512 small ones.
const CAPACITY: usize = 32_768;
const LEAST_COST: u64 = 64;

const GREETING: &str =
    "This is dfmap's remote explorer. Give the game's plugin this address with /mine at its end.\n";

struct App {
    desk: Arc<TileQueue>,
    room: Semaphore,
    origins: Vec<String>,
}

pub fn router(desk: Arc<TileQueue>, origins: Vec<String>) -> Router {
    let app = Arc::new(App { desk, room: Semaphore::new(CAPACITY), origins });
    Router::new()
        .route("/mine", post(plugin))
        .route("/explore", post(plugin))
        .route("/", post(json_rpc).get(GREETING))
        .method_not_allowed_fallback(async || Refusal(StatusCode::METHOD_NOT_ALLOWED, "use POST".into()))
        .fallback(async || Refusal(StatusCode::NOT_FOUND, "the routes are /mine, /explore and /".into()))
        .layer(middleware::from_fn_with_state(app.clone(), cross_origin))
        .with_state(app)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

/// Lets pages call from other origins. Errors need these headers too, or the page cannot read them.
async fn cross_origin(State(app): State<Arc<App>>, request: axum::extract::Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).cloned();
    let asked_headers = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let is_listed = |origin: &HeaderValue| {
        app.origins.iter().any(|listed| listed.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
    };
    let allowed = if app.origins.is_empty() {
        Some(HeaderValue::from_static("*"))
    } else {
        origin.clone().filter(is_listed)
    };

    let mut response = match () {
        // A browser would only hide the answer, after the work was done.
        () if origin.is_some() && allowed.is_none() => {
            Refusal(StatusCode::FORBIDDEN, "this page is not in --allow-origin".into()).into_response()
        }
        () if request.method() == Method::OPTIONS => StatusCode::NO_CONTENT.into_response(),
        () => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.extend(allowed.map(|allowed| (header::ACCESS_CONTROL_ALLOW_ORIGIN, allowed)));
    headers.insert(
        header::ACCESS_CONTROL_ALLOW_HEADERS,
        asked_headers.unwrap_or(HeaderValue::from_static("content-type")),
    );
    for (name, value) in [
        ("access-control-allow-methods", "POST, GET, OPTIONS"),
        ("access-control-allow-private-network", "true"),
        ("access-control-max-age", "7200"),
        ("vary", "origin"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any content type is taken for JSON, as the older servers did.
async fn read_json(body: Body) -> Result<Value, Refusal> {
    let too_large = || {
        Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is cut short, or longer than {MAX_BODY_BYTES} bytes"),
        )
    };
    if body::HttpBody::size_hint(&body).lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let bytes = tokio::time::timeout(BODY_TIMEOUT, body::to_bytes(body, MAX_BODY_BYTES)).await;
    let bytes = bytes
        .map_err(|_| Refusal(StatusCode::REQUEST_TIMEOUT, "the body did not arrive".into()))?
        .map_err(|_| too_large())?;
    serde_json::from_slice(&bytes).map_err(|error| Refusal::bad(format!("the body is not JSON: {error}")))
}

fn json_text(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

async fn plugin(State(app): State<Arc<App>>, body: Body) -> Result<Response, Refusal> {
    app.explore(Request::from_plugin(&read_json(body).await?)?).await.map(json_text)
}

async fn json_rpc(State(app): State<Arc<App>>, body: Body) -> Response {
    let failure = |id: &Value, code: i32, Refusal(status, message)| {
        (status, Json(json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})))
            .into_response()
    };
    let call = match read_json(body).await {
        Ok(call) => call,
        Err(refusal) => return failure(&Value::Null, -32700, refusal),
    };
    if call["method"] != "stateless_mine" {
        return failure(
            &call["id"],
            -32601,
            Refusal::bad("the only method is stateless_mine, with params [x, y, side, rarity, key]"),
        );
    }
    let result = match Request::new([0, 1, 2, 3, 4].map(|index| &call["params"][index])) {
        Ok(request) => app.explore(request).await,
        Err(refusal) => return failure(&call["id"], -32602, refusal),
    };
    match result {
        Ok(result) => json_text(format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, call["id"])),
        Err(refusal) => failure(&call["id"], -32000, refusal),
    }
}

impl App {
    /// The reply, as JSON. If the client hangs up this future is dropped, and its tiles with it.
    async fn explore(&self, request: Request) -> Result<String, Refusal> {
        let cost = (request.tiles().count() as u64).max(request.likely_planets() / 64).max(LEAST_COST);
        let busy =
            |_| Refusal(StatusCode::TOO_MANY_REQUESTS, "too much work is waiting: try again shortly".into());
        let _room = self.room.try_acquire_many(cost as u32).map_err(busy)?;

        let desk = self.desk.clone();
        let failed = |error: String| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error);
        let ordered = tokio::task::spawn_blocking(move || desk.order(&request))
            .await
            .map_err(|error| failed(error.to_string()))?;
        let (mut planets, tiles) = ordered.map_err(|error| failed(error.to_string()))?;
        for tile in &tiles {
            planets.extend(tile.planets.wait().await);
        }
        planets.retain(|&(at, _)| request.rect.contains(at));
        planets.sort_unstable();

        let locations: Vec<_> = planets
            .iter()
            .map(|(at, id)| {
                format!(
                    r#"{{"coords":{{"x":{},"y":{}}},"hash":"{}"}}"#,
                    at.x,
                    at.y,
                    BigUint::from_bytes_be(id.bytes())
                )
            })
            .collect();
        let (x, y, side, locations) =
            (request.rect.x0, request.rect.y0, request.rect.width(), locations.join(","));
        Ok(format!(
            r#"{{"chunkFootprint":{{"bottomLeft":{{"x":{x},"y":{y}}},"sideLength":{side}}},"planetLocations":[{locations}]}}"#
        ))
    }
}
