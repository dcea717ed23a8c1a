//! The disk as the engine sees it. Files are read when the configuration asks for them, and no sooner.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use planwalk_core::limits::{MAX_SOURCE_BYTES, MAX_STATE_BYTES};
use planwalk_core::{Entry, FileSystem, MemoryFiles};

pub struct Disk {
    root: PathBuf,
    absolute_root: String,
    home: Option<String>,
    /// What a plan or a fix brought with it.
    saved: MemoryFiles,
    /// Whether `saved` is a whole configuration, which hides the one on disk.
    is_whole: bool,
    read: RefCell<BTreeMap<String, Rc<[u8]>>>,
}

impl Disk {
    pub fn new(root: PathBuf, saved: MemoryFiles, is_whole: bool) -> Self {
        let text = |path: PathBuf| path.to_string_lossy().trim_end_matches(['/', '\\']).replace('\\', "/");
        let absolute_root = text(std::path::absolute(&root).unwrap_or_default());
        Self {
            root,
            absolute_root,
            home: std::env::home_dir().map(text),
            saved,
            is_whole,
            read: RefCell::default(),
        }
    }

    /// The same folder, with `files` in place of its configuration.
    pub fn under(&self, files: MemoryFiles) -> Self {
        Self::new(self.root.clone(), files, true)
    }

    /// The files that were asked for so far.
    pub fn files_read(&self) -> BTreeMap<String, Rc<[u8]>> {
        self.read.borrow().clone()
    }

    fn is_hidden(&self, path: &str) -> bool {
        self.is_whole && planwalk_import::comes_from_plan(path)
    }

    fn read_anew(&self, path: &str) -> Option<Rc<[u8]>> {
        let saved = self.saved.read(path);
        if saved.is_some() || self.is_hidden(path) {
            return saved;
        }
        let path = self.root.join(path);
        // Opening a pipe or a device could wait for ever.
        path.is_file().then(|| read_file(&path, MAX_SOURCE_BYTES).ok()).flatten().map(Rc::from)
    }
}

impl FileSystem for Disk {
    fn working_folder(&self) -> &str {
        &self.absolute_root
    }

    fn home_folder(&self) -> Option<&str> {
        self.home.as_deref()
    }

    fn read(&self, path: &str) -> Option<Rc<[u8]>> {
        if let Some(bytes) = self.read.borrow().get(path) {
            return Some(bytes.clone());
        }
        let bytes = self.read_anew(path)?;
        self.read.borrow_mut().insert(path.to_owned(), bytes.clone());
        Some(bytes)
    }

    fn list(&self, folder: &str) -> Option<Vec<Entry>> {
        let on_disk = fs::read_dir(self.root.join(folder)).ok();
        let saved = self.saved.list(folder);
        if on_disk.is_none() && saved.is_none() {
            return None;
        }
        let entry = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok()?;
            // A link to a folder can lead in a circle, so walks do not see it. A path through it still works.
            let name = entry
                .file_name()
                .into_string()
                .ok()
                .filter(|_| !(kind.is_symlink() && entry.path().is_dir()))?;
            (!self.is_hidden(&name)).then(|| Entry { name, is_folder: kind.is_dir() })
        };
        let mut entries: Vec<_> = on_disk.into_iter().flatten().flatten().filter_map(entry).collect();
        entries.extend(saved.unwrap_or_default());
        entries.sort();
        entries.dedup();
        Some(entries)
    }
}

/// A state or a plan. `-` is standard input.
pub fn read_input(folder: &Path, path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" {
        return read_at_most(io::stdin().lock(), MAX_STATE_BYTES, 0);
    }
    read_file(&folder.join(path), MAX_STATE_BYTES)
}

fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len().min(limit as u64);
    read_at_most(file, limit, size as usize)
}

/// Stops one byte past the limit, which is enough for the engine to refuse the file by name.
fn read_at_most(source: impl Read, limit: usize, expected: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
