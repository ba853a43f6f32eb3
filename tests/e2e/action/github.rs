//! Stands in for GitHub on loopback: it serves a release's files, one pull request and that request's comments.

use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use tiny_http::{Request, Response, Server};

pub const TOKEN: &str = "token-that-can-write";
pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub struct Github {
    pub url: String,
    pub comments: Arc<Mutex<Vec<Value>>>,
    server: Arc<Server>,
}

impl Github {
    pub fn start(release: PathBuf) -> Github {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let github = Github {
            url: format!("http://{}", server.server_addr()),
            comments: Arc::default(),
            server: server.clone(),
        };
        let comments = github.comments.clone();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let download = format!("/team/jmhmin/releases/download/v{}/", env!("CARGO_PKG_VERSION"));
                let answer = match request.url().strip_prefix(&download) {
                    Some(name) => std::fs::read(release.join(name)).or(Err(404)),
                    None => call(&mut request, &mut comments.lock().unwrap()).map(|value| value.to_string().into()),
                };
                let status = answer.as_ref().map_or_else(|status| *status, |_| 200);
                request.respond(Response::from_data(answer.unwrap_or_default()).with_status_code(status)).unwrap();
            }
        });
        github
    }
}

impl Drop for Github {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn call(request: &mut Request, comments: &mut Vec<Value>) -> Result<Value, u16> {
    let mut headers = request.headers().iter();
    if !headers.any(|header| header.field.equiv("Authorization") && header.value == format!("Bearer {TOKEN}")) {
        return Err(403);
    }
    let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let url = percent_encoding::percent_decode_str(request.url()).decode_utf8_lossy();
    let (path, query) = url.split_once('?').unwrap_or((&url, ""));
    let parts = Vec::from_iter(path.strip_prefix("/repos/team/library/").ok_or(404_u16)?.split('/'));
    match (request.method().as_str(), &parts[..]) {
        ("GET", ["pulls"]) if query.ends_with("head=stranger:a&b") => {
            Ok(json!([{"number": 7, "head": {"sha": COMMIT}}]))
        }
        ("GET", ["issues", "7", "comments"]) => {
            let page: usize = query.strip_prefix("per_page=100&page=").ok_or(422_u16)?.parse().unwrap();
            Ok(comments.iter().skip(100 * (page - 1)).take(100).cloned().collect())
        }
        ("POST", ["issues", "7", "comments"]) => {
            comments
                .push(json!({"id": comments.len(), "user": {"login": "github-actions[bot]"}, "body": sent["body"]}));
            Ok(json!({}))
        }
        ("PATCH", ["issues", "comments", id]) => {
            comments[id.parse::<usize>().unwrap()]["body"] = sent["body"].clone();
            Ok(json!({}))
        }
        _ => Err(404),
    }
}
