//! The routes, which speak the protocols of mimc-fast, df-explorer and Blue Space.

use super::{
    access::Access,
    cors,
    explorer::Explorer,
    reply::{self, Refusal, Response, RpcCode, RpcResult},
    request::Request,
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{
    Method, StatusCode,
    body::{Body, Incoming},
    header::{self, HeaderValue},
    http::request::Parts,
};
use serde_json::Value;
use std::{convert::identity, sync::Arc, time::Duration};
use tokio::time::timeout;

const MAX_BODY_BYTES: usize = 16 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

const GREETING: &str =
    "This is dfmap's remote explorer. Give the game's plugin this address with /mine at its end.\n";

pub async fn respond(
    access: Arc<Access>,
    explorer: Arc<Explorer>,
    request: hyper::Request<Incoming>,
) -> Response {
    let (head, body) = request.into_parts();
    // With CORS alone, the server would do another site's work, and the browser would only hide the reply.
    if let Err(refusal) = access.check(&head.headers) {
        return refusal.into_response();
    }
    let mut response = route(explorer, &head, body).await.unwrap_or_else(Refusal::into_response);
    response.headers_mut().extend(cors::headers_for(&head));
    if response.status() == StatusCode::METHOD_NOT_ALLOWED {
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("POST"));
    }
    response
}

async fn route(explorer: Arc<Explorer>, head: &Parts, body: Incoming) -> Result<Response, Refusal> {
    let not_found =
        || Refusal::new(StatusCode::NOT_FOUND, "POST a chunkFootprint to /mine, or a JSON-RPC call to /");
    match (&head.method, head.uri.path()) {
        (&Method::POST, "/mine" | "/explore") => answer_plugin(explorer, &read_json(body).await?).await,
        // Plugins post to whatever address their user types, and one of Aztec's plugins adds `/explore` to it.
        (&Method::POST, path) => match read_json(body).await {
            Ok(body) if Request::is_from_plugin(&body) => answer_plugin(explorer, &body).await,
            _ if path != "/" => Err(not_found()),
            Ok(call) => Ok(answer_rpc(explorer, &call).await),
            Err(refusal) => Ok(refusal.into_rpc_response(&Value::Null, RpcCode::ParseError)),
        },
        (&Method::OPTIONS, _) => Ok(reply::text(StatusCode::NO_CONTENT, "")),
        (&Method::GET | &Method::HEAD, "/") => Ok(reply::text(StatusCode::OK, GREETING)),
        (_, "/" | "/mine" | "/explore") => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "use POST")),
        _ => Err(not_found()),
    }
}

/// Reads the body as JSON, whatever its content type says, as the servers that dfmap replaces do.
async fn read_json(body: Incoming) -> Result<Value, Refusal> {
    let too_large = || {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is longer than {MAX_BODY_BYTES} bytes"))
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => serde_json::from_slice(&body.to_bytes())
            .map_err(|error| Refusal::bad_request(format!("the body is not JSON: {error}"))),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Refusal::bad_request("the body is cut short")),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time")),
    }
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
