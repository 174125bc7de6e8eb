//! The recorder in real apps. These are unit tests because only their build of it is live.

use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use adversarial_exchange::Exchange;

use crate::{Line, Record};

/// Runs the requests in a process of their own, as `adopt` does, and checks what it recorded.
fn recording(requests: impl FnOnce(), check: impl FnOnce(&str, Vec<Line>)) {
    if env::var_os("ADVERSARIAL_RECORDING").is_some() {
        return requests();
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("recording");
    let mut child = Command::new(env::current_exe().unwrap());
    child
        .args(["--exact", thread::current().name().unwrap()])
        .env("ADVERSARIAL_RECORDING", &file);
    let output = child.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stdout)
    );
    let text = fs::read_to_string(file).unwrap();
    check(
        &text,
        text.lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
    );
}

fn outline(
    Line {
        exchange: Exchange { request, response },
        ..
    }: &Line,
) -> String {
    let cut = if request.body.truncated { ".." } else { "" };
    let answer = response
        .as_ref()
        .map(|answer| (answer.status, answer.headers.get("location")));
    format!(
        "{} {} {:.9}{cut} {answer:?}",
        request.method,
        request.url,
        request.body.text().unwrap()
    )
}

mod with_axum {
    use axum::Router;
    use axum::body::{Body, Bytes, to_bytes};
    use axum::extract::DefaultBodyLimit;
    use axum::http::{Request, StatusCode};
    use axum::response::Redirect;
    use axum::routing::post;
    use tower::ServiceExt;

    use super::*;

    async fn send(request: Request<Body>) -> Bytes {
        let app = Router::new()
            .route("/echo", post(async |body: Bytes| body))
            .route("/unread", post(async || StatusCode::UNAUTHORIZED))
            .route(
                "/slow",
                post(|| tokio::time::sleep(Duration::from_millis(5))),
            )
            .route(
                "/panic",
                post::<_, _, ()>(async || -> () { panic!("on purpose") }),
            )
            .route(
                "/grant",
                post(async || Redirect::to("/back?state=granted-value")),
            )
            .layer(DefaultBodyLimit::disable())
            .layer(Record);
        to_bytes(app.oneshot(request).await.unwrap().into_body(), usize::MAX)
            .await
            .unwrap()
    }

    fn to(path: &str, body: impl Into<Body>) -> Request<Body> {
        Request::post(path).body(body.into()).unwrap()
    }

    #[test]
    fn every_request_is_recorded_and_none_is_changed() {
        #[tokio::main]
        async fn requests() {
            assert_eq!(send(to("/echo?a=1", "hello")).await, "hello");
            assert_eq!(send(to("/echo", "x".repeat(5 << 20))).await.len(), 5 << 20);
            send(to("/unread", "waiting")).await;
            send(to(
                "/unread",
                Body::from_stream(Body::from("stream").into_data_stream()),
            ))
            .await;
            send(to("/nowhere", ())).await;
            tokio::spawn(send(to("/panic", ()))).await.unwrap_err();
            tokio::join!(send(to("/slow", ())), send(to("/slow", ())));
        }
        recording(requests, |_, lines| {
            assert_eq!(
                Vec::from_iter(lines[..6].iter().map(outline)),
                [
                    "POST /echo?a=1 hello Some((200, None))",
                    "POST /echo xxxxxxxxx.. Some((200, None))",
                    "POST /unread waiting Some((401, None))",
                    "POST /unread .. Some((401, None))",
                    "POST /nowhere  Some((404, None))",
                    "POST /panic  None",
                ]
            );
            let overlaps = lines
                .windows(2)
                .map(|pair| pair[0].period.overlaps(pair[1].period));
            assert_eq!(
                Vec::from_iter(overlaps),
                [false, false, false, false, false, false, true]
            );
        });
    }

    #[test]
    fn no_credential_is_stored() {
        #[tokio::main]
        async fn requests() {
            let request = Request::post("/echo?access_token=query-value&key=a-long-api-key-value")
                .header("authorization", "Bearer bearer-value")
                .header("cookie", "id=cookie-value")
                .header("x-acme", "custom-value")
                .body(r#"{"user":{"name":"kept","password":"json-value"}}"#.into());
            send(request.unwrap()).await;
            send(to("/echo", "name=kept&new_password=form-value")).await;
            send(to("/grant", ())).await;
        }
        recording(requests, |text, _| {
            assert_eq!(
                (text.matches("kept").count(), text.find("value")),
                (2, None),
                "{text}"
            );
        });
    }
}

mod with_actix {
    use actix_web::dev::{Service, ServiceResponse};
    use actix_web::error::InternalError;
    use actix_web::test::{self, TestRequest};
    use actix_web::{App, HttpResponse, web};

    use super::*;

    #[test]
    fn every_request_is_recorded_and_none_is_changed() {
        #[actix_web::main]
        async fn requests() {
            let guarded = web::scope("/admin").wrap_fn(|_, _| async {
                let login = HttpResponse::SeeOther()
                    .insert_header(("location", "/login"))
                    .finish();
                Err::<ServiceResponse, _>(InternalError::from_response("anonymous", login).into())
            });
            let app = App::new()
                .route("/echo", web::post().to(async |body: web::Bytes| body))
                .route(
                    "/slow",
                    web::get().to(async || {
                        tokio::time::sleep(Duration::from_millis(5)).await;
                        "done"
                    }),
                )
                .service(guarded)
                .wrap(Record);
            let app = test::init_service(app).await;
            let post = |path| {
                TestRequest::post()
                    .uri(path)
                    .set_payload("hello")
                    .to_request()
            };
            assert_eq!(test::call_and_read_body(&app, post("/echo")).await, "hello");
            let refusal = app
                .call(post("/admin/x"))
                .await
                .unwrap_err()
                .error_response();
            assert_eq!(refusal.headers().get("location").unwrap(), "/login");
            test::call_service(&app, TestRequest::get().uri("/slow").to_request()).await;
        }
        recording(requests, |_, lines| {
            assert_eq!(
                Vec::from_iter(lines.iter().map(outline)),
                [
                    "POST /echo hello Some((200, None))",
                    "POST /admin/x hello Some((303, Some(\"/login\")))",
                    "GET /slow  Some((200, None))",
                ]
            );
        });
    }
}
