//! The page, embedded in the executable.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/board.css", "text/css; charset=utf-8", include_str!("page/board.css")),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/address.js", SCRIPT, include_str!("page/address.js")),
    ("/analysis.js", SCRIPT, include_str!("page/analysis.js")),
    ("/api.js", SCRIPT, include_str!("page/api.js")),
    ("/board.js", SCRIPT, include_str!("page/board.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/files.js", SCRIPT, include_str!("page/files.js")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/panel.js", SCRIPT, include_str!("page/panel.js")),
    ("/setup.js", SCRIPT, include_str!("page/setup.js")),
    ("/state.js", SCRIPT, include_str!("page/state.js")),
];

pub fn routes() -> Router {
    ASSETS.iter().fold(Router::new(), |router, &(path, kind, text)| {
        router.route(path, get(([(CONTENT_TYPE, kind)], text)))
    })
}
