//! Fixtures of an actix-web app and of a closure.

use actix_web::dev::Service;
use actix_web::{App, HttpRequest, error, test, web};
use adversarial_runtime::plan::{Actor, Fixture, Request, Response};

async fn echo(request: HttpRequest, id: web::Path<String>, body: String) -> String {
    let cookie = request
        .headers()
        .get("cookie")
        .map(|value| value.to_str().unwrap());
    format!("{id} {} {cookie:?} {body}", request.query_string())
}

#[actix_web::test]
async fn an_actix_app_gets_the_whole_request_and_its_middleware_may_refuse() {
    let app = App::new()
        .route("/notes/{id}", web::put().to(echo))
        .wrap_fn(|request, next| {
            let answer = request
                .headers()
                .contains_key("cookie")
                .then(|| next.call(request));
            async {
                answer
                    .ok_or_else(|| error::ErrorUnauthorized("who are you?"))?
                    .await
            }
        });
    let alice = Actor::new("alice")
        .cookie("a", "1")
        .cookie("b", "2")
        .owns("notes", ["x y"]);
    let fixture = Fixture::actix(test::init_service(app).await).actor(alice);
    let id = fixture.id("alice", "note", 0);
    let request = Request::new("PUT", format!("/notes/{id}?c=3")).with_body(format!("{id:#}"));

    let reply = fixture.send("alice", request.clone()).await;
    assert_eq!(reply.body.text(), Some(r#"x y c=3 Some("a=1; b=2") "x y""#));
    assert_eq!(
        reply.headers.get("content-type"),
        Some("text/plain; charset=utf-8")
    );
    assert_eq!(fixture.send("anonymous", request).await.status, 401);
}

#[tokio::test]
async fn an_impostor_has_credentials_of_the_same_form() {
    let fixture = Fixture::closure(|request: Request| async move {
        let sent = ["authorization", "x-user"].map(|name| request.headers.get(name).unwrap());
        Response::new(200).with_body(sent.join(", "))
    })
    .actor(
        Actor::new("alice")
            .bearer("head.claims.signature9")
            .header("X-User", "1"),
    );
    let reply = fixture
        .send("impostor of alice", Request::new("GET", "/"))
        .await;
    assert_eq!(
        reply.body.text(),
        Some("Bearer head.claims.sihobuvsf0, 100000000")
    );
}
