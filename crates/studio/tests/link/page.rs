//! A stand-in for the browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

pub struct Page {
    host: String,
    path: String,
}

impl Page {
    pub fn at(url: &str) -> Self {
        let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { host: host.to_owned(), path: path.to_owned() }
    }

    /// Sends a call, and leaves its answer unread.
    pub fn send(&self, name: &str, request: Value) -> TcpStream {
        let (Self { host, path }, body) = (self, request.to_string());
        let mut stream = TcpStream::connect(host).unwrap();
        let head = format!(
            "POST /{path}api/{name} HTTP/1.0\r\nHost: {host}\r\nContent-Type: application/json"
        );
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream
    }

    pub fn call(&self, name: &str, request: Value) -> Result<Value, String> {
        let mut response = String::new();
        self.send(name, request).read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        if head.contains(" 200 ") {
            Ok(serde_json::from_str(body).unwrap())
        } else {
            Err(body.to_owned())
        }
    }

    pub fn control(&self, order: Value) {
        self.call("debug/control", order).unwrap();
    }

    pub fn look(&self, index: usize, tick: Option<u64>) -> Value {
        let slot = json!({ "crowd": "guards", "index": index });
        self.call("debug/look", json!({ "slot": slot, "tick": tick })).unwrap()
    }

    pub fn break_on(&self, on: &str, node: usize, only: Option<usize>) {
        let breakpoints = [json!({ "node": node, "on": on, "only": only })];
        self.control(json!({ "do": "breakpoints", "crowd": "guards", "breakpoints": breakpoints }));
    }
}
