//! Headless Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --remote-debugging-pipe";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    tab: Value,
    last_id: u64,
    has_loaded: bool,
    /// Exceptions, and what the Content-Security-Policy refused.
    pub complaints: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let is_root = rustix::process::geteuid().is_root();
        // It reads commands from descriptor 3, and answers on 4.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"])
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (sender, messages) = channel();
        let answers = BufReader::new(child.stdout.take().unwrap()).split(0);
        std::thread::spawn(move || {
            (answers.map_while(Result::ok))
                .try_for_each(|message| sender.send(serde_json::from_slice(&message).unwrap()))
        });
        let mut browser = Self {
            child,
            messages,
            tab: Value::Null,
            last_id: 0,
            has_loaded: false,
            complaints: Vec::new(),
            _profile: profile,
        };
        let mut target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        target["flatten"] = true.into();
        browser.tab = browser.call("Target.attachToTarget", target)["sessionId"].take();
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let screen = json!({"width": 1400, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
    }

    pub fn open(&mut self, page: &Path) {
        let url = format!("file://{}", page.display());
        // The load of the page before must not be taken for this one's.
        self.value("0");
        self.has_loaded = false;
        self.call("Page.navigate", json!({"url": url}));
        while !self.has_loaded {
            self.receive();
        }
    }

    /// The value of a JavaScript expression, once the events so far have been handled.
    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Value {
        let later = "new Promise((go) => requestAnimationFrame(() => setTimeout(go)))";
        let expression = format!("{later}.then(() => {expression})");
        let request =
            json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        answer["result"]["value"].take()
    }

    /// The text of each element that matches and can be seen.
    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts =
            format!("{all}.filter((it) => it.checkVisibility()).map((it) => it.textContent)");
        serde_json::from_value(self.value(&texts)).unwrap()
    }

    /// With the mouse, so that a link which something covers is not followed.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let element = format!("document.querySelector({})", json!(selector));
        self.value(&format!(
            "{element}.scrollIntoView({{block: 'center', inline: 'center'}})"
        ));
        let place = self.value(&format!("{element}.getBoundingClientRect().toJSON()"));
        let [x, y] = ["x", "y"].map(|side| place[side].as_f64().unwrap() + 5.0);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        self.call(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": key}),
        );
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn send(&mut self, method: &str, params: Value) -> std::io::Result<()> {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": params});
        if !self.tab.is_null() {
            request["sessionId"] = self.tab.clone();
        }
        (self.child.stdin.as_mut().unwrap()).write_all(format!("{request}\0").as_bytes())
    }

    fn receive(&mut self) -> Value {
        let message = (self.messages.recv_timeout(PATIENCE)).expect("Chromium answers");
        match message["method"].as_str() {
            Some("Page.loadEventFired") => self.has_loaded = true,
            Some("Runtime.exceptionThrown" | "Log.entryAdded") => {
                self.complaints.push(message.clone());
            }
            _ => {}
        }
        message
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.tab = Value::Null;
        _ = self.send("Browser.close", json!({}));
        while self.messages.recv_timeout(Duration::from_secs(5)).is_ok() {}
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
