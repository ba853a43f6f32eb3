//! Drives a real Chromium through its DevTools protocol on a pipe.

use crate::harness::Fixture;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    sent: u64,
}

impl Browser {
    pub fn open(fixture: &Fixture, page: &str) -> Browser {
        // Chromium refuses to run as root with its sandbox, as in a container.
        let line = "exec chromium --headless --no-sandbox --disable-background-networking --user-data-dir=profile \
                    --remote-debugging-pipe about:blank 3<&0 4>&1 </dev/null >chromium.log 2>&1";
        let mut shell = fixture.program("sh");
        let mut process = shell.args(["-c", line]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser { process, replies, session: None, sent: 0 };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": tab, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        browser.load(Path::new(page));
        browser
    }

    /// Waits until the script gives this value.
    pub fn shows(&mut self, script: &str, expected: impl Into<Value>) {
        let (expected, start) = (expected.into(), Instant::now());
        while self.value(script) != expected && start.elapsed() < Duration::from_secs(30) {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.value(script), expected, "{script}");
    }

    /// Gives the page this width in CSS pixels.
    pub fn resize(&mut self, width: u32) {
        let screen = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.shows("innerWidth", width);
    }

    /// Goes to the page in this file.
    pub fn load(&mut self, file: &Path) {
        self.call("Page.navigate", json!({"url": format!("file://{}", file.display())}));
        self.shows(
            &format!(
                "location.pathname.endsWith({}) && document.readyState",
                json!(file.file_name().unwrap().to_str())
            ),
            "complete",
        );
    }

    /// Clicks with the mouse in the middle of an element, which is first scrolled into view.
    pub fn click(&mut self, element: &str) {
        self.value(&format!("{element}.scrollIntoView({{block: 'center'}})"));
        let middle = self.value(&format!(
            "(box => [box.x + box.width / 2, box.y + box.height / 2])({element}.getBoundingClientRect())"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Replaces the text of the page's search.
    pub fn search(&mut self, text: &str) {
        self.value("(input => { input.focus(); input.select() })(document.getElementById('search'))");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Asserts that nothing covers an element, and that it is on the screen.
    pub fn has_in_view(&mut self, element: &str) {
        let on_top = "document.elementFromPoint(box.x + 3, box.y + 5)";
        self.shows(&format!("(one => (box => one.contains({on_top}))(one.getClientRects()[0]))({element})"), true);
    }

    /// The focus must be plain to see there.
    pub fn tab_to(&mut self, selector: &str) {
        let reached = (0..500).any(|_| {
            self.press("Tab", 9, "");
            self.value(&format!("document.activeElement.matches({})", json!(selector))) == true
        });
        assert!(reached, "the tab key never reaches {selector}");
        self.shows("getComputedStyle(document.activeElement).outlineStyle !== 'none'", true);
    }

    pub fn enter(&mut self) {
        self.press("Enter", 13, "\r");
    }

    pub fn escape(&mut self) {
        self.press("Escape", 27, "");
    }

    pub fn write(&mut self, text: &str) {
        for letter in text.chars() {
            self.press(&letter.to_string(), letter.to_ascii_uppercase().into(), &letter.to_string());
        }
    }

    fn press(&mut self, key: &str, code: u32, text: &str) {
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn value(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"].take()
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.sent += 1;
        let mut request = json!({"id": self.sent, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        let messages = self.replies.by_ref().split(0);
        let mut messages = messages.map(|message| serde_json::from_slice::<Value>(&message.unwrap()).unwrap());
        messages.find(|reply| reply["id"] == self.sent).expect("Chromium has ended")["result"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // This closes the pipe, on which Chromium ends.
        self.process.wait().ok();
    }
}
