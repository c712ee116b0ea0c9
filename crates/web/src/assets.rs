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
    // The page must be of the same version as the program that it talks to.
    guarded(http::typed(media_type, content), "no-cache")
}

/// The page with the owner's secret in it, for `page/owner.js`.
pub(crate) fn owners_page(secret: &str) -> Response {
    let page = PAGE.get_file("index.html").and_then(|file| file.contents_utf8()).unwrap_or_default();
    let page = page.replacen("<html", &format!("<html data-owner=\"{secret}\""), 1);
    guarded(http::typed("text/html; charset=utf-8", page), "no-store")
}

fn guarded(response: Response, caching: &'static str) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page's address may be the owner's link.
        (header::REFERRER_POLICY, "strict-origin"),
        (header::CACHE_CONTROL, caching),
    ];
    http::with_headers(response, &headers)
}
