//! Keeping other sites out. Loopback alone does not: a page in the user's browser can post to it,
//! or read from it through a name of its own that resolves there.

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const LOOPBACK_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Refuses a request with a foreign `Host` or `Origin`, and confines the page to this server.
pub async fn admit(request: Request, next: Next) -> Response {
    if let Err(cause) = check(request.headers()) {
        return (StatusCode::FORBIDDEN, cause).into_response();
    }
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // After an upgrade, the page must not be older than the server.
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

fn check(headers: &HeaderMap) -> Result<(), &'static str> {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    let host = host
        .filter(|host| is_loopback(host))
        .ok_or("foreign Host: the viewer answers only as 127.0.0.1 or localhost")?;
    let own = format!("http://{host}");
    if headers.get_all(ORIGIN).iter().any(|origin| origin != &own) {
        return Err("foreign Origin: the viewer answers only its own page");
    }
    Ok(())
}

/// Any port will do, so that the viewer works through a forwarded one.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    port.parse::<u16>().is_ok() && LOOPBACK_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name))
}
