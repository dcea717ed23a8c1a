//! What stands in for each secret. A stand-in is a serial number, so it tells nothing of the value.
//!
//! Secrets are sought in a sorted map, since aho-corasick would add too much to the page's download.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, Range};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use planwalk_lang::{Number, Value, json, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::derived::Doubts;
use crate::leaves;
use crate::secrets::{Secrets, decoded, serial};

pub const PREFIX: &str = "hidden-";
/// A number stands in for a number, counted from here.
const FIRST_NUMBER: usize = 1000;

/// A shorter secret is hidden only where it is sensitive, since it would be found everywhere.
pub const SHORTEST_SWEPT: usize = 4;
/// From this length on, a match is no accident: it counts inside a word, and in an element of a collection.
const DISTINCT: usize = 10;
/// The lines of a key are sought one by one, since a heredoc or YAML indents them.
const DISTINCT_LINE: usize = 24;

#[derive(Default)]
pub struct StandIns {
    by_secret: FxHashMap<String, String>,
    /// The spellings that are replaced wherever they stand.
    swept: BTreeMap<String, String>,
    /// How those begin, which rules out most places at once.
    beginnings: FxHashSet<[u8; SHORTEST_SWEPT]>,
    /// By a stored text and whether it is sensitive, what the configuration now computes in its place.
    computed: FxHashMap<(String, bool), String>,
    /// For the stored texts that may come from a secret. They are replaced only where they are stored.
    doubted: FxHashMap<String, String>,
    /// Those of them that are stored as they are, and not within a document or an encoding.
    doubts: BTreeSet<String>,
    last_serial: usize,
}

impl StandIns {
    /// A short element of a secret that also stands in `public`, as a database's engine may, stays there.
    pub fn new(secrets: &Secrets, public: &str, keeps_small_numbers: bool) -> Self {
        let mut own = Self::default();
        // Each copy in the state and the plan is listed, and searching `public` is slow.
        let mut seen = FxHashSet::default();
        for (secret, is_whole) in secrets.all.iter().filter(|entry| seen.insert(*entry)) {
            if keeps_small_numbers && is_small_number(secret) {
                continue;
            }
            let next = own.stand_in(secret, secrets.highest + own.by_secret.len() + 1);
            let stand_in = own.by_secret.entry(secret.clone()).or_insert(next);
            if *is_whole || secret.len() >= DISTINCT || !public.contains(secret.as_str()) {
                own.swept.extend(spellings(secret).map(|spelling| (spelling, stand_in.clone())));
            }
        }
        own.last_serial = secrets.highest + own.by_secret.len();
        own.beginnings =
            own.swept.keys().filter_map(|secret| secret.as_bytes().first_chunk().copied()).collect();
        own
    }

    /// It converts and decodes wherever the secret did.
    fn stand_in(&self, secret: &str, serial: usize) -> String {
        match decoded(secret) {
            _ if Number::parse(secret).is_some() => (FIRST_NUMBER + serial).to_string(),
            Some(text) => STANDARD.encode(self.hide(&text)),
            None => format!("{PREFIX}{serial}"),
        }
    }

    pub fn count(&self) -> u32 {
        let is_hidden = |text: &&String| {
            self.doubted.get(*text).is_some_and(|it| it != *text && *it == self.stored(text, false))
        };
        (self.by_secret.len() + self.doubts.iter().filter(is_hidden).count()) as u32
    }

    pub fn add_doubts(&mut self, doubts: &Doubts) {
        for text in &doubts.texts {
            self.doubt(text, &doubts.public);
            self.doubts.insert(text.clone());
        }
    }

    /// What takes the text's place. Like a secret's stand-in, it converts and decodes where the text did.
    fn doubt(&mut self, text: &str, public: &FxHashSet<String>) -> String {
        if let Some(known) = self.doubted.get(text).or(self.by_secret.get(text)) {
            return known.clone();
        }
        if public.contains(text) || text.trim().is_empty() || is_small_number(text) || serial(text).is_some()
        {
            return self.sweep(text);
        }
        let stand_in = if let Some(document) = leaves::as_document(text) {
            let inner: FxHashMap<_, _> = leaves::texts(&document)
                .into_iter()
                .map(|leaf| (leaf.clone(), self.doubt(&leaf, public)))
                .collect();
            let leaf = |leaf: &str, _| inner.get(leaf).cloned().unwrap_or_default();
            json::to_plain(&leaves::map(&document, false, &leaf, &|key| self.sweep_name(key)))
        } else if let Some(inner) = decoded(text).filter(|_| Number::parse(text).is_none()) {
            STANDARD.encode(self.doubt(&inner, public))
        } else {
            self.last_serial += 1;
            self.stand_in(text, self.last_serial)
        };
        self.doubted.insert(text.to_owned(), stand_in.clone());
        stand_in
    }

