//! Finding repeats: lazy matching over chains of four-byte hashes.

const WINDOW: usize = 1 << 15;
const HASH_BITS: u32 = 17;
const MIN_LENGTH: usize = 4;
const MAX_LENGTH: usize = 258;
/// The shortest match is not worth a greater distance.
const NEAR: usize = 4096;
/// After a match of this length, a better one is not looked for at the next byte.
const GOOD_LENGTH: usize = 16;
/// A match of this length ends the search.
const GREAT_LENGTH: usize = 128;
const MAX_TRIES: usize = 128;
const TOKENS_PER_BLOCK: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(super) enum Token {
    Byte(u8),
    Repeat { length: usize, distance: usize },
}

/// Earlier bytes that are the same as those at a position. The length is zero if there are none.
#[derive(Clone, Copy, Default)]
struct Match {
    length: usize,
    distance: usize,
}

/// Gives each block's tokens, with its bytes if it may be stored as it is.
pub(super) fn split(data: &[u8], mut block: impl FnMut(&[Token], Option<&[u8]>)) {
    let mut chains =
        Chains { data, heads: vec![0; 1 << HASH_BITS], earlier: vec![0; data.len()], inserted: 0, floor: 0 };
    let (mut tokens, mut block_start, mut at) = (Vec::new(), 0, 0);
    let mut here = chains.longest(0);
    while at < data.len() {
        let next = if here.length < GOOD_LENGTH { chains.longest(at + 1) } else { Match::default() };
        if here.length >= MIN_LENGTH && next.length <= here.length {
            tokens.push(Token::Repeat { length: here.length, distance: here.distance });
            at += here.length;
            here = chains.longest(at);
        } else {
            tokens.push(Token::Byte(data[at]));
            at += 1;
            here = next;
        }
        if tokens.len() == TOKENS_PER_BLOCK || at == data.len() {
            block(&tokens, (block_start >= chains.floor).then(|| &data[block_start..at]));
            tokens.clear();
            block_start = at;
        }
    }
}

/// Positions are kept one higher, so that zero means none.
struct Chains<'a> {
    data: &'a [u8],
    heads: Vec<u32>,
    earlier: Vec<u32>,
    inserted: usize,
    /// Go keeps two windows of input, and drops the first when it nears the end of the second.
    floor: usize,
}

impl Chains<'_> {
    /// The best match at a position.
    fn longest(&mut self, at: usize) -> Match {
        let end_of_buffer = self.floor + 2 * WINDOW;
        if at + MIN_LENGTH + MAX_LENGTH > end_of_buffer && self.data.len() > end_of_buffer {
            self.floor += WINDOW;
        }
        if at + MIN_LENGTH > self.data.len() {
            return Match::default();
        }
        for position in self.inserted..=at {
            let word = u32::from_be_bytes(std::array::from_fn(|index| self.data[position + index]));
            let head = &mut self.heads[(word.wrapping_mul(0x1e35_a7bd) >> (32 - HASH_BITS)) as usize];
            self.earlier[position] = std::mem::replace(head, position as u32 + 1);
        }
        self.inserted = at + 1;
        let wanted = &self.data[at..self.data.len().min(at + MAX_LENGTH)];
        let before = |position: &usize| (self.earlier[*position] as usize).checked_sub(1);
        let in_reach = |position: &usize| *position >= self.floor && at - position <= WINDOW;
        let mut best = Match::default();
        for position in std::iter::successors(before(&at), before).take_while(in_reach).take(MAX_TRIES) {
            let length = wanted.iter().zip(&self.data[position..]).take_while(|(a, b)| a == b).count();
            if length > best.length
                && (length > MIN_LENGTH || (length == MIN_LENGTH && at - position <= NEAR))
            {
                best = Match { length, distance: at - position };
                if length >= GREAT_LENGTH.min(wanted.len()) {
                    break;
                }
            }
        }
        best
    }
}
