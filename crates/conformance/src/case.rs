//! Reads a case: free text, then files (`-- path --`) and commands (`$ apply`) in order.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub type Files = BTreeMap<String, String>;

/// A command other than `rm`, with the files that exist when it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub verb: String,
    pub flags: Vec<String>,
    pub files: Files,
}

impl Command {
    /// Rounds are recorded and replayed. Other commands only shape the next prior state.
    pub fn is_round(&self) -> bool {
        self.verb == "plan" || self.verb == "apply"
    }
}

pub fn parse(text: &str) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    let mut files = Files::new();
    let mut open = None;
    for line in text.split_inclusive('\n') {
        let bare = line.strip_suffix('\n').unwrap_or(line);
        if let Some(path) = file_marker(bare) {
            files.insert(path.to_owned(), String::new());
            open = Some(path);
        } else if let Some(command) = bare.strip_prefix("$ ") {
            open = None;
            let words = shlex::split(command).with_context(|| format!("unclosed quote in `{bare}`"))?;
            let (verb, flags) = words.split_first().context("empty command")?;
            if verb == "rm" {
                for path in flags {
                    files.remove(path).with_context(|| format!("`rm {path}`: no such file"))?;
                }
            } else {
                commands.push(Command { verb: verb.clone(), flags: flags.to_vec(), files: files.clone() });
            }
        } else if let Some(file) = open.and_then(|path| files.get_mut(path)) {
            file.push_str(line);
        }
    }
    Ok(commands)
}

fn file_marker(line: &str) -> Option<&str> {
    let path = line.strip_prefix("-- ")?.strip_suffix(" --")?;
    (!path.is_empty() && !path.contains(char::is_whitespace)).then_some(path)
}

pub fn lay_out(files: &Files, folder: &Path) -> Result<()> {
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// Every `.case` file at or under the paths, sorted.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut cases = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "case") {
            cases.push(path);
        }
    }
    ensure!(!cases.is_empty(), "no cases there");
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stays_until_it_is_written_again_or_removed() {
        let text = "Intro\n-- a.tf --\none\r\n-- b.tf --\ntwo\n$ apply --var 'x=a b'\n$ rm b.tf\n$ plan\n";
        let commands = parse(text).unwrap();
        assert_eq!(commands[0].flags, ["--var", "x=a b"]);
        assert_eq!(commands[0].files["b.tf"], "two\n");
        assert_eq!(commands[1].files, Files::from([("a.tf".into(), "one\r\n".into())]));
    }
}
