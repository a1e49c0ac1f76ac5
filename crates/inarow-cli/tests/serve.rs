//! `inarow serve` over real connections. The page itself is tested in `browser-tests`.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start() -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        let mut child =
            command.args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let host = line.trim().trim_start_matches("http://").trim_end_matches('/').to_owned();
        Server { child, host }
    }

    fn send(&self, target: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{target} HTTP/1.1\r\n{headers}\r\nConnection: close");
        let request = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn begin(&self, path: &str, body: &str) -> TcpStream {
        self.send(&format!("POST /api/{path}"), &format!("Host: {}", self.host), body)
    }

    /// Begins a request, and waits until the server takes it up, which it shows by asking for the body.
    fn occupy(&self, path: &str, body: &str) -> TcpStream {
        let headers = format!("Host: {}\r\nExpect: 100-continue", self.host);
        let stream = self.send(&format!("POST /api/{path}"), &headers, body);
        let mut status = String::new();
        BufReader::new(&stream).read_line(&mut status).unwrap();
        assert_eq!(status.trim(), "HTTP/1.1 100 Continue");
        stream
    }

    fn ask(&self, path: &str, body: &str) -> (u16, Value) {
        let (status, text) = reply(self.begin(path, body));
        (status, serde_json::from_str(text.split_once("\r\n\r\n").unwrap().1).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn reply(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    (text[9..12].parse().unwrap(), text)
}

#[test]
fn serves_only_its_own_host_and_origin() {
    let server = Server::start();
    let host = &server.host;
    assert!(host.starts_with("127.0.0.1:"));
    for (headers, expected) in [
        (format!("Host: {host}"), 200),
        (format!("Host: {}", host.replace("127.0.0.1", "localhost")), 200),
        (format!("Host: {host}\r\nOrigin: http://{host}"), 200),
        (format!("Host: {}", host.replace("127.0.0.1", "other.invalid")), 403),
        (format!("Host: {host}\r\nOrigin: http://other.invalid"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
    ] {
        let (status, text) = reply(server.send("GET /", &headers, ""));
        assert_eq!(status, expected, "{headers}");
        assert!(text.contains("content-security-policy: default-src 'self'"));
    }
}

#[test]
fn describes_a_position_at_any_move() {
    let record = r#"{"board": ["X..", "...", "..."], "moves": [[1, 1], "pass", "c1"]}"#;
    let (_, view) = Server::start().ask("position?at=1", record);
    assert_eq!(view["record"]["a"], json!(["a3"]));
    assert_eq!(view["record"]["moves"], json!(["b2", "pass", "c1"]));
    assert_eq!(view["turn"], "A");
    assert_eq!(view["rows"][1][1]["stone"], "B");
    assert_eq!(view["rows"][2][2]["stone"], Value::Null);
}

#[test]
fn refuses_bad_requests_with_a_message() {
    let server = Server::start();
    let large = " ".repeat((1 << 20) + 1);
    for (path, body, expected) in [
        ("position", "", 400),
        ("position", "{", 400),
        ("position", r#"["a1", "a1"]"#, 400),
        ("position", r#"{"game": "freestyle:33", "moves": []}"#, 400),
        ("position?at=-1", "[]", 400),
        ("win?time=NaN", "[]", 400),
        ("position", &large, 413),
    ] {
        let (status, reply) = server.ask(path, body);
        assert_eq!(status, expected, "{path}: {reply}");
        assert!(reply["error"].is_string());
    }
}

#[test]
fn searches_are_few_block_nothing_and_end_with_their_clients() {
    let server = Server::start();
    let hard = r#"{"game": "9,9,5", "moves": []}"#;
    let clients = [(); 2].map(|()| server.occupy("values?time=1e300", hard));
    assert_eq!(server.ask("position", "[]").0, 200);
    assert_eq!(server.ask("values", "[]").0, 503);

    drop(clients);
    // Each try waits its turn. These are too few to outlast searches that went on to their limit.
    let mut tries = (0..5).map(|_| server.ask("values?time=1e300", "[]"));
    let (_, reply) = tries.find(|(status, _)| *status != 503).expect("the searches have ended");
    assert_eq!(reply["values"]["b2"], "draw");
}
