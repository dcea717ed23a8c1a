//! Times a whole process.

use std::fmt::{self, Display, Formatter};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wait4::Wait4;

/// No more runs of a command start once its runs have taken this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// The median wall time, and the highest peak of resident memory.
#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub bytes: u64,
}

pub fn measure(command: &mut Command, runs: usize) -> Result<Cost> {
    command.stdin(Stdio::null()).stdout(Stdio::null());
    let (mut times, mut bytes) = (Vec::new(), 0);
    while times.len() < runs.max(1) && times.iter().sum::<Duration>() < PATIENCE {
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        times.push(start.elapsed());
        ensure!(ended.status.success(), "{command:?} failed ({})", ended.status);
        bytes = bytes.max(ended.rusage.maxrss);
    }
    times.sort();
    Ok(Cost { time: times[times.len() / 2], bytes })
}

impl Display for Cost {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1?}, {:.1} MiB", self.time, self.bytes as f64 / f64::from(1 << 20))
    }
}
