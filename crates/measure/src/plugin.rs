//! A provider binary, run as a plugin and started again whenever it crashes.
//!
//! Three unary calls over a Unix socket need only h2, where tonic would bring a whole service stack.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use h2::client::SendRequest;
use planwalk_core::TERRAFORM_VERSION;
use prost::Message;
use serde_json::Value;
use tokio::net::UnixStream;
use tokio::runtime::{Builder, Runtime};

use crate::sandbox;
use crate::wire::{ConfigRequest, ConfigResponse, Diagnostic, Dynamic, PlanRequest, PlanResponse};

/// The constant by which a plugin tells that it was not started by hand.
const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const PATIENCE: Duration = Duration::from_secs(60);
/// gRPC starts a message with a compression flag and a length.
const FRAME_HEADER: usize = 5;

pub struct Plugin {
    binary: PathBuf,
    stub: String,
    settings: Option<Value>,
    /// Shows the provider's log, and whatever it refuses.
    pub verbose: bool,
    runtime: Runtime,
    running: Option<Running>,
}

struct Running {
    _process: Process,
    client: SendRequest<Bytes>,
    protocol: u8,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It may have crashed already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Plugin {
    pub fn new(binary: PathBuf, stub: &str, settings: Option<Value>) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        Ok(Self { binary, stub: stub.to_owned(), settings, verbose: false, runtime, running: None })
    }

    /// Starts and configures the provider unless it is running, and gives its protocol version.
    pub fn start(&mut self) -> Result<u8> {
        if let Some(running) = &self.running {
            return Ok(running.protocol);
        }
        let mut command = sandbox::command(&self.binary, &self.stub);
        command.env("TF_PLUGIN_MAGIC_COOKIE", COOKIE).env("PLUGIN_PROTOCOL_VERSIONS", "5,6");
        for name in ["AWS", "AZURERM", "GOOGLE", "KUBERNETES"] {
            command.env(format!("TF_LOG_PROVIDER_{name}"), "off");
        }
        let mut process = Process(
            command
                .stdout(Stdio::piped())
                .stderr(if self.verbose { Stdio::inherit() } else { Stdio::null() })
                .spawn()?,
        );
        let mut greeting = String::new();
        BufReader::new(process.0.stdout.as_mut().context("no output")?).read_line(&mut greeting)?;
        let [_, protocol, "unix", socket, ..] = greeting.split('|').collect::<Vec<_>>()[..] else {
            bail!("{} did not greet as a plugin: {greeting}", self.binary.display());
        };
        let protocol = protocol.parse()?;
        let client = self.runtime.block_on(async {
            let (client, connection) = h2::client::handshake(UnixStream::connect(socket).await?).await?;
            tokio::spawn(connection);
            anyhow::Ok(client)
        })?;
        std::fs::remove_file(socket)?;
        self.running = Some(Running { _process: process, client, protocol });

        if let Some(settings) = &self.settings {
            let request = ConfigRequest { name: TERRAFORM_VERSION.into(), config: Dynamic::of(settings) };
            let response: ConfigResponse = self.call(["Configure", "ConfigureProvider"], &request)?;
            if let Some(error) = response.diagnostics.iter().find(|d| d.is_error()) {
                bail!("the provider refused its settings: {} {}", error.summary, error.detail);
            }
        }
        Ok(protocol)
    }

    pub fn validate(&mut self, kind: &str, config: &Value) -> Result<Vec<Diagnostic>> {
        let request = ConfigRequest { name: kind.into(), config: Dynamic::of(config) };
        let names = ["ValidateResourceTypeConfig", "ValidateResourceConfig"];
        Ok(self.call::<ConfigResponse>(names, &request)?.diagnostics)
    }

    pub fn plan(&mut self, kind: &str, [prior, proposed, config]: [&Value; 3]) -> Result<PlanResponse> {
        let [prior, proposed, config] = [prior, proposed, config].map(Dynamic::of);
        self.call(["PlanResourceChange"; 2], &PlanRequest { name: kind.into(), prior, proposed, config })
    }

    /// Calls a method, given its names in protocols 5 and 6.
    fn call<R: Message + Default>(&mut self, names: [&str; 2], request: &impl Message) -> Result<R> {
        let protocol = self.start()?;
        let running = self.running.take().context("the provider is not running")?;
        let url = format!("http://plugin/tfplugin{protocol}.Provider/{}", names[usize::from(protocol == 6)]);
        let exchange = exchange(running.client.clone(), url, request.encode_to_vec());
        let reply = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, exchange).await })??;
        self.running = Some(running);
        Ok(R::decode(reply.get(FRAME_HEADER..).context("the provider gave no answer")?)?)
    }
}

async fn exchange(client: SendRequest<Bytes>, url: String, message: Vec<u8>) -> Result<Vec<u8>> {
    let head = http::Request::post(url).header("content-type", "application/grpc").header("te", "trailers");
    let (response, mut stream) = client.ready().await?.send_request(head.body(())?, false)?;
    let length = u32::try_from(message.len())?.to_be_bytes();
    stream.send_data([&[0], &length[..], &message].concat().into(), true)?;
    let mut body = response.await?.into_body();
    let mut reply = Vec::new();
    while let Some(chunk) = body.data().await.transpose()? {
        body.flow_control().release_capacity(chunk.len())?;
        reply.extend_from_slice(&chunk);
    }
    Ok(reply)
}
