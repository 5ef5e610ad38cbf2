//! Who may talk to the server. Any web page can send requests to a local port, so being on the
//! loopback address is not enough.

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use spinney_lang::limits::FILE_BYTES;
use subtle::ConstantTimeEq;

/// The most that one request may carry: the largest file, with room for JSON's escapes.
const MESSAGE_BYTES: usize = 2 * FILE_BYTES;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    port: u16,
    /// 128 random bits, which are the first part of every path.
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bits = [0; 16];
        getrandom::fill(&mut bits).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bits)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Puts all of `site` under the token, and behind the checks.
    pub fn protect(self, site: Router) -> Router {
        Router::new()
            .nest_service(
                &format!("/{}", self.token),
                site.layer(DefaultBodyLimit::max(MESSAGE_BYTES)),
            )
            .layer(middleware::from_fn_with_state(Arc::new(self), admit))
    }

    fn check(&self, request: &Request) -> Result<(), &'static str> {
        let headers = request.headers();
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
        // Any other name may be a stranger's that was made to resolve to this machine.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !matches!(name, "127.0.0.1" | "localhost") || port != self.port.to_string() {
            return Err("This server answers only to 127.0.0.1 and localhost, on its own port.");
        }
        if headers.get_all(header::ORIGIN).iter().any(|from| *from != format!("http://{host}")) {
            return Err("This server answers only its own page.");
        }
        let token = request.uri().path().split('/').nth(1).unwrap_or("");
        if !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            return Err("Open the full address that was printed, with its token.");
        }
        Ok(())
    }
}

async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.check(&request) {
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        // The page's addresses are relative, so its own must end with a slash.
        Ok(()) if request.uri().path().strip_prefix('/') == Some(&guard.token) => {
            Redirect::temporary(&format!("/{}/", guard.token)).into_response()
        }
        Ok(()) => next.run(request).await,
    };
    let headers = HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}
