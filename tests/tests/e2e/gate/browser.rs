//! A headless chromium, driven through WebDriver on the loopback interface.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use serde_json::{Value, json};

pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";

pub const UP: &str = "\u{e013}";

/// Widths and heights.
pub const DESKTOP: (u32, u32) = (1280, 800);
pub const PHONE: (u32, u32) = (375, 700);

/// One test's turn at the browser.
pub struct Browser {
    session: Arc<Session>,
    _turn: MutexGuard<'static, ()>,
}

/// Chromium is slow to start, so it lives for as long as any test uses it or waits for it.
struct Session {
    driver: Child,
    url: String,
}

impl Browser {
    /// Opens a file, at the size of a desktop.
    pub fn open(page: &Path) -> Self {
        static RUNNING: Mutex<Weak<Session>> = Mutex::new(Weak::new());
        static TURN: Mutex<()> = Mutex::new(());
        let mut running = RUNNING.lock().unwrap();
        let session = running
            .upgrade()
            .unwrap_or_else(|| Arc::new(Session::start()));
        *running = Arc::downgrade(&session);
        drop(running);
        let browser = Self {
            session,
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
        };
        browser.console();
        browser.load(page, DESKTOP);
        browser
    }

    /// Loads a file afresh, in a window of this size. Its name may end in a fragment.
    pub fn load(&self, page: &Path, (width, height): (u32, u32)) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.emulate("setDeviceMetricsOverride", size);
        for url in ["about:blank".into(), format!("file://{}", page.display())] {
            self.session.post("/url", json!({ "url": url }));
        }
    }

    /// Presses `back`, `forward` or `refresh`.
    pub fn go(&self, button: &str) {
        self.session.post(&format!("/{button}"), json!({}));
        self.settle();
    }

    /// Clicks on the first element that a selector finds.
    pub fn click(&self, selector: &str) {
        let found = self.session.post(
            "/element",
            json!({ "using": "css selector", "value": selector }),
        );
        let element = found.as_object().unwrap().values().next().unwrap();
        self.session.post(
            &format!("/element/{}/click", element.as_str().unwrap()),
            json!({}),
        );
        self.settle();
    }

    /// Some events, such as `hashchange`, are queued.
    fn settle(&self) {
        self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    }

    fn emulate(&self, command: &str, params: Value) {
        let command = json!({ "cmd": format!("Emulation.{command}"), "params": params });
        self.session.post("/goog/cdp/execute", command);
    }

    /// The value of a JavaScript expression.
    pub fn value(&self, expression: &str) -> Value {
        self.session.post(
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    /// The text of every element that a selector finds.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let texts = format!(
            "[...document.querySelectorAll({})].map(element => element.textContent)",
            json!(selector)
        );
        serde_json::from_value(self.value(&texts)).unwrap()
    }

    /// Presses these keys in turn.
    pub fn press(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| {
            ["keyDown", "keyUp"].map(|motion| json!({ "type": motion, "value": key }))
        });
        let keyboard =
            json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(strokes) });
        self.session
            .post("/actions", json!({ "actions": [keyboard] }));
        self.settle();
    }

    /// Makes the page believe that its reader prefers `light` or `dark`.
    pub fn prefer(&self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.emulate("setEmulatedMedia", features);
    }

    /// What the console has shown: script errors, and loads that were refused.
    pub fn console(&self) -> Value {
        self.session.post("/se/log", json!({ "type": "browser" }))
    }
}

impl Session {
    fn start() -> Self {
        let mut command = Command::new("chromedriver");
        let driver = command.arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut session = Self {
            driver: driver.expect("chromedriver is on PATH"),
            url: String::new(),
        };
        let lines = BufReader::new(session.driver.stdout.as_mut().unwrap()).lines();
        let port = lines.map(Result::unwrap).find_map(|line| {
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse::<u16>()
                .ok()
        });
        session.url = format!(
            "http://127.0.0.1:{}/session",
            port.expect("chromedriver starts")
        );

        let mut arguments = vec![
            "--headless",
            "--disable-background-networking",
            "--disable-gpu",
        ];
        // Chromium's sandbox refuses to start as root.
        if Command::new("id")
            .arg("-u")
            .output()
            .is_ok_and(|id| id.stdout == b"0\n")
        {
            arguments.push("--no-sandbox");
        }
        let wanted = json!({ "goog:chromeOptions": { "args": arguments }, "goog:loggingPrefs": { "browser": "ALL" } });
        let opened = session.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        session.url += &format!("/{}", opened["sessionId"].as_str().unwrap());
        session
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

impl Drop for Session {
    fn drop(&mut self) {
        _ = agent().delete(&self.url).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
