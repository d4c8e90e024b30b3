//! Headless Chromium, driven with real key presses and clicks over its `DevTools` pipe.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::*;
use bt_inspect::Replay;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::output_path;

/// Only so that a hung browser fails the test.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// Chromium wants the pipe on descriptors 3 and 4, which a shell can arrange.
const LAUNCH: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
];

/// One open page. The test fails if it throws, logs an error, or asks for any other file.
/// Only a live page may ask its program for ticks, and fail to get them.
pub(crate) struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    last_id: u64,
    is_loaded: bool,
    is_downloaded: bool,
    /// How often the page has asked whether the reader means to leave.
    pub questions: u32,
    /// When the last command was sent. A live page is never silent, so silence is no sign of a hang.
    sent: Instant,
    /// Where a live page gets its ticks.
    feed: Option<String>,
    _profile: TempDir,
}

impl Browser {
    pub(crate) fn open(name: &str, replay: Replay<'_>) -> Self {
        let path = output_path(name).with_extension("html");
        replay.save(&path).unwrap();
        Self::open_file(&path)
    }

    pub(crate) fn open_file(path: &Path) -> Self {
        Self::visit(&format!("file://{}", path.display()), None)
    }

    pub(crate) fn open_live(address: SocketAddr) -> Self {
        let url = format!("http://{address}/");
        Self::visit(&url, Some(format!("{url}ticks/")))
    }

