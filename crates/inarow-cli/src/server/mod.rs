//! The web server behind `inarow serve`. It keeps no games: each request carries a whole record.

mod analysis;
mod assets;
mod files;
mod guard;
mod jobs;
mod request;
mod view;

use axum::{Router, middleware};
use jobs::Pool;
use std::io;
use std::net::TcpListener;

/// Answers requests until the process ends.
pub fn serve(listener: TcpListener) -> io::Result<()> {
    // Separate pools, so that neither searches nor large files keep the board waiting.
    let (quick, searches, files) =
        (Pool::new(4, 1 << 20), Pool::new(2, 1 << 20), Pool::new(1, 64 << 20));
    let routes = Router::new()
        .merge(assets::routes())
        .route("/api/position", quick.route(view::position))
        .route("/api/sgf", quick.route(files::sgf))
        .route("/api/svg", quick.route(files::svg))
        .route("/api/open", files.route(files::open))
        .route("/api/move", searches.route(analysis::engine_move))
        .route("/api/values", searches.route(analysis::values))
        .route("/api/win", searches.route(analysis::forced_win))
        .route("/api/review", searches.route(analysis::review))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard::check));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}
