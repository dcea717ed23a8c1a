//! Finds the line of a byte in a text of any size, and its offset as an editor counts.

use std::ops::Range;

/// Between two of these, offsets are counted out.
const CHECKPOINT_BYTES: usize = 256;

/// Knows where each checkpoint of one text stands.
pub struct Ruler(Vec<Mark>);

#[derive(Clone, Copy)]
pub struct Mark {
    /// From 1.
    pub line: u32,
    /// In UTF-16 units, with a CRLF as one.
    pub offset: u32,
}

impl Ruler {
    pub fn new(text: &[u8]) -> Self {
        let mut next = Mark { line: 1, offset: 0 };
        let mark = |start: usize| {
            let after = next.advance(text, start..start + CHECKPOINT_BYTES);
            std::mem::replace(&mut next, after)
        };
        Self((0..=text.len()).step_by(CHECKPOINT_BYTES).map(mark).collect())
    }

    /// `text` is the one that the ruler was made for.
    pub fn mark(&self, text: &[u8], byte: usize) -> Mark {
        let checkpoint = byte.min(text.len()) / CHECKPOINT_BYTES;
        self.0[checkpoint].advance(text, checkpoint * CHECKPOINT_BYTES..byte)
    }
}

impl Mark {
    fn advance(self, text: &[u8], range: Range<usize>) -> Self {
        let range = range.start..range.end.min(text.len());
        let part = &text[range.clone()];
        let units = |at: usize| match text[at] {
            b'\r' if text.get(at + 1) == Some(&b'\n') => 0,
            0x80..=0xbf => 0,
            0xf0.. => 2,
            _ => 1,
        };
        let is_plain = part.is_ascii() && memchr::memchr(b'\r', part).is_none();
        Self {
            line: self.line + memchr::memchr_iter(b'\n', part).count() as u32,
            offset: self.offset + if is_plain { part.len() as u32 } else { range.map(units).sum() },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_agree_with_counting_from_the_start() {
        let text = ["plain\n".repeat(200), "é😀\r\n".repeat(200), "ab\r\n".repeat(300)].concat();
        let ruler = Ruler::new(text.as_bytes());
        for (byte, _) in text.char_indices().filter(|(byte, _)| !text[..*byte].ends_with('\r')) {
            let before = text[..byte].replace("\r\n", "\n");
            let Mark { line, offset } = ruler.mark(text.as_bytes(), byte);
            assert_eq!(
                (line as usize, offset as usize),
                (before.split('\n').count(), before.encode_utf16().count())
            );
        }
    }
}
