//! Sentences, places and listings.

use planwalk_view::{Document, Location, PlanLine, Reason, Tone};
use yew::prelude::*;

use super::{Icon, icon};
use crate::model::Msg;
use crate::session::Session;

/// A sentence in which what stands between backticks, and any other address or identifier, is set as code.
pub fn prose(text: &str) -> Html {
    // An odd one is part of a user's own text.
    if text.matches('`').count() % 2 == 1 {
        return identifiers(text);
    }
    let part = |(index, part)| {
        if index % 2 == 1 {
            html! { <code>{part}</code> }
        } else {
            identifiers(part)
        }
    };
    text.split('`').enumerate().map::<Html, _>(part).collect()
}

fn identifiers(text: &str) -> Html {
    let mut parts = Vec::new();
    let (mut plain_from, mut offset) = (0, 0);
    for word in text.split_inclusive(' ') {
        let inner = word.trim_start_matches('(');
        let name = inner.trim_end_matches([' ', '.', ',', ';', ':', ')', '?']);
        if name.starts_with(|first: char| first.is_ascii_lowercase()) && name.contains(['.', '_', '[']) {
            let start = offset + word.len() - inner.len();
            parts.push(Html::from(&text[plain_from..start]));
            parts.push(html! { <code>{name}</code> });
            plain_from = start + name.len();
        }
        offset += word.len();
    }
    parts.push(Html::from(&text[plain_from..]));
    parts.into_iter().collect()
}

/// A link to a line, which says whether that is configuration or state.
pub fn place(session: &Session, location: Option<&Location>) -> Html {
    let Some(location) = location.cloned() else { return Html::default() };
    let label = match &location.document {
        Document::File(path) => format!("{path}:{}", location.line),
        Document::State => format!("state:{}", location.line),
    };
    html! { <button class="place" onclick={session.click(move || Msg::Reveal(location.clone()))}>{label}</button> }
}

pub fn reason(session: &Session, reason: &Reason) -> Html {
    html! { <>{prose(&reason.text)}{" "}{place(session, reason.location.as_ref())}</> }
}

/// Reasons that lead from one to the next.
pub fn reasons(session: &Session, chain: &[Reason]) -> Html {
    html! { <ol class="reasons">{for chain.iter().map(|link| html! { <li>{reason(session, link)}</li> })}</ol> }
}

/// A tinted box: an icon, what it says, and what can be done about it.
pub fn notice(tone: &'static str, picture: Icon, body: Html, actions: Html) -> Html {
    html! {
        <div class={classes!("notice", tone)}>
            {icon(picture)}
            <div class="notice-body">{body}{" "}<div class="actions">{actions}</div></div>
        </div>
    }
}

pub fn plan_lines(lines: &[PlanLine]) -> Html {
    let view = |line: &PlanLine| {
        let class = match line.tone {
            Tone::Plain => "line",
            Tone::Heading => "line is-heading",
            Tone::Comment => "line is-comment",
            Tone::Create => "line tone-create",
            Tone::Update => "line tone-update",
            Tone::Delete => "line tone-delete",
            Tone::Read => "line tone-read",
            Tone::ForcesReplacement if line.text.contains("# forces") => "line tone-replace is-forcing",
            Tone::ForcesReplacement => "line tone-replace",
        };
        html! { <div {class}>{&line.text}</div> }
    };
    lines.iter().map(view).collect()
}

pub fn commands(lines: &[String]) -> Html {
    html! {
        if !lines.is_empty() {
            <pre class="listing commands" tabindex="0" aria-label="Commands">{lines.join("\n")}</pre>
        }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
