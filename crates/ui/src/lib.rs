//! The playground. It shows the plain data of `planwalk-view`, and holds no Terraform rule.
//!
//! One reducer ([`model`]) holds the state. [`app`] sends each new scenario to the engine, and the components
//! show the answer at the timeline's position.

mod app;
mod config;
mod diagram;
mod draft;
mod examples;
mod extras;
mod header;
mod host;
mod insights;
mod keys;
mod lessons;
mod model;
mod open;
mod presenter;
mod session;
mod shared;
mod sharing;
mod source;
mod stage;
mod start;
mod transcript;
mod transport;
mod widgets;

use wasm_bindgen::prelude::*;

use crate::app::{App, AppProps};
use crate::host::Host;
use crate::shared::Shared;

/// A playground on the page.
#[wasm_bindgen]
pub struct Playground(yew::AppHandle<App>);

#[wasm_bindgen]
impl Playground {
    pub fn unmount(self) {
        self.0.destroy();
    }
}

#[wasm_bindgen]
pub fn mount(root: web_sys::Element, host: Host, config: JsValue) -> Result<Playground, JsValue> {
    let config = Shared::new(serde_wasm_bindgen::from_value(config)?);
    Ok(Playground(yew::Renderer::<App>::with_root_and_props(root, AppProps { host, config }).render()))
}
