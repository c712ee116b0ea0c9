//! The page's files, built into the program. A request can name nothing else.

use hexabang_net::http::{self, Response, StatusCode, header};
use include_dir::{Dir, include_dir};

/// The page runs its own scripts only, talks to this program only, and cannot be framed.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

pub(crate) fn serve(path: &str) -> Response {
    let name = match path {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    let Some((media_type, content)) = hexabang_view::board::asset(&PAGE, name) else {
        return http::text(StatusCode::NOT_FOUND, "There is no such file.");
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page must be of the same version as the program that it talks to.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    http::with_headers(http::typed(media_type, content), &headers)
}
