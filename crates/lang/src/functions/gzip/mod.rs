//! gzip with the very bytes that Terraform's `base64gzip` gives.
//!
//! Any compressor would decode to the same text, but a state holds the bytes, so other bytes would plan a
//! change. No crate makes the choices that Go's compressor makes.

mod block;
mod huffman;
mod matches;

use block::Bits;

pub(super) fn compress(data: &[u8]) -> Vec<u8> {
    let mut bits = Bits::after(&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
    matches::split(data, |tokens, raw| block::write(&mut bits, tokens, raw));
    // Terraform flushes before it closes, and each adds an empty block.
    block::write_stored(&mut bits, &[], false);
    block::write_stored(&mut bits, &[], true);
    [bits.bytes, crc32fast::hash(data).to_le_bytes().into(), (data.len() as u32).to_le_bytes().into()]
        .concat()
}
