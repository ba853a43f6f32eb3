//! Tests the channel against a real JVM, and against shell scripts that stand for faulty workers.

use super::*;
use crate::jvm::jdk::Jdk;
use crate::system::files;
use serde_json::json;

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event {
    Echo { texts: Vec<String>, numbers: Vec<i64> },
}

#[track_caller]
fn assert_own_error<T>(result: Result<T>, cause: &str) {
    let (message, status) = errors::explain(&result.err().expect("it is an error"));
    assert!(message.contains(cause) && message.contains(MISMATCH_REMEDY), "{message}");
    assert_eq!(status, 3);
}

#[test]
fn a_real_jvm_reads_requests_strictly_and_its_events_arrive_whatever_else_it_prints() {
    let folder = tempfile::tempdir().unwrap();
    let [source, classes, log] = ["Echo.java", "classes", "log"].map(|name| folder.path().join(name));
    files::write(&source, include_str!("Echo.java")).unwrap();
    let jdk = Jdk::find(None).unwrap();
    let options = ["-sourcepath".into(), std::path::absolute("runtime/src/main/java").unwrap().display().to_string()];
    let compiled = jdk.compile(&[source], &[], &options, &classes, &log).unwrap();
    assert!(compiled.succeeded, "{:?}", compiled.lines);
    let ask = |request: serde_json::Value| {
        let mut java = jdk.java();
        java.arg("-cp").arg(&classes).arg("Echo");
        let mut worker = Worker::start(java, &log).unwrap();
        worker.send(&request).unwrap();
        (worker.reply_within::<Event>(PATIENCE), worker)
    };

    // The last text is larger than a pipe's buffer, so the other thread gets to print in the middle of the event.
    let texts = ["", "a=b,&c+%20\n\"ü😀", &" ".repeat(200_000)].map(String::from).to_vec();
    let nested = json!([{"number": -1}, {"number": 2}]);
    let (reply, mut worker) = ask(json!({"texts": texts, "nested": nested, "prints_meanwhile": true}));
    assert!(matches!(reply.unwrap(), Reply::Event(event) if event == Event::Echo { texts, numbers: vec![-1, 2] }));
    let ended = worker.process.finish(PATIENCE, Some(Instant::now() + PATIENCE)).unwrap();
    assert!(ended.output.succeeded, "the JVM halts when its input closes");

    let misspelt = json!({"text": [], "nested": [], "prints_meanwhile": false});
    assert_own_error(ask(misspelt).0, "refused a request: the key `texts` is missing");
    let surplus = json!({"texts": null, "nested": [], "prints_meanwhile": false, "more": null});
    assert_own_error(ask(surplus).0, "refused a request: the key `more` is unknown");
}

#[test]
fn a_request_that_the_line_cannot_hold_is_refused() {
    assert_eq!(request::encode(&json!({"a": [], "b": "", "c": [1.5, true]})).unwrap(), "a=&b=,&c=1%2E5,true,");
    assert!(request::encode(&json!({"a": [[1]]})).unwrap_err().to_string().contains("`a`"));
}

#[cfg(unix)]
mod faulty_workers {
    use super::*;

    fn first_reply(greeting: serde_json::Value, line: &str) -> Result<Reply<Event>> {
        let (folder, mut printer) = (tempfile::tempdir().unwrap(), Command::new("printf"));
        printer.args(["%s\\n", &format!("{GREETING_MARKER}{}", json!({"ready": greeting})), line]);
        Worker::start(printer, &folder.path().join("log"))?.reply_within(PATIENCE)
    }

    fn reply_to(line: &str) -> Result<Reply<Event>> {
        first_reply(json!({"protocol": PROTOCOL, "marker": "@m"}), line)
    }

    #[test]
    fn another_version_of_the_protocol_is_named() {
        assert_own_error(first_reply(json!({"protocol": 999, "marker": "@m"}), ""), "speaks version 999");
        assert_own_error(first_reply(json!({}), ""), "speaks an unknown version");
    }

    #[test]
    fn a_garbled_or_unknown_event_is_an_error_and_not_the_death_of_a_test() {
        assert_own_error(reply_to(r#"@m {"echo":."#), "can't read");
        assert_own_error(reply_to(r#"@m {"ecko":{}}."#), "unknown variant `ecko`");
        assert_own_error(reply_to(r#"@m {"echo":{"texts":[]}}."#), "missing field `numbers`");
        assert_own_error(reply_to(r#"@m {"echo":{"texts":[],"numbers":[],"more":1}}."#), "unknown field `more`");
    }

    #[test]
    fn a_jvm_that_ends_in_the_middle_of_an_event_has_died() {
        assert!(matches!(reply_to(r#"@m {"echo":+"#).unwrap(), Reply::Died(_)));
    }
}
