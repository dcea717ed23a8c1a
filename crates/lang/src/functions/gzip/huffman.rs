//! Prefix codes of limited length.

use crate::Sort;

/// The length of each symbol's code, by package-merge. Of equal weights, a package goes before a symbol.
pub(super) fn lengths(counts: &[usize], limit: usize) -> Vec<usize> {
    let mut symbols: Vec<usize> = (0..counts.len()).filter(|&symbol| counts[symbol] > 0).collect();
    symbols.order_by_key(|&symbol| counts[symbol]);
    if symbols.len() <= 2 {
        return counts.iter().map(|&count| count.min(1)).collect();
    }
    // Each item is a weight, and whether it is a single symbol.
    let mut levels: Vec<Vec<(usize, bool)>> = Vec::new();
    for _ in 0..limit.min(symbols.len() - 1) {
        let pairs = levels.last().into_iter().flat_map(|below| below.chunks_exact(2));
        let mut level: Vec<_> = pairs.map(|pair| (pair[0].0 + pair[1].0, false)).collect();
        level.extend(symbols.iter().map(|&symbol| (counts[symbol], true)));
        level.order();
        levels.push(level);
    }
    let mut lengths = vec![0; counts.len()];
    let mut taken = 2 * symbols.len() - 2;
    for level in levels.iter().rev() {
        let singles = level[..taken].iter().filter(|item| item.1).count();
        symbols[..singles].iter().for_each(|&symbol| lengths[symbol] += 1);
        taken = 2 * (taken - singles);
    }
    lengths
}

/// The canonical code and its length for each symbol, first bit lowest.
pub(super) fn codes(lengths: &[usize]) -> Vec<(usize, usize)> {
    let mut codes = vec![(0, 0); lengths.len()];
    let mut next = 0usize;
    for length in 1..=15 {
        for symbol in (0..lengths.len()).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = (next.reverse_bits() >> (usize::BITS as usize - length), length);
            next += 1;
        }
        next *= 2;
    }
    codes
}