    fn visit(url: &str, feed: Option<String>) -> Self {
        let mut browser = Self::launch();
        browser.feed = feed;
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Log", "Network", "Page", "Runtime"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Performance.enable", json!({ "timeDomain": "threadTicks" }));
        browser.call(
            "Emulation.setTimezoneOverride",
            json!({ "timezoneId": "UTC" }),
        );
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
        );
        browser.resize(1280, 800);
        browser.load("Page.navigate", json!({ "url": url }));
        browser
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub(crate) fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub(crate) fn eval(&mut self, expression: &str) -> Value {
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert_eq!(answer["exceptionDetails"], Value::Null, "in {expression}");
        answer["result"]["value"].take()
    }

    /// A property, such as `dataset.state`, of each element that matches `selector`.
    pub(crate) fn all(&mut self, selector: &str, property: &str) -> Vec<String> {
        let elements = format!("[...document.querySelectorAll({selector:?})]");
        let values = self.eval(&format!(
            "{elements}.map((found) => String(found.{property}))"
        ));
        serde_json::from_value(values).unwrap()
    }

    /// The text of the one element that matches `selector`.
    pub(crate) fn text(&mut self, selector: &str) -> String {
        let [text] = self.all(selector, "innerText").try_into().expect(selector);
        text
    }

    /// Returns once the JavaScript expression `condition` holds.
    pub(crate) fn wait_for(&mut self, condition: &str) {
        self.eval(&format!(
            "(async () => {{ while (!({condition})) await new Promise(requestAnimationFrame) }})()"
        ));
    }

    /// Presses a key, such as `"End"` or `"Shift+ArrowLeft"`.
    pub(crate) fn press(&mut self, key: &str) {
        let (modifiers, key) = key.strip_prefix("Shift+").map_or((0, key), |key| (8, key));
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            _ if key.len() == 1 => (0, key),
            _ => (0, ""),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({
                "type": kind, "key": key, "modifiers": modifiers, "text": text, "windowsVirtualKeyCode": code,
            });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        text.chars().for_each(|key| self.press(&key.to_string()));
    }

    /// Clicks a button that saves a file called `name`, and returns where that is.
    pub(crate) fn download(&mut self, selector: &str, name: &str) -> PathBuf {
        let path = output_path(name);
        let _ = fs::remove_file(&path);
        let folder = json!({ "behavior": "allow", "downloadPath": path.parent() });
        self.call("Page.setDownloadBehavior", folder);
        self.is_downloaded = false;
        self.click(selector);
        while !self.is_downloaded {
            self.receive();
        }
        path
    }

    pub(crate) fn click(&mut self, selector: &str) {
        self.drag(selector, 0.5, 0.5);
    }

    /// Drags across an element, between two fractions of its width.
    pub(crate) fn drag(&mut self, selector: &str, from: f64, to: f64) {
        let [left, top, width, height] = self.area(selector);
        self.drag_between(left + width * from, left + width * to, top + height / 2.0);
    }

    /// The left, top, width and height of an element, once it is scrolled into view.
    pub(crate) fn area(&mut self, selector: &str) -> [f64; 4] {
        let element = format!("document.querySelector({selector:?})");
        self.eval(&format!(
            "{element}.scrollIntoView({{ block: 'nearest', inline: 'nearest' }})"
        ));
        let area = self.eval(&format!("{element}.getBoundingClientRect().toJSON()"));
        ["x", "y", "width", "height"].map(|side| area[side].as_f64().unwrap())
    }

    pub(crate) fn drag_between(&mut self, from: f64, to: f64, y: f64) {
        for (kind, x) in [
            ("mousePressed", from),
            ("mouseMoved", to),
            ("mouseReleased", to),
        ] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": 1, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// What the page's main thread has used so far. A busy machine disturbs it less than the clock.
    pub(crate) fn processor_time(&mut self) -> Duration {
        let answer = self.call("Performance.getMetrics", json!({}));
        let mut metrics = answer["metrics"].as_array().unwrap().iter();
        let tasks = metrics
            .find(|metric| metric["name"] == "TaskDuration")
            .unwrap();
        Duration::from_secs_f64(tasks["value"].as_f64().unwrap())
    }

    pub(crate) fn screenshot(&mut self, name: &str) {
        let image = self.call("Page.captureScreenshot", json!({}));
        let image = BASE64_STANDARD
            .decode(image["data"].as_str().unwrap())
            .unwrap();
        fs::write(output_path(name).with_extension("png"), image).unwrap();
    }

    fn launch() -> Self {
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let (sender, messages) = mpsc::channel();
        let pipe = BufReader::new(process.stdout.take().unwrap());
        thread::spawn(move || {
            let mut messages = pipe
                .split(0)
                .map_while(|bytes| serde_json::from_slice(&bytes.ok()?).ok());
            messages.try_for_each(|message| sender.send(message))
        });
        Self {
            process,
            messages,
            session: None,
            last_id: 0,
            is_loaded: false,
            is_downloaded: false,
            questions: 0,
            sent: Instant::now(),
            feed: None,
            _profile: profile,
        }
    }

    fn load(&mut self, method: &str, params: Value) {
        self.is_loaded = false;
        self.call(method, params);
        while !self.is_loaded {
            self.receive();
        }
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let id = self.last_id;
        loop {
            let mut message = self.receive();
            if message["id"] == id {
                assert_eq!(message["error"], Value::Null, "from {method}");
                return message["result"].take();
            }
        }
    }

    fn send(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.sent = Instant::now();
        let mut message = json!({ "id": self.last_id, "method": method });
        message["params"] = params;
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        // A browser that has gone is reported by `receive`.
        let pipe = self.process.stdin.as_mut().unwrap();
        let _ = pipe.write_all(format!("{message}\0").as_bytes());
    }

    fn receive(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE.saturating_sub(self.sent.elapsed()));
        let message = message.expect("`chromium` should be on the PATH, and answer");
        let params = &message["params"];
        let url = params["request"]["url"]
            .as_str()
            .or(params["entry"]["url"].as_str());
        let is_feed = url
            .zip(self.feed.as_ref())
            .is_some_and(|(url, feed)| url.starts_with(feed));
        match message["method"].as_str() {
            Some("Log.entryAdded" | "Network.requestWillBeSent") if is_feed => {}
            Some("Page.downloadProgress") => self.is_downloaded |= params["state"] == "completed",
            Some("Page.javascriptDialogOpening") => {
                self.questions += 1;
                self.send("Page.handleJavaScriptDialog", json!({ "accept": true }));
            }
            Some("Page.loadEventFired") => self.is_loaded = true,
            Some("Runtime.exceptionThrown") => panic!("the page threw {params:#}"),
            Some("Log.entryAdded") => assert_ne!(params["entry"]["level"], "error", "{params:#}"),
            Some("Network.requestWillBeSent") => {
                assert_eq!(params["type"], "Document", "{params:#}");
            }
            _ => {}
        }
        message
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        self.send("Browser.close", json!({}));
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
