use planwalk_view::Document;
use yew::prelude::*;

use super::PaneProps;
use super::editor::{Content, Editor};
use super::file_tabs::FileTabs;
use crate::session::use_session;
use crate::shared::Shared;

const FIRST_FILE: &str = "main.tf";

#[component]
pub fn Configuration(PaneProps { work, planned, revision, file, lit }: &PaneProps) -> Html {
    let session = use_session();
    let files = &work.scenario().files;
    let paths: Vec<String> =
        files.keys().filter(|path| !session.config.hidden_files.contains(path)).cloned().collect();
    let in_root = || paths.iter().find(|path| !path.contains('/') && path.ends_with(".tf"));
    let named = |name: &str| paths.iter().find(|path| *path == name);
    let path = named(file).or_else(|| named(FIRST_FILE)).or_else(in_root).or(paths.first());
    let path = path.map_or(FIRST_FILE, String::as_str).to_owned();
    let content = use_memo((path.clone(), *revision), |(path, _)| {
        Shared::new(Content {
            document: Document::File(path.clone()),
            text: files.get(path).cloned().unwrap_or_default(),
        })
    });
    let broken = planned.outcome.diagnostics.iter().filter_map(|diagnostic| {
        match &diagnostic.location.as_ref()?.document {
            Document::File(path) if diagnostic.severity == planwalk_view::Severity::Error => {
                Some(path.clone())
            }
            _ => None,
        }
    });
    let onchange = session.edit(|scenario, (path, text)| _ = scenario.files.insert(path, text));
    html! {
        <>
            <FileTabs {paths} current={path} broken={broken.collect::<Vec<_>>()} />
            <Editor label="Configuration" content={Shared::clone(&content)} planned={planned.clone()} lit={lit.clone()} scenario={work.scenario().clone()} {onchange} />
        </>
    }
}
