//! Runs the plan of a scanned service against a closure, so that nothing has to be compiled.

use std::collections::BTreeMap;

use adversarial_exchange::{Request, Response};
use adversarial_plan::{
    Actor, Evidence, Frozen, Halt, Outcome, Roster, Run, Service, Setup, Stated, Worker,
};
use adversarial_tests::Project;
use serde_json::{Value, json};

use super::PLAN;

const SOURCE: &str = r#"
use axum::extract::Path;
use axum::routing::{get, post};
use axum::{Form, Json, Router};

#[derive(serde::Deserialize)]
pub struct NewNote { title: String }

#[derive(serde::Deserialize)]
pub struct Login { username: String, password: String }

async fn who_am_i(user: AuthUser) {}
async fn list_notes(user: AuthUser) {}
async fn get_note(user: AuthUser, Path(id): Path<u64>) {}
async fn delete_note(user: AuthUser, Path(id): Path<u64>) {}
#[adversarial_macros::adversarial_operation(params(title(max = 20)))]
async fn create_note(user: AuthUser, Json(note): Json<NewNote>) {}
#[adversarial_macros::adversarial_operation(role = "admin")]
async fn read_audit(user: AuthUser) {}
async fn log_in(Json(login): Json<Login>) {}
async fn log_in_by_form(Form(login): Form<Login>) {}

pub fn app() -> Router {
    Router::new()
        .route("/me", get(who_am_i))
        .route("/notes", get(list_notes).post(create_note))
        .route("/notes/{id}", get(get_note).delete(delete_note))
        .route("/audit", get(read_audit))
        .route("/login", post(log_in))
        .route("/login-form", post(log_in_by_form))
}
"#;

/// A service's signatures, planned with these further lines under `[plan]`.
pub fn planned(settings: &str) -> Project {
    let project = Project::with_manifest("jotter", "[dependencies]\naxum.workspace = true");
    let config = format!("[plan]\nmethods = [\"GET\", \"POST\", \"DELETE\"]\n{settings}");
    project
        .write("src/lib.rs", SOURCE)
        .write("adversarial.toml", config);
    project.run(&["plan"]).success();
    project
}

pub fn frozen(project: &Project) -> Frozen {
    Frozen::parse(&project.read(PLAN), PLAN).unwrap()
}

/// Alice has the notes 1 and 2, and Bob 3 and 4.
pub fn setup() -> Setup {
    let user = |name: &str| Actor::new(name).bearer(format!("{name}-Credential"));
    Setup {
        actors: vec![
            user("alice").owns("note", [1, 2]),
            user("bob").owns("note", [3, 4]),
            user("admin"),
        ],
        ..Setup::default()
    }
}

/// The owner of each note.
pub struct Notes(pub BTreeMap<u64, String>);

impl Notes {
    fn new() -> Self {
        Self(
            (1..)
                .zip(["alice", "alice", "bob", "bob"].map(String::from))
                .collect(),
        )
    }

    /// The answer of a service with no fault.
    pub fn answer(&mut self, request: &Request) -> Response {
        if request.path().starts_with("/login") {
            return Response::new(if is_a_whole_login(request) { 204 } else { 422 });
        }
        let token = request.headers.get("authorization").unwrap_or_default();
        let mut users = ["alice", "bob", "admin"].into_iter();
        let Some(user) = users.find(|name| token == format!("Bearer {name}-Credential")) else {
            return Response::new(401);
        };
        let own = self.0.iter().filter(|(_, owner)| *owner == user);
        let own = Vec::from_iter(own.map(|(id, _)| *id));
        let id = request
            .path()
            .strip_prefix("/notes/")
            .and_then(|id| id.parse().ok());
        match (
            &*request.method,
            request.path(),
            id.filter(|id| own.contains(id)),
        ) {
            (_, "/me", _) => with_json(200, json!({ "name": user })),
            (_, "/audit", _) => Response::new(if user == "admin" { 200 } else { 403 }),
            ("GET", "/notes", _) => {
                with_json(200, own.iter().map(|id| json!({ "id": id })).collect())
            }
            ("POST", "/notes", _) => self.create(user, &request.body.json().unwrap_or_default()),
            ("GET", _, Some(id)) => with_json(200, json!({ "id": id })),
            ("DELETE", _, Some(id)) => {
                self.0.remove(&id);
                Response::new(204)
            }
            _ => Response::new(404),
        }
    }

    fn create(&mut self, user: &str, note: &Value) -> Response {
        if note["title"]
            .as_str()
            .is_none_or(|title| title.chars().count() > 20)
        {
            return Response::new(422);
        }
        let id = self.0.keys().max().unwrap() + 1;
        self.0.insert(id, user.into());
        with_json(201, json!({ "id": id }))
    }
}

fn is_a_whole_login(request: &Request) -> bool {
    let form = Request::new(
        "GET",
        format!("/?{}", request.body.text().unwrap_or_default()),
    );
    let pairs = || {
        form.query_pairs()
            .map(|(name, value)| (name.into_owned(), value.into_owned()))
    };
    let login = request.body.json().unwrap_or_else(|| pairs().collect());
    let is_given = |name: &&str| login[name].as_str().is_some_and(|text| !text.is_empty());
    ["username", "password"].iter().all(is_given)
}

pub fn with_json(status: u16, body: Value) -> Response {
    let mut response = Response::new(status).with_body(body.to_string());
    response.headers.append("content-type", "application/json");
    response
}

struct StandIn<F> {
    setup: Setup,
    notes: Notes,
    resets: u64,
    serve: F,
}

impl<F: FnMut(&mut Notes, &Request) -> Response> Service for StandIn<F> {
    fn reset(&mut self, _: bool) -> Result<Setup, Halt> {
        (self.notes, self.resets) = (Notes::new(), self.resets + 1);
        Ok(self.setup.clone())
    }

    fn send(&mut self, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        let answer = |request| (self.serve)(&mut self.notes, request);
        Ok(requests.iter().map(answer).collect())
    }

    fn generation(&self) -> u64 {
        self.resets
    }

    fn discard(&mut self) {}
}

/// Runs the trials whose cases start with `prefix`.
pub fn run(
    frozen: &Frozen,
    setup: Setup,
    prefix: &str,
    serve: impl FnMut(&mut Notes, &Request) -> Response + Send,
) -> Evidence {
    let (plan, roster) = (&frozen.plan, Roster::new(Stated::default()));
    let service = StandIn {
        setup,
        notes: Notes::new(),
        resets: 0,
        serve,
    };
    let mut worker = Worker::new(service, &roster, 0);
    let trials = plan
        .trials
        .iter()
        .filter(|trial| trial.case.starts_with(prefix));
    let trials =
        Vec::from_iter(trials.map(|trial| adversarial_plan::run(plan, trial, &mut worker)));
    assert!(!trials.is_empty(), "no trial starts with `{prefix}`");
    Evidence {
        run: Run {
            plan_sha256: frozen.sha256.clone(),
            ..Run::new("1".into())
        },
        frozen: frozen.clone(),
        trials,
    }
}

/// How the trial of one case goes.
pub fn outcome(
    frozen: &Frozen,
    case: &str,
    serve: impl FnMut(&mut Notes, &Request) -> Response + Send,
) -> Outcome {
    run(frozen, setup(), case, serve).case_outcomes()[case]
}
