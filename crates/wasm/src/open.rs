//! Reads the files that the user picked, in the worker, so that a large folder does not hold up the page.

use js_sys::Uint8Array;
use planwalk_import::{File, MAX_UNPACKED_BYTES, open as import, wanted};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::encode;

#[wasm_bindgen]
extern "C" {
    /// See `www/src/files.ts`.
    pub type Picked;
    #[wasm_bindgen(method, getter)]
    fn path(this: &Picked) -> String;
    #[wasm_bindgen(method, getter)]
    fn file(this: &Picked) -> Blob;
}

/// Takes the current scenario and gives the result of [`planwalk_import::open`], both in postcard.
#[wasm_bindgen]
pub fn open(picked: Vec<Picked>, current: &[u8]) -> Result<Vec<u8>, JsError> {
    let current = postcard::from_bytes(current)?;
    encode(&read(picked).and_then(|files| import(files, &current)))
}

fn read(mut picked: Vec<Picked>) -> Result<Vec<File>, String> {
    picked.retain(|picked| wanted(&picked.path()));
    if picked.iter().map(|picked| picked.file().size() as u64).sum::<u64>() > MAX_UNPACKED_BYTES {
        return Err(format!(
            "These files take more than {} MiB. Open a smaller folder.",
            MAX_UNPACKED_BYTES >> 20
        ));
    }
    let read = |picked: Picked| match FileReaderSync::new()
        .and_then(|reader| reader.read_as_array_buffer(&picked.file()))
    {
        Ok(buffer) => Ok((picked.path(), Uint8Array::new(&buffer).to_vec())),
        Err(_) => Err(format!("{} cannot be read.", picked.path())),
    };
    picked.into_iter().map(read).collect()
}
