//! The files of a configuration, and the places in them that spans name.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Bound;
use std::rc::Rc;

use planwalk_lang::{FileId, Gather, Sort, Span, Str};

/// The outside world. Paths use `/`, and are relative to the root module's folder, which is `""`.
pub trait FileSystem {
    fn read(&self, path: &str) -> Option<Rc<[u8]>>;
    /// What stands directly in a folder, or `None` if there is no such folder.
    fn list(&self, folder: &str) -> Option<Vec<Entry>>;
    /// The root module's absolute path, for `path.cwd` and `abspath`.
    fn working_folder(&self) -> &str {
        "/workspace"
    }
    /// What `~` stands for in a path, where that is known.
    fn home_folder(&self) -> Option<&str> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// Files held in memory, by path.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub BTreeMap<String, Rc<[u8]>>);

impl<P: AsRef<str>, T: AsRef<[u8]>> FromIterator<(P, T)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Self {
        Self(
            files
                .into_iter()
                .map(|(path, bytes)| (normalize_path(path.as_ref()), bytes.as_ref().into()))
                .gather(),
        )
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &str) -> Option<Rc<[u8]>> {
        self.0.get(path).cloned()
    }

    fn list(&self, folder: &str) -> Option<Vec<Entry>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut entries: Vec<Entry> = (self.0.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded)))
            .map_while(|(path, _)| path.strip_prefix(&prefix))
            .map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true)))
            .filter(|(name, _)| *name != "..")
            .map(|(name, is_folder)| Entry { name: name.to_owned(), is_folder })
            .collect();
        entries.dedup();
        (folder.is_empty() || !entries.is_empty()).then_some(entries)
    }
}

/// A file system, and the files that were parsed from it. A [`FileId`] indexes the latter.
pub struct Sources {
    files: Rc<dyn FileSystem>,
    opened: RefCell<Vec<Rc<SourceFile>>>,
}

impl Sources {
    pub fn new(files: Rc<dyn FileSystem>) -> Rc<Self> {
        Rc::new(Self { files, opened: RefCell::default() })
    }

    pub fn in_memory<P: AsRef<str>, T: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, T)>) -> Rc<Self> {
        Self::new(Rc::new(files.into_iter().collect::<MemoryFiles>()))
    }

    pub fn file_system(&self) -> &dyn FileSystem {
        &*self.files
    }

    /// Gives a text an id, so that spans can point into it.
    pub fn add(&self, path: &str, text: Str) -> FileId {
        let mut opened = self.opened.borrow_mut();
        opened.push(Rc::new(SourceFile { path: path.into(), text, line_starts: OnceCell::new() }));
        FileId(opened.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> Option<Rc<SourceFile>> {
        self.opened.borrow().get(id.0 as usize).cloned()
    }

    /// Every file parsed so far, in the order of their ids.
    pub fn opened(&self) -> Vec<Rc<SourceFile>> {
        self.opened.borrow().clone()
    }

    /// `main.tf:7`
    pub fn describe(&self, span: Span) -> String {
        let place = |file: Rc<SourceFile>| format!("{}:{}", file.path, file.position(span.start).line);
        self.file(span.file).map(place).unwrap_or_default()
    }

    /// The file at a path that an expression gives.
    pub(crate) fn read_named(&self, path: &str) -> Option<Rc<[u8]>> {
        self.files.read(&self.locate(path))
    }

    /// A path as an expression gives it, in the form that the file system takes.
    fn locate(&self, path: &str) -> String {
        let inside = path
            .strip_prefix(self.files.working_folder())
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        normalize_path(inside.map_or(path, |rest| rest.trim_start_matches('/')))
    }

    /// Every file below a folder that an expression gives, relative to it, sorted.
    pub(crate) fn files_below(&self, folder: &str) -> Vec<String> {
        let folder = &self.locate(folder);
        let mut found = Vec::new();
        let mut pending = vec![String::new()];
        while let Some(inner) = pending.pop() {
            for entry in self.files.list(&join_path(folder, &inner)).unwrap_or_default() {
                let path = join_path(&inner, &entry.name);
                if entry.is_folder { &mut pending } else { &mut found }.push(path);
            }
        }
        found.order();
        found
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: Str,
    pub text: Str,
    line_starts: OnceCell<Vec<u32>>,
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl SourceFile {
    pub fn position(&self, offset: u32) -> Position {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let before = self.text.get(starts[line - 1] as usize..offset as usize).unwrap_or_default();
        Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// The byte offset of each line's start.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect()
        })
    }
}

/// Resolves `.` and `..`. A path that leaves the root module's folder keeps its leading `..`.
pub fn normalize_path(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

pub fn join_path(folder: &str, path: &str) -> String {
    if folder.is_empty() { normalize_path(path) } else { normalize_path(&format!("{folder}/{path}")) }
}
