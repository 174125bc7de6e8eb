//! The tests that the service came with.

mod common;

use adversarial_macros::adversarial_case;
use common::Client;
use serde_json::{Value, json};

#[tokio::test]
async fn lists_the_contacts_asked_for() {
    let ids = json!({ "ids": [7, 3] });
    let (status, contacts) = Client::new().send("POST /orgs/1/contacts/list", ids).await;
    assert_eq!(status, 200);
    assert_eq!(
        [&contacts[0]["name"], &contacts[1]["name"]],
        ["Contact 7", "Contact 3"]
    );
}

#[adversarial_case("list_contacts/ids/empty")]
#[tokio::test]
async fn no_ids_list_no_contacts() {
    let answer = Client::new()
        .send("POST /orgs/1/contacts/list", json!({ "ids": [] }))
        .await;
    assert_eq!(answer, (200, json!([])));
}

#[adversarial_case("get_contact/org_id/wrong-tenant")]
#[tokio::test]
async fn another_organisation_looks_like_none() {
    let client = Client::new();
    let foreign = client.send("GET /orgs/2/contacts/501", Value::Null).await;
    assert_eq!(foreign.0, 404);
    assert_eq!(
        foreign,
        client.send("GET /orgs/9/contacts/501", Value::Null).await
    );
}

#[adversarial_case("create_contact/-/double-submit")]
#[tokio::test]
async fn a_contact_is_created_once() {
    let (client, new) = (Client::new(), json!({ "name": "New contact" }));
    assert_eq!(
        client.send("POST /orgs/1/contacts", new.clone()).await.0,
        201
    );
    assert_eq!(client.send("POST /orgs/1/contacts", new).await.0, 409);
}
