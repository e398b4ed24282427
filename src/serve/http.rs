//! The routes, which speak the protocols of mimc-fast, df-explorer and Blue Space.

use super::{
    explorer::Explorer,
    reply::{Refusal, RpcCode, RpcResult},
    request::Request,
};
use axum::{
    Router,
    body::{Bytes, HttpBody},
    extract::{self, DefaultBodyLimit, FromRequest, State},
    http::{Method, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use serde_json::Value;
use std::{convert::identity, sync::Arc, time::Duration};
use tokio::time::timeout;

const MAX_BODY_BYTES: usize = 16 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

const GREETING: &str =
    "This is dfmap's remote explorer. Give the game's plugin this address with /mine at its end.\n";

pub fn router(explorer: Arc<Explorer>) -> Router {
    Router::new()
        .route("/mine", post(plugin))
        .route("/explore", post(plugin))
        .route("/", post(root).get(GREETING))
        .method_not_allowed_fallback(async || Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use POST"))
        .fallback(other_path)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(explorer)
}

/// Any content type is taken for JSON, as the older servers did.
async fn read_json(request: extract::Request) -> Result<Value, Refusal> {
    let too_large = || {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is longer than {MAX_BODY_BYTES} bytes"))
    };
    if request.body().size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(BODY_TIMEOUT, Bytes::from_request(request, &())).await {
        Ok(Ok(bytes)) => serde_json::from_slice(&bytes)
            .map_err(|error| Refusal::bad_request(format!("the body is not JSON: {error}"))),
        Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(too_large()),
        Ok(Err(_)) => Err(Refusal::bad_request("the body is cut short")),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time")),
    }
}

async fn plugin(
    State(explorer): State<Arc<Explorer>>,
    request: extract::Request,
) -> Result<Response, Refusal> {
    answer_plugin(explorer, &read_json(request).await?).await
}

async fn root(State(explorer): State<Arc<Explorer>>, request: extract::Request) -> Response {
    match read_json(request).await {
        Ok(body) if Request::is_from_plugin(&body) => answer_plugin(explorer, &body).await.into_response(),
        Ok(call) => answer_rpc(explorer, &call).await,
        Err(refusal) => refusal.into_rpc_response(&Value::Null, RpcCode::ParseError),
    }
}

/// Plugins post to whatever address their user types, and one of Aztec's adds `/explore` to it.
async fn other_path(
    State(explorer): State<Arc<Explorer>>,
    request: extract::Request,
) -> Result<Response, Refusal> {
    if request.method() == Method::POST
        && let Ok(body) = read_json(request).await
        && Request::is_from_plugin(&body)
    {
        return answer_plugin(explorer, &body).await;
    }
    Err(Refusal::new(StatusCode::NOT_FOUND, "POST a chunkFootprint to /mine, or a JSON-RPC call to /"))
}

async fn answer_plugin(explorer: Arc<Explorer>, body: &Value) -> Result<Response, Refusal> {
    explorer.answer(Request::from_plugin(body)?, identity).await
}

async fn answer_rpc(explorer: Arc<Explorer>, call: &Value) -> Response {
    let id = &call["id"];
    if call["method"] != "stateless_mine" {
        let reason = "the only method is stateless_mine, with params [x, y, side, rarity, key]";
        return Refusal::bad_request(reason).into_rpc_response(id, RpcCode::MethodNotFound);
    }
    let request = match Request::new([0, 1, 2, 3, 4].map(|index| &call["params"][index])) {
        Ok(request) => request,
        Err(refusal) => return refusal.into_rpc_response(id, RpcCode::InvalidParams),
    };
    let result_id = id.clone();
    let answer = explorer.answer(request, move |chunk| RpcResult::new(result_id, chunk)).await;
    answer.unwrap_or_else(|refusal| refusal.into_rpc_response(id, RpcCode::ServerError))
}
