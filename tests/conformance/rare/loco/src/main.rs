//! loco: each way to give a controller its prefix, and the extractors of its prelude.

use std::env;

use loco_rs::app::Hooks;
use loco_rs::boot::{self, BootResult, ServeParams, StartMode};
use loco_rs::config::Config;
use loco_rs::controller::AppRoutes;
use loco_rs::environment::Environment;
use loco_rs::prelude::*;
use loco_rs::task::Tasks;
use serde::Deserialize;
use serde_json::json;

#[tokio::main]
async fn main() -> Result<()> {
    let port: i32 = env::var("PORT").unwrap().parse().unwrap();
    let config = serde_json::from_value(json!({
        "logger": { "enable": false, "level": "error", "format": "compact" },
        "server": { "port": port, "host": "http://localhost" },
        "workers": { "mode": "ForegroundBlocking" },
    }))?;
    let booted = App::boot(StartMode::ServerOnly, &Environment::Test, config).await?;
    let binding = "127.0.0.1".into();
    boot::start::<App>(booted, ServeParams { port, binding }, true).await
}

struct App;

#[async_trait]
impl Hooks for App {
    fn app_name() -> &'static str {
        "conformance"
    }

    async fn boot(
        mode: StartMode,
        environment: &Environment,
        config: Config,
    ) -> Result<BootResult> {
        boot::create_app::<Self>(mode, environment, config).await
    }

    fn routes(_: &AppContext) -> AppRoutes {
        AppRoutes::empty()
            .add_route(Routes::new().add("/plain", get(before_any_prefix)))
            .prefix("api")
            .add_route(notes())
            .add_route(Routes::at("search/").add("/", get(search)))
            .nest_prefix("v2")
            .add_route(
                Routes::new()
                    .add("feedback", post(send_feedback))
                    .prefix("/forms"),
            )
    }

    async fn connect_workers(_: &AppContext, _: &Queue) -> Result<()> {
        Ok(())
    }

    fn register_tasks(_: &mut Tasks) {}
}

fn notes() -> Routes {
    Routes::new()
        .prefix("notes")
        .add("/", post(check_note))
        .add("/pages/{page}", get(read_page))
        .add("/files/{*path}", get(read_file))
}

async fn before_any_prefix() -> Result<Response> {
    format::empty()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Note {
    note_text: String,
    is_pinned: Option<bool>,
}

async fn check_note(State(_): State<AppContext>, Json(note): Json<Note>) -> Result<Response> {
    format::json((note.note_text.len(), note.is_pinned))
}

async fn read_page(Path(page): Path<u8>) -> Result<Response> {
    format::json(page)
}

async fn read_file(Path(path): Path<String>) -> Result<Response> {
    format::json(path.len())
}

#[derive(Deserialize)]
struct Search {
    term: String,
    limit: Option<u16>,
}

async fn search(Query(search): Query<Search>) -> Result<Response> {
    format::json((search.term.len(), search.limit))
}

#[derive(Deserialize)]
struct Feedback {
    stars: u8,
}

async fn send_feedback(Form(feedback): Form<Feedback>) -> Result<Response> {
    format::json(feedback.stars)
}
