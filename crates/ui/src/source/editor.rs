//! CodeMirror as a component. While the user types, the editor holds the text and only reports it.

use planwalk_view::{Document, Files, Location, Scenario, Severity};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::host::{CodeMirror, encode, to_js};
use crate::model::Planned;
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::Look;

/// Text that the editor is to show in place of its own.
pub struct Content {
    pub document: Document,
    pub text: String,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub content: Shared<Content>,
    pub planned: Planned,
    pub lit: Option<Location>,
    /// Has the other files, for completion and hover.
    #[prop_or_default]
    pub scenario: Option<Shared<Scenario>>,
    /// Gets the path and the text.
    pub onchange: Callback<(String, String)>,
}

#[derive(Serialize)]
struct Span {
    line: u32,
    from: u32,
    to: u32,
}

#[derive(Serialize)]
struct Problem {
    span: Span,
    severity: &'static str,
    message: String,
}

#[derive(Serialize)]
struct Hint<'a> {
    line: u32,
    text: String,
    tone: &'a str,
}

#[component]
pub fn Editor(Props { label, content, planned, lit, scenario, onchange }: &Props) -> Html {
    let session = use_session();
    let parent = use_node_ref();
    let editor = use_mut_ref(|| None::<CodeMirror>);
    let listener = use_mut_ref(Callback::noop);
    *listener.borrow_mut() = onchange.clone();
    let current = use_mut_ref(|| None);
    current.borrow_mut().clone_from(scenario);

    let (element, slot, label) = (parent.clone(), editor.clone(), *label);
    use_effect_with((), move |()| {
        let report = Closure::new(move |path, text| {
            let listener = listener.borrow().clone();
            listener.emit((path, text));
        });
        let files = Closure::new(move || {
            encode(current.borrow().as_ref().map_or(&Files::new(), |it: &Shared<Scenario>| &it.files))
        });
        *slot.borrow_mut() = element.cast().map(|parent| {
            session.host.create_editor(&parent, label, session.config.read_only, &report, &files)
        });
        move || {
            slot.take().inspect(CodeMirror::destroy);
            drop((report, files));
        }
    });
    let slot = editor.clone();
    use_effect_with(content.clone(), move |content| {
        let path = match &content.document {
            Document::File(path) => path,
            Document::State => "terraform.tfstate",
        };
        slot.borrow().as_ref().inspect(|editor| editor.show(path, &content.text));
    });
    let slot = editor.clone();
    use_effect_with((content.clone(), planned.clone()), move |(content, planned)| {
        slot.borrow().as_ref().inspect(|editor| annotate(editor, &content.document, planned));
    });
    use_effect_with((content.clone(), lit.clone()), move |(content, lit)| {
        let span = lit.as_ref().and_then(|location| span_in(&content.document, location));
        editor.borrow().as_ref().inspect(|editor| editor.light(to_js(&span)));
    });
    html! { <div class="editor" ref={parent} tabindex="-1" /> }
}

fn span_in(document: &Document, location: &Location) -> Option<Span> {
    (location.document == *document).then_some(Span {
        line: location.line,
        from: location.from,
        to: location.to,
    })
}

fn annotate(editor: &CodeMirror, document: &Document, planned: &Planned) {
    let problems = planned.outcome.diagnostics.iter().filter_map(|diagnostic| {
        Some(Problem {
            span: span_in(document, diagnostic.location.as_ref()?)?,
            severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            message: format!("{}\n{}", diagnostic.summary, diagnostic.detail),
        })
    });
    let hints = planned.picture.iter().filter(|_| !planned.failed()).flat_map(|picture| &picture.hints);
    let hints =
        hints.filter(|hint| matches!(document, Document::File(path) if *path == hint.file)).map(|hint| {
            let Look { tone, symbol, .. } = hint.action.into();
            Hint { line: hint.line, text: format!("{symbol} {}", hint.text), tone }
        });
    editor.annotate(to_js(&problems.collect::<Vec<_>>()), to_js(&hints.collect::<Vec<_>>()));
}
