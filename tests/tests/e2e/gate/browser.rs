//! A headless chromium, driven through WebDriver on the loopback interface.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";

pub struct Browser {
    driver: Child,
    url: String,
}

impl Browser {
    /// Opens a file in a new browser.
    pub fn open(page: &Path) -> Self {
        let mut command = Command::new("chromedriver");
        let driver = command.arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut browser = Self {
            driver: driver.expect("chromedriver is on PATH"),
            url: String::new(),
        };
        let lines = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines();
        let port = lines.map(Result::unwrap).find_map(|line| {
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse::<u16>()
                .ok()
        });
        browser.url = format!(
            "http://127.0.0.1:{}/session",
            port.expect("chromedriver starts")
        );

        let mut arguments = vec![
            "--headless",
            "--window-size=1400,900",
            "--disable-background-networking",
        ];
        // Chromium's sandbox refuses to start as root.
        if Command::new("id")
            .arg("-u")
            .output()
            .is_ok_and(|it| it.stdout == b"0\n")
        {
            arguments.push("--no-sandbox");
        }
        let wanted = json!({ "goog:chromeOptions": { "args": arguments }, "goog:loggingPrefs": { "browser": "ALL" } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.post(
            "/url",
            json!({ "url": format!("file://{}", page.display()) }),
        );
        browser
    }

    /// The value of a JavaScript expression.
    pub fn value(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    /// The text of every element that a selector finds.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let texts = format!(
            "[...document.querySelectorAll({})].map(it => it.textContent)",
            json!(selector)
        );
        serde_json::from_value(self.value(&texts)).unwrap()
    }

    /// Presses these keys in turn.
    pub fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({ "type": it, "value": key })));
        let keyboard =
            json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes) });
        self.post("/actions", json!({ "actions": [keyboard] }));
        // Some events, such as a details element's `toggle`, are queued.
        self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    }

    /// Makes the page believe that its reader prefers `light` or `dark`.
    pub fn prefer(&self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.post(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setEmulatedMedia", "params": features }),
        );
    }

    /// What the console has shown: script errors, and loads that were refused.
    pub fn console(&self) -> Value {
        self.post("/se/log", json!({ "type": "browser" }))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let answer = agent()
            .post(format!("{}{path}", self.url))
            .send(body.to_string());
        let (head, mut body) = answer.unwrap().into_parts();
        let mut answer: Value = serde_json::from_reader(body.as_reader()).unwrap();
        assert!(head.status.is_success(), "{path}: {answer}");
        answer["value"].take()
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .build()
        .into()
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = agent().delete(&self.url).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
