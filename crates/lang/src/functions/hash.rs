//! Hashes and UUIDs.

use sha2::Digest;
use uuid::{Builder, Uuid};

use super::encoding::to_base64;
use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("base64sha256", TEXT, Shape::String, |a| of_text(a, base64sha256))
        .gives("The SHA-256 hash, in Base64."),
    Function::new("base64sha512", TEXT, Shape::String, |a| of_text(a, base64sha512))
        .gives("The SHA-512 hash, in Base64."),
    Function::new("bcrypt", &[string("string"), number("cost")], Shape::String, bcrypt)
        .variadic()
        .gives("A salted hash, new on every run."),
    Function::new("md5", TEXT, Shape::String, |a| of_text(a, md5)).gives("The MD5 hash, in hexadecimal."),
    Function::new(
        "rsadecrypt",
        &[string("ciphertext"), string("private_key")],
        Shape::String,
        super::rsa::decrypt,
    )
    .gives("The text that was encrypted with an RSA key."),
    Function::new("sha1", TEXT, Shape::String, |a| of_text(a, sha1)).gives("The SHA-1 hash, in hexadecimal."),
    Function::new("sha256", TEXT, Shape::String, |a| of_text(a, sha256))
        .gives("The SHA-256 hash, in hexadecimal."),
    Function::new("sha512", TEXT, Shape::String, |a| of_text(a, sha512))
        .gives("The SHA-512 hash, in hexadecimal."),
    Function::new("uuid", &[], Shape::String, uuid).gives("A random UUID, new on every run."),
    Function::new("uuidv5", &[string("namespace"), string("name")], Shape::String, uuidv5)
        .gives("The UUID of a name in a namespace."),
];

fn of_text(args: &Arguments, hash: fn(&[u8]) -> String) -> Answer {
    text(hash(args.str(0).as_bytes()))
}

pub(super) fn md5(bytes: &[u8]) -> String {
    hex::encode(md5::Md5::digest(bytes))
}

pub(super) fn sha1(bytes: &[u8]) -> String {
    hex::encode(sha1::Sha1::digest(bytes))
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    hex::encode(sha2::Sha256::digest(bytes))
}

pub(super) fn sha512(bytes: &[u8]) -> String {
    hex::encode(sha2::Sha512::digest(bytes))
}

pub(super) fn base64sha256(bytes: &[u8]) -> String {
    to_base64(&sha2::Sha256::digest(bytes))
}

pub(super) fn base64sha512(bytes: &[u8]) -> String {
    to_base64(&sha2::Sha512::digest(bytes))
}

/// Bytes that look random, and differ from call to call. There are none while planning.
fn draw(args: &mut Arguments) -> Option<[u8; 64]> {
    args.evaluator.draws += 1;
    let seed =
        [args.scope().impure()?.seed, args.span.file.0.into(), args.span.start.into(), args.evaluator.draws];
    Some(sha2::Sha512::digest(seed.map(u64::to_le_bytes).as_flattened()).into())
}

fn uuid(args: &mut Arguments) -> Answer {
    let uuid = draw(args).and_then(|bytes| Uuid::from_slice(&bytes[..16]).ok());
    Ok(uuid.map_or_else(|| Value::unknown(Type::String), |uuid| Value::string(uuid.to_string())))
}

/// No run can repeat another's salt, so the result is invented, like an id. It is no hash of the password.
fn bcrypt(args: &mut Arguments) -> Answer {
    let Some(bytes) = draw(args) else { return Ok(Value::unknown(Type::String)) };
    let cost = match args.len() {
        1 => 10,
        2 => args.int(1)?,
        _ => return Err("it takes one or two arguments".into()),
    };
    if cost > 31 || args.str(0).len() > 72 {
        return Err("the cost can be at most 31, and the string at most 72 bytes".into());
    }
    text(format!(
        "$2a${:02}${}",
        if cost < 4 { 10 } else { cost },
        &to_base64(&bytes).replace('+', ".")[..53]
    ))
}

fn uuidv5(args: &mut Arguments) -> Answer {
    let namespace = match args.str(0) {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        other => Uuid::try_parse(other).map_err(|_| "the namespace must be dns, url, oid, x500 or a UUID")?,
    };
    let hash = sha1::Sha1::digest([namespace.as_bytes(), args.str(1).as_bytes()].concat());
    text(Builder::from_sha1_bytes(std::array::from_fn(|index| hash[index])).into_uuid().to_string())
}
