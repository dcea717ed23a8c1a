#![cfg(feature = "site")]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(folder: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planwalk"));
        command
            .arg("serve")
            .arg(folder)
            .args(["--port", "0"])
            .envs([("TF_VAR_size", "2"), ("TF_VAR_other", "secret")]);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn ask(&self, request: &str, host: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn opened(&self) -> Value {
        serde_json::from_str(&self.ask("GET /opened.json", &self.address).1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn it_serves_the_site_and_the_configuration_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.ask("GET /?embed", "localhost:8080").1.contains("planwalk"));
    assert_eq!(server.opened(), Value::Null);

    let main = "variable \"size\" {}\noutput \"a\" { value = file(\"used.txt\") }\n";
    for (name, text) in [("main.tf", main), ("used.txt", "used"), ("key.pem", "secret")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let opened = server.opened();
    assert_eq!(opened["files"], json!({"main.tf": main, "used.txt": "used"}));
    assert_eq!(opened["variables"], json!({"size": "2"}));

    for path in ["/key.pem", "/main.tf", "/../key.pem"] {
        assert_eq!(server.ask(&format!("GET {path}"), &server.address).0, 404);
    }
    for host in ["example.test", "localhost.example.test:80", "127.0.0.1.example.test", ""] {
        assert_eq!(server.ask("GET /opened.json", host).0, 403, "{host}");
    }
    assert_eq!(server.ask("POST /opened.json", &server.address).0, 405);
}
