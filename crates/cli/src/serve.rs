//! `planwalk serve`: the playground on loopback. It serves the built-in files and the opened scenario, and never
//! turns a request's path into a path on disk.

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, anyhow};
use planwalk_view::Tone;
use tiny_http::{Header, Method, Request, Response, ResponseBox, Server};

use crate::arguments::ServeArguments;
use crate::project::Project;
use crate::{SUCCESS, Shell, site};

pub const DEFAULT_PORT: u16 = 7526;

const OPENED: &str = "opened.json";
/// It makes the page ask for [`OPENED`], which the static site does not have.
const ASK_FOR_OPENED: &str = r#"<meta name="planwalk-opened" content="opened.json"></head>"#;

const CONTENT_SECURITY_POLICY: &str = "default-src 'self' blob: data:; script-src 'self' blob: 'wasm-unsafe-eval'; \
    style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'";

pub fn run(arguments: &ServeArguments, shell: &mut Shell) -> Result<u8> {
    let files = site::files()?;
    let mut opened = opened(arguments, shell)?;
    let listener = listen(arguments.port)?;
    let address = listener.local_addr()?;
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    shell.out.line(Tone::Heading, &format!("The playground is at http://{address}/"))?;
    shell.out.writer.flush()?;

    for request in server.incoming_requests() {
        let response = match wanted_file(&request) {
            Err((status, why)) => reply(status, "", why.as_bytes()),
            Ok(OPENED) => {
                // A reload shows what is on disk now. Standard input can be read only once.
                if !arguments.project.reads_standard_input() {
                    match self::opened(arguments, shell) {
                        Ok(fresh) => opened = fresh,
                        Err(error) => shell.err.line(Tone::Delete, &format!("Error: {error:#}"))?,
                    }
                }
                reply(200, OPENED, &opened)
            }
            Ok(path) => match files.iter().find(|file| file.path == path).map(|file| file.bytes()) {
                Some(page) if path == "index.html" => {
                    let asking = String::from_utf8_lossy(&page).replacen("</head>", ASK_FOR_OPENED, 1);
                    reply(200, path, asking.as_bytes())
                }
                Some(bytes) => reply(200, path, &bytes),
                None => reply(404, "", b"There is no such file."),
            },
        };
        // A slow reader must not hold up the others, and one that left is no fault of ours.
        std::thread::spawn(move || request.respond(response));
    }
    Ok(SUCCESS)
}

fn opened(arguments: &ServeArguments, shell: &mut Shell) -> Result<Vec<u8>> {
    let project = Project::open(&arguments.project, shell)?;
    let scenario = project.has_configuration().then(|| project.scenario()).transpose()?;
    for (path, _) in project.disk.files_read().iter().filter(|(_, bytes)| str::from_utf8(bytes).is_err()) {
        shell.err.line(
            Tone::Update,
            &format!("{path} is not text, so the page cannot read it. `planwalk plan` can."),
        )?;
    }
    Ok(serde_json::to_vec(&scenario)?)
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match bind(port.unwrap_or(DEFAULT_PORT)) {
        Err(error) if port.is_none() && error.kind() == io::ErrorKind::AddrInUse => bind(0),
        result => result,
    }
    .with_context(|| format!("Cannot listen on port {}", port.unwrap_or(DEFAULT_PORT)))
}

fn wanted_file(request: &Request) -> Result<&str, (u16, &'static str)> {
    // Another site can point its own name at 127.0.0.1, but cannot make the browser send one of these.
    let host = request
        .headers()
        .iter()
        .find(|header| header.field.equiv("Host"))
        .map(|header| header.value.as_str());
    let name = host
        .map(|host| host.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(host));
    if !name.is_some_and(|name| name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) {
        return Err((403, "planwalk answers only as 127.0.0.1 or localhost."));
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return Err((405, "Only GET and HEAD are allowed."));
    }
    Ok(match request.url().split('?').next().unwrap_or_default().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    })
}

fn reply(status: u16, name: &str, body: &[u8]) -> ResponseBox {
    let headers = [
        ("Content-Type", content_type(name)),
        ("Cache-Control", "no-store"),
        ("Content-Security-Policy", CONTENT_SECURITY_POLICY),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
    ];
    let mut response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for header in headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value)) {
        response.add_header(header);
    }
    response.boxed()
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json" | "webmanifest") => "application/json",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("" | "md" | "txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}
