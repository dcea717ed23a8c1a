use planwalk_share::{Format, Link};
use planwalk_view::Query;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::failure;
use crate::extras::{Attempt, bytes_of};
use crate::host::Host;
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::menu_item;

const FORMATS: [(Format, &str, &str); 6] = [
    (Format::Svg, "SVG", "The order as a picture, for slides and documents."),
    (Format::Mermaid, "Mermaid", "The order as a diagram for Markdown."),
    (Format::Dot, "DOT", "The order for Graphviz."),
    (Format::Markdown, "Markdown summary", "Hazards, order and plan, for a pull request."),
    (Format::Zip, "Zip for Terraform", "The files and the state, to run for real."),
    (Format::Scenario, "Scenario file", "To open here later, or to embed."),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub link: Shared<Link>,
}

#[component]
pub fn Exports(Props { link }: &Props) -> Html {
    let host = use_session().host;
    let refusal = use_state(|| None::<String>);
    let item = |(format, title, detail)| {
        let (host, link, refusal) = (host.clone(), link.clone(), refusal.setter());
        let onclick = Callback::from(move |_| {
            let (host, link, refusal) = (host.clone(), link.clone(), refusal.clone());
            spawn_local(async move { refusal.set(download(&host, format, &link).await.err()) });
        });
        menu_item(title, detail, onclick)
    };
    html! { <><div class="exports">{for FORMATS.map(item)}</div>{refusal.as_deref().map(failure)}</> }
}

async fn download(host: &Host, format: Format, link: &Link) -> Attempt<()> {
    let response = if format.needs_picture() {
        bytes_of(host.respond(None, &link.scenario, &Query::Picture)).await?
    } else {
        Vec::new()
    };
    let bytes: Vec<u8> = host.extra("export_as", &(format, link, response)).await?;
    host.handover().download(format.file_name(), &bytes);
    Ok(())
}
