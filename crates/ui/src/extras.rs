//! What links, lessons and exports ask of the host: `crates/extras`, which loads on first use, and the
//! browser's clipboard and downloads (`www/src/handover.ts`).

use js_sys::{Array, Promise, Uint8Array};
use planwalk_share::Link;
use planwalk_view::{Redacted, Scenario};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::Callback;

use crate::host::{Host, encode, message_of};
use crate::model::Msg;
use crate::session::Session;

#[wasm_bindgen]
extern "C" {
    pub type Handover;
    #[wasm_bindgen(method)]
    fn extra(this: &Handover, name: &str, input: &Uint8Array) -> Promise;
    /// The address that a link's fragment is added to.
    #[wasm_bindgen(method, getter)]
    pub fn site(this: &Handover) -> String;
    #[wasm_bindgen(method)]
    pub fn copy(this: &Handover, text: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn download(this: &Handover, name: &str, bytes: &[u8]);
    /// The text of a course or scenario file, if that is all that was picked.
    #[wasm_bindgen(method, js_name = handedOut)]
    pub fn handed_out(this: &Handover, picked: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = showFragment)]
    pub fn show_fragment(this: &Handover, fragment: &str);
    /// The page's fragment, if it is a link.
    #[wasm_bindgen(method, getter)]
    pub fn link(this: &Handover) -> Option<String>;
    #[wasm_bindgen(method, js_name = fillScreen)]
    pub fn fill_screen(this: &Handover, on: bool);
}

/// The outcome of some work, or why it failed, in words for the user.
pub type Attempt<T> = Result<T, String>;

impl Host {
    /// Calls a function of `crates/extras`.
    pub async fn extra<T: DeserializeOwned>(&self, name: &str, input: &impl Serialize) -> Attempt<T> {
        let reply = bytes_of(self.handover().extra(name, &encode(input))).await?;
        postcard::from_bytes(&reply)
            .map_err(|_| "Parts of this page are of different releases. Reload it.")?
    }

    /// All that leaves the page goes through here first.
    pub async fn redact(&self, scenario: &Scenario) -> Attempt<Redacted> {
        self.call("redact", Array::of1(&encode(scenario))).await
    }

    pub async fn address_of(&self, link: &Link) -> Attempt<String> {
        Ok(self.handover().site() + &self.extra::<String>("write_link", link).await?)
    }
}

pub async fn bytes_of(reply: Promise) -> Attempt<Vec<u8>> {
    Ok(Uint8Array::new(&JsFuture::from(reply).await.map_err(message_of)?).to_vec())
}

impl Session {
    /// Does the work, and tells the user if it fails.
    pub fn spawn(&self, work: impl Future<Output = Attempt<()>> + 'static) {
        let session = self.clone();
        spawn_local(async move {
            if let Err(why) = work.await {
                session.send(Msg::Tell(why));
            }
        });
    }

    /// A callback that spawns work.
    pub fn task<T: 'static, Work>(&self, work: impl Fn(Session) -> Work + 'static) -> Callback<T>
    where
        Work: Future<Output = Attempt<()>> + 'static,
    {
        let session = self.clone();
        Callback::from(move |_| session.spawn(work(session.clone())))
    }
}
