//! Keeps providers away from every network and from the user's credentials.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

const INSIDE: &str = "PLANWALK_MEASURE_INSIDE";
/// The calls without which common types cannot be planned, and a bare answer to each.
const ANSWERS: [(&str, &str); 2] = [
    (".DescribeTable", r#"{"Table":{"TableStatus":"ACTIVE"}}"#),
    (".ValidateStateMachineDefinition", r#"{"result":"OK"}"#),
];

/// Runs this command again in a new network namespace. There, returns the URL of a server that
/// answers every request at once, so that providers do not wait and retry.
pub fn enter() -> Result<String> {
    if env::var_os(INSIDE).is_none() {
        let error = Command::new("unshare")
            .args(["--net", "--map-root-user", "--"])
            .arg(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(INSIDE, "1")
            .exec();
        return Err(error).context("cannot run `unshare`, which util-linux provides");
    }
    let devices = fs::read_to_string("/proc/self/net/dev")?;
    ensure!(only_loopback(&devices), "refusing to run providers: this namespace has a network device");
    let raised = Command::new("ip").args(["link", "set", "lo", "up"]).status();
    ensure!(raised.context("cannot run `ip`, which iproute2 provides")?.success(), "loopback is down");

    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = [0; 1 << 16];
            // A provider that hangs up early needs no answer.
            let _ = stream.read(&mut request).and_then(|_| stream.write_all(answer(&request).as_bytes()));
        }
    });
    Ok(url)
}

fn answer(request: &[u8]) -> String {
    let request = String::from_utf8_lossy(request);
    let known = ANSWERS.iter().find(|(call, _)| request.contains(call));
    let (status, body) = known.map_or(("400 Bad Request", ""), |(_, body)| ("200 OK", body));
    format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
}

fn only_loopback(devices: &str) -> bool {
    devices.lines().filter_map(|line| line.split_once(':')).all(|(name, _)| name.trim() == "lo")
}

/// A command with none of the user's environment, whose requests all end at the stub.
pub fn command(program: &Path, stub: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", "/nonexistent").env("GOGC", "400").env("GOMAXPROCS", "1");
    command.envs(["AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, stub)));
    command.envs(["TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"].map(|name| (name, "off")));
    command.env("GCE_METADATA_HOST", stub.trim_start_matches("http://"));
    command.env("AWS_EC2_METADATA_DISABLED", "true").env("CHECKPOINT_DISABLE", "1");
    command.env("PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/providers/bin"));
    command.env("ARM_USE_MSI", "false").env("ARM_PROVIDER_ENHANCED_VALIDATION", "false");
    command
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_other_device_is_refused() {
        let listing = "Inter-| Receive\n face |bytes\n    lo: 0 0\n";
        assert!(super::only_loopback(listing));
        assert!(!super::only_loopback(&format!("{listing}  eth0: 0 0\n")));
    }
}
