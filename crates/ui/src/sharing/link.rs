//! A link: to copy, to scan, or to embed.

use planwalk_share::{Link, QrCode};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::{shown, use_attempt};
use crate::session::use_session;
use crate::shared::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub link: Shared<Link>,
    /// Whether the QR code comes first.
    #[prop_or_default]
    pub scan: bool,
}

#[component]
pub fn LinkField(Props { link, scan }: &Props) -> Html {
    let (host, link) = (use_session().host, link.clone());
    let address = use_attempt(async move { host.address_of(&link).await.map(AttrValue::from) });
    shown(&address, |address| {
        let (site, fragment) = address.split_once('#').unwrap_or_default();
        let is_local =
            ["file:", "http://127.", "http://localhost"].iter().any(|start| site.starts_with(start));
        let folder = &site[..=site.rfind('/').unwrap_or(0)];
        let element = format!(
            "<script src=\"{folder}plan-walk.js\"></script>\n<plan-walk link=\"#{fragment}\"></plan-walk>"
        );
        let frame = format!(
            "<iframe src=\"{folder}embed.html#{fragment}\" title=\"planwalk\" width=\"100%\" height=\"640\" loading=\"lazy\"></iframe>"
        );
        html! {
            <>
                if *scan {
                    <QrFigure {address} />
                }
                <Copyable what="link" text={address} />
                if is_local {
                    <p class="muted">{"This address is on your own machine. Others can add the part from # on to the address of any planwalk."}</p>
                }
                if !*scan {
                    <details><summary>{"QR code"}</summary><QrFigure {address} /></details>
                }
                if !*scan && !site.starts_with("file:") {
                    <details>
                        <summary>{"Embed in a page"}</summary>
                        <Copyable what="element" text={element} />
                        <Copyable what="iframe" text={frame} />
                    </details>
                }
            </>
        }
    })
}

#[derive(PartialEq, Properties)]
struct CopyableProps {
    what: &'static str,
    text: AttrValue,
}

#[component]
fn Copyable(CopyableProps { what, text }: &CopyableProps) -> Html {
    let host = use_session().host;
    let news = use_state(|| "");
    let (copied, tell) = (text.clone(), news.setter());
    let onclick = move |_| {
        let (copying, tell) = (JsFuture::from(host.handover().copy(&copied)), tell.clone());
        spawn_local(async move {
            tell.set(if copying.await.is_ok() {
                "Copied."
            } else {
                "The browser refused. Copy it from the field."
            })
        });
    };
    html! {
        <div class="copyable">
            <input readonly=true aria-label={format!("The {what}")} value={text.replace('\n', " ")} />
            <button class={classes!("button", (*what == "link").then_some("is-primary"))} {onclick}>{"Copy "}{*what}</button>
            <span aria-live="polite">{*news}</span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct QrProps {
    address: AttrValue,
}

#[component]
fn QrFigure(QrProps { address }: &QrProps) -> Html {
    let (host, address) = (use_session().host, address.clone());
    let code = use_attempt(async move { host.extra::<QrCode>("qr_code", &address.as_str()).await });
    shown(&code, |QrCode { size, path }| {
        html! {
            <svg class="qr-code" role="img" aria-label="QR code of the link" viewBox={format!("0 0 {size} {size}")}>
                <path d={path.clone()} />
            </svg>
        }
    })
}
