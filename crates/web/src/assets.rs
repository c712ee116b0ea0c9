//! The page's files, built into the program. A request can name nothing else.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

/// The page runs its own scripts only, talks to this program only, and cannot be framed.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! embed {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "backlog.js",
    "board/board.js",
    "board/camera.js",
    "board/felt.js",
    "board/frame.js",
    "board/gestures.js",
    "board/grid.js",
    "board/hex.js",
    "board/layout.js",
    "board/looks.js",
    "board/marks.js",
    "board/stones.js",
    "dialogs/dialog.js",
    "dialogs/files.js",
    "dialogs/new-game.js",
    "dialogs/seat-form.js",
    "dialogs/seat.js",
    "dialogs/thumbnail.js",
    "dom.js",
    "icon.svg",
    "icons.svg",
    "index.html",
    "keys.js",
    "main.js",
    "panels/analysis.js",
    "panels/banner.js",
    "panels/clocks.js",
    "panels/controls.js",
    "panels/graph.js",
    "panels/moves.js",
    "panels/players.js",
    "preferences.js",
    "socket.js",
    "sound.js",
    "storage.js",
    "style/base.css",
    "style/board.css",
    "style/dialogs.css",
    "style/page.css",
    "style/panels.css",
    "toast.js",
    "words.js",
];

pub(crate) async fn serve(uri: Uri) -> Response {
    let wanted = match uri.path() {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    let Some(&(name, content)) = FILES.iter().find(|(name, _)| *name == wanted) else {
        return (StatusCode::NOT_FOUND, "There is no such file.\n").into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, media_type(name)),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The page must be of the same version as the program that it talks to.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, content).into_response()
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