    /// For text in a sensitive place.
    pub fn hide(&self, text: &str) -> String {
        match leaves::as_document(text) {
            Some(document) => {
                json::to_plain(&leaves::map(&document, true, &|leaf, _| self.hide(leaf), &|key| {
                    self.sweep_name(key)
                }))
            }
            None => self.by_secret.get(text).map_or(text, String::as_str).to_owned(),
        }
    }

    /// For a string or number of a stored object.
    pub fn stored(&self, text: &str, is_sensitive: bool) -> String {
        let computed = |is_sensitive| self.computed.get(&(text.to_owned(), is_sensitive));
        // An unmarked copy, such as the `output` of a `terraform_data`, follows its original.
        let copied = || computed(true).filter(|_| text.len() >= SHORTEST_SWEPT);
        match computed(is_sensitive).or_else(copied) {
            Some(computed) => computed.clone(),
            None if is_sensitive => self.hide(text),
            None => self.doubted.get(text).cloned().unwrap_or_else(|| self.sweep(text)),
        }
    }

    pub fn learn(&mut self, computed: impl IntoIterator<Item = ((String, bool), String)>) {
        self.computed.extend(computed);
    }

    /// For text that is public, but may repeat a secret.
    pub fn sweep(&self, text: &str) -> String {
        replace(text, self.matches(text))
    }

    /// For a key, which may be spelt like a weak secret by chance.
    pub fn sweep_name(&self, name: &str) -> String {
        let is_like_a_name = |range: &Range<usize>| {
            name[range.clone()].bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
        };
        replace(name, self.matches(name).into_iter().filter(|(range, _)| !is_like_a_name(range)))
    }

    /// Only the keys in an address come from strings.
    pub fn sweep_address(&self, address: &str) -> String {
        let mut is_escaped = false;
        let is_quote = |c: char| {
            let is_quote = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_quote
        };
        let swept = address
            .split(is_quote)
            .enumerate()
            .map(|(at, part)| if at % 2 == 1 { self.sweep(part) } else { part.to_owned() });
        swept.collect::<Vec<_>>().join("\"")
    }

    /// Where `text` repeats a secret, from left to right, and the stand-in.
    pub fn matches(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut found: Vec<(Range<usize>, &str)> = Vec::new();
        for (start, _) in text.char_indices() {
            let may_start = found.last().is_none_or(|(last, _)| last.end <= start)
                && text.as_bytes()[start..].first_chunk().is_some_and(|it| self.beginnings.contains(it));
            let Some((secret, stand_in)) = may_start.then(|| self.longest_at(&text[start..])).flatten()
            else {
                continue;
            };
            let end = start + secret.len();
            let in_a_word = text[..start].ends_with(char::is_alphanumeric)
                || text[end..].starts_with(char::is_alphanumeric);
            if secret.len() >= DISTINCT || !in_a_word {
                found.push((start..end, stand_in));
            }
        }
        found
    }

    /// The longest secret that `text` starts with is the greatest that sorts before it, or starts as that does.
    fn longest_at(&self, mut text: &str) -> Option<(&String, &String)> {
        loop {
            let entry = self.swept.range::<str, _>((Bound::Unbounded, Bound::Included(text))).next_back()?;
            if text.starts_with(entry.0.as_str()) {
                return Some(entry);
            }
            let shared = text.bytes().zip(entry.0.bytes()).take_while(|(a, b)| a == b).count();
            text = &text[..text.floor_char_boundary(shared)];
        }
    }
}

fn is_small_number(text: &str) -> bool {
    text.parse::<u8>().is_ok_and(|number| number < 100)
}

/// `edits` are sorted by their start. One that overlaps an earlier one is dropped.
pub fn replace<T: AsRef<str>>(text: &str, edits: impl IntoIterator<Item = (Range<usize>, T)>) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            out.extend([&text[done..range.start], replacement.as_ref()]);
            done = range.end;
        }
    }
    out + &text[done..]
}

/// As it is, escaped as in HCL and in JSON, and line by line.
fn spellings(secret: &str) -> impl Iterator<Item = String> {
    let literals = [quoted(secret), json::to_plain(&Value::string(secret))];
    let escaped = literals.map(|literal| literal[1..literal.len() - 1].to_owned());
    let lines = secret.lines().map(str::trim).filter(|line| line.len() >= DISTINCT_LINE).map(str::to_owned);
    let all = escaped.into_iter().chain([secret.trim().to_owned()]).chain(lines);
    all.filter(|spelling| spelling.len() >= SHORTEST_SWEPT)
}
