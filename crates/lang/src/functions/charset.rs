//! `textencodebase64` and `textdecodebase64`. The common encodings are written out, to keep encoding_rs off the page.

use super::encoding::{from_base64, to_base64};
use super::prelude::*;

/// What Windows-1252 has where ISO-8859-1 has control characters.
const WINDOWS_1252: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";

enum Charset {
    Utf8,
    /// Without a stated order, it is big-endian and has a byte order mark.
    Utf16 {
        is_little_endian: Option<bool>,
    },
    /// The character of each byte.
    Table(Vec<char>),
    /// The tables of all others would add a third to the page's download.
    #[cfg(not(target_family = "wasm"))]
    Legacy(&'static encoding_rs::Encoding),
}

pub(super) fn encode(args: &mut Arguments) -> Answer {
    let source = args.str(0);
    let bytes = match charset(args)? {
        Charset::Utf8 => Some(source.as_bytes().to_vec()),
        Charset::Utf16 { is_little_endian } => {
            let mark = is_little_endian.is_none().then_some(0xfeff);
            let bytes = if is_little_endian == Some(true) { u16::to_le_bytes } else { u16::to_be_bytes };
            Some(mark.into_iter().chain(source.encode_utf16()).flat_map(bytes).collect())
        }
        Charset::Table(table) => {
            let byte =
                |c| table.iter().position(|known| *known == c && c != '\u{fffd}').map(|byte| byte as u8);
            source.chars().map(byte).collect()
        }
        #[cfg(not(target_family = "wasm"))]
        Charset::Legacy(encoding) => {
            let (bytes, _, lacks_some) = encoding.encode(source);
            (!lacks_some).then(|| bytes.into())
        }
    };
    text(to_base64(&bytes.ok_or_else(|| Error::argument(0, "it has a character that the encoding lacks"))?))
}

pub(super) fn decode(args: &mut Arguments) -> Answer {
    let charset = charset(args)?;
    let bytes = from_base64(args.str(0)).ok_or_else(|| Error::argument(0, "it is not Base64"))?;
    let decoded = match charset {
        Charset::Utf8 => String::from_utf8(bytes).ok(),
        Charset::Utf16 { is_little_endian } => {
            let (is_little_endian, bytes) = match (is_little_endian, &bytes[..]) {
                (None, [0xff, 0xfe, rest @ ..]) => (true, rest),
                (None, [0xfe, 0xff, rest @ ..]) => (false, rest),
                (stated, bytes) => (stated == Some(true), bytes),
            };
            let (pairs, odd) = bytes.as_chunks();
            let units = pairs.iter().copied().map(if is_little_endian {
                u16::from_le_bytes
            } else {
                u16::from_be_bytes
            });
            char::decode_utf16(units).collect::<Result<_, _>>().ok().filter(|_| odd.is_empty())
        }
        Charset::Table(table) => bytes.iter().map(|&byte| table.get(usize::from(byte))).collect(),
        #[cfg(not(target_family = "wasm"))]
        Charset::Legacy(encoding) => Some(encoding.decode_without_bom_handling(&bytes).0.into()),
    };
    let decoded = decoded.filter(|decoded: &String| !decoded.contains('\u{fffd}'));
    text(decoded.ok_or_else(|| Error::argument(0, "its bytes are not text in that encoding"))?)
}

/// Terraform goes by the names that IANA lists.
fn charset(args: &Arguments) -> Result<Charset, Error> {
    let latin = |bytes: std::ops::RangeInclusive<u8>| bytes.map(char::from);
    let name = args.str(1).trim().to_ascii_lowercase();
    Ok(match &*name {
        "utf-8" | "csutf8" => Charset::Utf8,
        "utf-16" | "csutf16" => Charset::Utf16 { is_little_endian: None },
        "utf-16le" | "csutf16le" => Charset::Utf16 { is_little_endian: Some(true) },
        "utf-16be" | "csutf16be" => Charset::Utf16 { is_little_endian: Some(false) },
        "us-ascii" | "us" | "csascii" | "iso646-us" | "ansi_x3.4-1968" | "cp367" | "ibm367" => {
            Charset::Table(latin(0..=0x7f).collect())
        }
        "iso-8859-1" | "iso_8859-1" | "iso_8859-1:1987" | "latin1" | "l1" | "cp819" | "ibm819"
        | "csisolatin1" => Charset::Table(latin(0..=0xff).collect()),
        "windows-1252" | "cswindows1252" => {
            Charset::Table(latin(0..=0x7f).chain(WINDOWS_1252.chars()).chain(latin(0xa0..=0xff)).collect())
        }
        _ => return legacy(args, &name),
    })
}

fn legacy(args: &Arguments, name: &str) -> Result<Charset, Error> {
    const FAMILIES: [&str; 14] = [
        "iso-8859-",
        "iso_8859-",
        "iso-2022-jp",
        "latin",
        "windows-",
        "koi8-",
        "ibm",
        "cp4",
        "cp8",
        "shift_jis",
        "euc-",
        "gb",
        "big5",
        "macintosh",
    ];
    if name == "gb2312" || !FAMILIES.iter().any(|family| name.starts_with(family)) {
        return Err(Error::argument(1, "Terraform knows no encoding of that name"));
    }
    #[cfg(not(target_family = "wasm"))]
    if let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()) {
        return Ok(Charset::Legacy(encoding));
    }
    let detail = "The page knows UTF-8, UTF-16, US-ASCII, ISO-8859-1 and windows-1252. \
                  The command line also knows the encodings that browsers do.";
    Err(args.budget().refuse("Unknown encoding", detail.into()).into())
}
