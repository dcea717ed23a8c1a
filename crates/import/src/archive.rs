//! Reads zip archives within bounds.

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use planwalk_core::normalize_path;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use crate::File;

/// Entries in one archive.
pub const MAX_ENTRIES: usize = 50_000;
/// Bytes in all the entries that are unpacked from one archive.
pub const MAX_UNPACKED_BYTES: u64 = 384 << 20;

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

pub struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    entries: Vec<Entry>,
}

struct Entry {
    path: String,
    size: u64,
    checksum: u32,
    method: CompressionMethod,
    place: rawzip::ZipArchiveEntryWayfinder,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let mut entries = Vec::new();
        let mut directory = zip.entries();
        while let Some(record) = directory.next_entry().map_err(damaged)? {
            if entries.len() == MAX_ENTRIES {
                return Err(format!("An archive may have {MAX_ENTRIES} entries at most."));
            }
            if !record.is_dir() {
                entries.push(Entry::new(&record)?);
            }
        }
        Ok(Self { zip, entries })
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.iter().any(|entry| entry.path == path)
    }

    /// No entry may unpack to more than it declares, so the total is known before any work.
    pub fn unpack(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<File>, String> {
        let entries = self.entries.iter().filter(|entry| wanted(&entry.path));
        if entries.clone().fold(0, |total, entry| entry.size.saturating_add(total)) > MAX_UNPACKED_BYTES {
            return Err(format!("An archive may unpack to {} MiB at most.", MAX_UNPACKED_BYTES >> 20));
        }
        entries.map(|entry| Ok((entry.path.clone(), self.content(entry)?))).collect()
    }

    fn content(&self, entry: &Entry) -> Result<Vec<u8>, String> {
        let packed = self.zip.get_entry(entry.place).map_err(damaged)?.data();
        let bytes = match entry.method {
            CompressionMethod::STORE => packed.get(..entry.size as usize).map(Vec::from),
            CompressionMethod::DEFLATE => decompress_to_vec_with_limit(packed, entry.size as usize).ok(),
            _ => {
                return Err(format!(
                    "{} is encrypted, or packed by a method other than Deflate.",
                    entry.path
                ));
            }
        };
        let whole = bytes.filter(|bytes| rawzip::crc32(bytes) == entry.checksum);
        whole.ok_or_else(|| format!("{} in the archive is damaged or encrypted.", entry.path))
    }
}

impl Entry {
    fn new(record: &ZipFileHeaderRecord) -> Result<Self, String> {
        let path = normalize_path(&String::from_utf8_lossy(record.file_path().as_bytes()));
        if path.starts_with("../") || path.starts_with('/') {
            return Err(format!("The entry {path} lies outside the archive."));
        }
        Ok(Self {
            path,
            size: record.uncompressed_size_hint(),
            checksum: record.crc32(),
            method: record.compression_method(),
            place: record.wayfinder(),
        })
    }
}

fn damaged(_: rawzip::Error) -> String {
    "The archive is damaged or cut off.".into()
}
