use qrcodegen::QrCodeEcc;
use serde::{Deserialize, Serialize};

/// The blank border that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QrCode {
    /// The side of the square, with its border.
    pub size: i32,
    /// The dark modules, as an SVG path.
    pub path: String,
}

pub fn qr_code(address: &str) -> Result<QrCode, String> {
    let code = qrcodegen::QrCode::encode_text(address, QrCodeEcc::Low)
        .map_err(|_| "This link is too long for a QR code, which holds 2,953 characters.")?;
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark = modules.filter(|&(x, y)| code.get_module(x, y));
    let path = dark.map(|(x, y)| format!("M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE)).collect();
    Ok(QrCode { size: code.size() + 2 * QUIET_ZONE, path })
}
