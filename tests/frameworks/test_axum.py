AXUM = """
    #- Cargo.toml
    [package]
    name = "shop"
    #- src/main.rs
    use axum::{middleware, routing::get, Router};
    mod items;
    async fn main() {
        let app: Router = Router::new()
            .nest("/items", items::router())
            .route_layer(middleware::from_fn(auth))
            .merge(Router::new().route("/up", get(up)))
            .with_state(1);
        mail.route("/decoy", get(up));
        axum::serve(listener, app).await.unwrap();
    }
    async fn auth() {}
    async fn up() {}
    #- src/items.rs
    use axum::{middleware::from_fn, routing::get, Router};
    pub fn router() -> Router {
        Router::new().route("/{id}", get(show).layer(from_fn(cached)).delete(remove))
    }
    async fn show() {}
    async fn remove() {}
    async fn cached() {}
"""


def test_routers_are_nested_and_merged(check_entries):
    check_entries(
        AXUM,
        """
        GET /items/{id} -> show
        DELETE /items/{id} -> remove
        GET /up -> up
        src/main.rs -> main
        """,
    )


def test_a_layer_wraps_only_what_came_before_it(check_edges):
    check_edges(AXUM, "hook", "show>auth remove>auth show>cached")
