//! The blocks of DEFLATE (RFC 1951): each is written in whichever of the three forms is shortest.

use super::huffman::{codes, lengths};
use super::matches::Token;

const END_OF_BLOCK: usize = 256;
const LENGTH_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A value and how many bits it takes.
type Field = (usize, usize);
/// A symbol and the extra bits after its code.
type Symbol = (usize, Field);

pub(super) struct Bits {
    pub bytes: Vec<u8>,
    /// In the last byte.
    free: usize,
}

impl Bits {
    pub fn after(bytes: &[u8]) -> Self {
        Self { bytes: bytes.into(), free: 0 }
    }

    fn push(&mut self, (value, width): Field) {
        for bit in 0..width {
            if self.free == 0 {
                self.bytes.push(0);
                self.free = 8;
            }
            let last = self.bytes.len() - 1;
            self.bytes[last] |= (((value >> bit) & 1) as u8) << (8 - self.free);
            self.free -= 1;
        }
    }
}

pub(super) fn write_stored(bits: &mut Bits, raw: &[u8], is_last: bool) {
    bits.push((is_last.into(), 3));
    bits.free = 0;
    bits.push((raw.len(), 16));
    bits.push((!raw.len(), 16));
    bits.bytes.extend(raw);
}

pub(super) fn write(bits: &mut Bits, tokens: &[Token], raw: Option<&[u8]>) {
    let pairs: Vec<_> = tokens.iter().map(symbols).chain([((END_OF_BLOCK, (0, 0)), None)]).collect();
    let firsts: Vec<Symbol> = pairs.iter().map(|pair| pair.0).collect();
    let mut distances: Vec<Symbol> = pairs.iter().filter_map(|pair| pair.1).collect();
    // A block without repeats still has a code for distances, and is sized as if it used it once.
    if distances.is_empty() {
        distances.push((0, (0, 0)));
    }
    let size = |coding: &Coding| coding.size(&firsts, &distances);
    let (own, fixed) = (Coding::fitted_to(&firsts, &distances), Coding::fixed());
    let best = if size(&own) < size(&fixed) { own } else { fixed };
    if let Some(raw) = raw.filter(|raw| raw.len() <= 0xffff && (raw.len() + 5) * 8 < size(&best)) {
        return write_stored(bits, raw, false);
    }
    let (first_codes, distance_codes) = (codes(&best.first_lengths), codes(&best.distance_lengths));
    best.header.into_iter().for_each(|field| bits.push(field));
    for ((first, extra), distance) in pairs {
        bits.push(first_codes[first]);
        bits.push(extra);
        if let Some((symbol, extra)) = distance {
            bits.push(distance_codes[symbol]);
            bits.push(extra);
        }
    }
}

/// The start of a block, and how long it makes the code of each symbol.
struct Coding {
    header: Vec<Field>,
    /// Of bytes, lengths and the end of the block.
    first_lengths: Vec<usize>,
    distance_lengths: Vec<usize>,
}

impl Coding {
    fn fixed() -> Self {
        let length = |symbol| match symbol {
            144..256 => 9,
            256..280 => 7,
            _ => 8,
        };
        Self {
            header: vec![(0b010, 3)],
            first_lengths: (0..288).map(length).collect(),
            distance_lengths: vec![5; 30],
        }
    }

    fn fitted_to(firsts: &[Symbol], distances: &[Symbol]) -> Self {
        let (first_lengths, distance_lengths) =
            (lengths(&counts(firsts), 15), lengths(&counts(distances), 15));
        Self { header: header(&first_lengths, &distance_lengths), first_lengths, distance_lengths }
    }

    /// Of the whole block, in bits.
    fn size(&self, firsts: &[Symbol], distances: &[Symbol]) -> usize {
        let coded = |symbols: &[Symbol], lengths: &[usize]| -> usize {
            symbols.iter().map(|(symbol, (_, extra_bits))| lengths[*symbol] + extra_bits).sum()
        };
        let header: usize = self.header.iter().map(|(_, width)| width).sum();
        header + coded(firsts, &self.first_lengths) + coded(distances, &self.distance_lengths)
    }
}

/// A byte or a length, and for a length its distance.
fn symbols(token: &Token) -> (Symbol, Option<Symbol>) {
    // Like a float: the symbol holds the size and the top bits, and the extra bits hold the rest.
    let split = |value: usize, top_bits: u32| {
        let extra = value.checked_ilog2().unwrap_or(0).saturating_sub(top_bits) as usize;
        ((extra << top_bits) + (value >> extra), (value & ((1 << extra) - 1), extra))
    };
    match *token {
        Token::Byte(byte) => ((byte.into(), (0, 0)), None),
        Token::Repeat { length, distance } => {
            let (symbol, extra) = if length == 258 { (28, (0, 0)) } else { split(length - 3, 2) };
            ((END_OF_BLOCK + 1 + symbol, extra), Some(split(distance - 1, 1)))
        }
    }
}

/// How often each symbol occurs, up to the highest that does.
fn counts(symbols: &[Symbol]) -> Vec<usize> {
    let mut counts = vec![0; symbols.iter().map(|symbol| symbol.0 + 1).max().unwrap_or(0)];
    symbols.iter().for_each(|symbol| counts[symbol.0] += 1);
    counts
}

/// The start of a block with codes of its own.
fn header(first_lengths: &[usize], distance_lengths: &[usize]) -> Vec<Field> {
    let runs = run_lengths(&[first_lengths, distance_lengths].concat());
    let mut run_lengths = lengths(&counts(&runs), 7);
    run_lengths.resize(LENGTH_ORDER.len(), 0);
    let listed = LENGTH_ORDER.iter().rposition(|&symbol| run_lengths[symbol] > 0).unwrap_or(0).max(3) + 1;
    let mut fields =
        vec![(0b100, 3), (first_lengths.len() - 257, 5), (distance_lengths.len() - 1, 5), (listed - 4, 4)];
    fields.extend(LENGTH_ORDER[..listed].iter().map(|&symbol| (run_lengths[symbol], 3)));
    let run_codes = codes(&run_lengths);
    fields.extend(runs.iter().flat_map(|&(symbol, extra)| [run_codes[symbol], extra]));
    fields
}

fn run_lengths(lengths: &[usize]) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for run in lengths.chunk_by(|a, b| a == b) {
        let mut left = run.len();
        while left > 0 {
            let (taken, symbol) = match (run[0], left) {
                (0, 11..) => (left.min(138), (18, (left.min(138) - 11, 7))),
                (0, 3..) => (left, (17, (left - 3, 3))),
                (_, 3..) if left < run.len() => (left.min(6), (16, (left.min(6) - 3, 2))),
                (length, _) => (1, (length, (0, 0))),
            };
            symbols.push(symbol);
            left -= taken;
        }
    }
    symbols
}
