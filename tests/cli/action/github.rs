//! A mock of GitHub's API for one pull request's comments, at the paths of GitHub Enterprise Server.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

pub const REPOSITORY: &str = "owner/skills";
pub const TOKEN: &str = "dummy-github-token-0123456789";
pub const BOT: &str = "github-actions[bot]";
const ISSUES: &str = "/api/v3/repos/owner/skills/issues";

pub struct GitHub {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// The author and the body of each. A comment's id is its position.
    pub comments: Vec<(&'static str, String)>,
    /// Each answers one request, in place of the true answer.
    pub faults: VecDeque<Fault>,
    /// The method and the path of each.
    pub requests: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Fault {
    /// What the request's method and path start with.
    pub on: &'static str,
    pub status: u16,
    pub body: &'static str,
    pub header: Option<(&'static str, &'static str)>,
    /// Whether the request takes effect all the same.
    pub is_carried_out: bool,
}

impl Default for GitHub {
    fn default() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let github = Self { server: Arc::clone(&server), state: Arc::default() };
        let state = Arc::clone(&github.state);
        thread::spawn(move || {
            for request in server.incoming_requests() {
                state.lock().unwrap().serve(request);
            }
        });
        github
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl GitHub {
    /// The runner's variables that name them.
    pub fn addresses(&self) -> [(&'static str, String); 3] {
        let top = format!("http://{}", self.server.server_addr());
        [
            ("GITHUB_API_URL", format!("{top}/api/v3")),
            ("GITHUB_GRAPHQL_URL", format!("{top}/api/graphql")),
            ("GITHUB_SERVER_URL", "https://github.example".into()),
        ]
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Those of the comments that the token wrote.
    pub fn bodies(&self) -> Vec<String> {
        let state = self.state();
        let own = state.comments.iter().filter(|(author, _)| *author == BOT);
        own.map(|(_, body)| body.clone()).collect()
    }

    #[track_caller]
    pub fn only(&self) -> String {
        let mut bodies = self.bodies();
        assert_eq!(bodies.len(), 1, "{bodies:?}");
        bodies.remove(0)
    }
}

impl State {
    fn serve(&mut self, mut request: Request) {
        let line = format!("{} {}", request.method(), request.url());
        self.requests.push(line.clone());
        let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let login = request.headers().iter().find(|header| header.field.equiv("Authorization"));
        let is_known = login.is_some_and(|header| header.value == format!("Bearer {TOKEN}"));
        let fault = self.faults.pop_front_if(|fault| line.starts_with(fault.on));
        let (status, answer) = match fault {
            Some(fault) if !fault.is_carried_out => (0, Value::Null),
            _ if is_known => self.answer(&line, &sent),
            _ => (401, json!({"message": "Bad credentials"})),
        };
        let (status, body) =
            fault.map_or((status, answer.to_string()), |fault| (fault.status, fault.body.into()));
        let mut response = Response::from_string(body).with_status_code(status);
        if let Some((name, value)) = fault.and_then(|fault| fault.header) {
            response.add_header(Header::from_bytes(name, value).unwrap());
        }
        request.respond(response).unwrap();
    }

    fn answer(&mut self, line: &str, sent: &Value) -> (u16, Value) {
        let body = sent["body"].as_str().unwrap_or_default().to_owned();
        let number_after = |start: String| line.strip_prefix(&start)?.parse::<usize>().ok();
        if body.chars().count() > 65_536 {
            (422, json!({"message": "Validation Failed"}))
        } else if line == "POST /api/graphql" && sent["query"] == "{ viewer { login } }" {
            (200, json!({"data": {"viewer": {"login": BOT}}}))
        } else if line == format!("POST {ISSUES}/7/comments") {
            self.comments.push((BOT, body));
            (201, self.comment(self.comments.len() - 1))
        } else if let Some(id) = number_after(format!("PATCH {ISSUES}/comments/")) {
            // As on GitHub, a token that may write can edit anyone's comment.
            self.comments[id].1 = body;
            (200, self.comment(id))
        } else if let Some(page) =
            number_after(format!("GET {ISSUES}/7/comments?per_page=100&page="))
        {
            let ids = (0..self.comments.len()).skip((page - 1) * 100).take(100);
            (200, ids.map(|id| self.comment(id)).collect())
        } else {
            (404, json!({"message": "Not Found"}))
        }
    }

    fn comment(&self, id: usize) -> Value {
        let (author, body) = &self.comments[id];
        // A deleted account is null.
        let user = (!author.is_empty()).then(|| json!({"login": author}));
        let url = format!("https://github.example/{REPOSITORY}/pull/7#issuecomment-{id}");
        json!({"id": id, "user": user, "body": body, "html_url": url})
    }
}
