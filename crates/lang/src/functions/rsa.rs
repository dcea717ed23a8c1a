//! `rsadecrypt`: PKCS #1 v1.5, with a key in PKCS #1, PKCS #8 or OpenSSH form.
//!
//! It decrypts the user's own text with the user's own key, so timing gives nothing away, and the big
//! integers that numbers need anyway do instead of an RSA crate.

use num_bigint::BigUint;

use super::encoding::from_base64;
use super::prelude::*;

const MAX_KEY_BITS: u64 = 16_384;

pub(super) fn decrypt(args: &mut Arguments) -> Answer {
    let ciphertext = from_base64(args.str(0)).ok_or_else(|| Error::argument(0, "it is not Base64"))?;
    let key = private_key(args.str(1))
        .filter(|(n, d)| (512..=MAX_KEY_BITS).contains(&n.bits()) && d < n && n.bit(0));
    let (modulus, exponent) =
        key.ok_or_else(|| Error::argument(1, "it is not an unencrypted RSA key in PEM form"))?;
    let size = modulus.bits().div_ceil(8) as usize;
    args.budget().spend((size / 8).pow(3) * 2)?;
    let padded = Some(BigUint::from_bytes_be(&ciphertext)).filter(|number| *number < modulus);
    let padded = padded.map(|number| number.modpow(&exponent, &modulus).to_bytes_be()).unwrap_or_default();
    // After a zero, which the number has lost: 2, at least eight other bytes, a zero, and the message.
    match padded.iter().position(|&byte| byte == 0) {
        Some(end @ 9..) if padded.len() == size - 1 && padded[0] == 2 => {
            Ok(Value::string(String::from_utf8_lossy(&padded[end + 1..])))
        }
        _ => Err("the key does not decrypt the text".into()),
    }
}

/// The modulus and the private exponent.
fn private_key(pem: &str) -> Option<(BigUint, BigUint)> {
    let (label, rest) = pem.split_once("-----BEGIN ")?.1.split_once("-----")?;
    let bytes = from_base64(&rest.split_once("-----END")?.0.replace([' ', '\t'], ""))?;
    let (modulus, exponent) = match label {
        "RSA PRIVATE KEY" => pkcs1(&bytes)?,
        "PRIVATE KEY" => pkcs1(pkcs8::PrivateKeyInfo::try_from(&bytes[..]).ok()?.private_key)?,
        "OPENSSH PRIVATE KEY" => openssh(&bytes)?,
        _ => return None,
    };
    Some((BigUint::from_bytes_be(modulus), BigUint::from_bytes_be(exponent)))
}

fn pkcs1(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let key = pkcs1::RsaPrivateKey::try_from(bytes).ok()?;
    Some((key.modulus.as_bytes(), key.private_exponent.as_bytes()))
}

fn openssh(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    // The count of keys, 1, reads as the length of a string, so it is cut off with the header.
    let header = b"openssh-key-v1\0\0\0\0\x04none\0\0\0\x04none\0\0\0\0\0\0\0\x01";
    let private = ssh_strings(bytes.strip_prefix(header)?).nth(1)?;
    let mut fields = ssh_strings(private.get(8..)?);
    fields.next().filter(|kind| kind == b"ssh-rsa")?;
    fields.next().zip(fields.nth(1))
}

fn ssh_strings(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?);
        bytes.split_off(..length as usize)
    })
}
