//! The files of one folder as tabs, with a list of the folders if there are modules.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::model::Msg;
use crate::session::{Session, use_session};
use crate::widgets::{Icon, choice, flag, icon_button, value_of};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Sorted.
    pub paths: Vec<String>,
    pub current: String,
    pub broken: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    New,
    Current,
}

#[component]
pub fn FileTabs(props: &Props) -> Html {
    let Props { paths, current, broken } = props;
    let session = use_session();
    let naming = use_state_eq(|| None);
    let input = use_node_ref();
    let (field, folder) = (input.clone(), split(current).0);
    let proposal = if *naming == Some(Naming::Current) { current.as_str() } else { folder }.to_owned();
    use_effect_with(*naming, move |_| {
        if let Some(field) = field.cast::<HtmlInputElement>() {
            field.set_value(&proposal);
            _ = field.focus();
        }
    });
    let start = |what| {
        let naming = naming.setter();
        Callback::from(move |_| naming.set(Some(what)))
    };
    if let Some(what) = *naming {
        let (session, stop, blurred) = (session.clone(), naming.setter(), naming.setter());
        let (paths, old) = (paths.clone(), (what == Naming::Current).then(|| current.clone()));
        let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" if name_file(&session, &paths, old.clone(), &value_of(&event)) => stop.set(None),
            "Escape" => stop.set(None),
            _ => {}
        };
        return html! {
            <div class="file-tabs">
                <input ref={input} aria-label="File path" placeholder="modules/web/main.tf" spellcheck="false" {onkeydown} onblur={move |_| blurred.set(None)} />
            </div>
        };
    }

    let tab = |path: &String| {
        let shown = path.clone();
        let class = classes!("file-tab", broken.contains(path).then_some("is-broken"));
        html! { <button {class} aria-pressed={flag(path == current)} onclick={session.click(move || Msg::ShowFile(shown.clone()))}>{split(path).1}</button> }
    };
    let doomed = current.clone();
    let delete = session.click(move || {
        let path = doomed.clone();
        Msg::Change(
            format!("Deleted {path}."),
            Box::new(move |work| {
                let scenario = work.scenario_mut();
                scenario.files.remove(&path);
                scenario.variable_files.retain(|other| *other != path);
            }),
        )
    });
    html! {
        <div class="file-tabs">
            {folders(&session, paths, folder)}
            <div class="file-strip">{for paths.iter().filter(|path| split(path).0 == folder).map(tab)}</div>
            if !session.config.read_only {
                {icon_button(Icon::Plus, "New file", start(Naming::New))}
                {icon_button(Icon::Pencil, "Rename this file", start(Naming::Current))}
                {icon_button(Icon::Trash, "Delete this file", delete)}
            }
        </div>
    }
}

/// The folder, with its last slash, and the name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn folders(session: &Session, paths: &[String], current: &str) -> Html {
    // The file that each folder opens on.
    let mut openers = std::collections::BTreeMap::new();
    for path in paths {
        let (folder, name) = split(path);
        if name == "main.tf" || !openers.contains_key(folder) {
            openers.insert(folder, path.clone());
        }
    }
    if openers.len() < 2 && current.is_empty() {
        return Html::default();
    }
    let names: Vec<&str> =
        openers.keys().map(|folder| if folder.is_empty() { "./" } else { folder }).collect();
    let chosen = openers.keys().position(|folder| *folder == current).unwrap_or(0);
    let openers: Vec<String> = openers.into_values().collect();
    choice("Folder", &names, chosen, session.on(move |index: usize| Msg::ShowFile(openers[index].clone())))
}

/// Makes a new file, or renames `old`. Returns whether the name will do.
fn name_file(session: &Session, paths: &[String], old: Option<String>, typed: &str) -> bool {
    let mut path = typed.trim().replace('\\', "/").trim_start_matches("./").to_owned();
    if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        session.send(Msg::Tell("Give a path inside the configuration, such as modules/web/main.tf.".into()));
        return false;
    }
    if !split(&path).1.contains('.') {
        path.push_str(".tf");
    }
    if old.as_ref() == Some(&path) {
        return true;
    }
    if paths.contains(&path) || session.config.hidden_files.contains(&path) {
        session.send(Msg::Tell(format!("There is already a file {path}.")));
        return false;
    }
    let news = if old.is_some() { format!("Renamed to {path}.") } else { format!("Added {path}.") };
    let new = path.clone();
    session.send(Msg::Change(
        news,
        Box::new(move |work| {
            let scenario = work.scenario_mut();
            let text = old.as_ref().and_then(|old| scenario.files.remove(old)).unwrap_or_default();
            scenario
                .variable_files
                .iter_mut()
                .filter(|file| Some(&**file) == old.as_ref())
                .for_each(|file| file.clone_from(&new));
            scenario.files.insert(new, text);
        }),
    ));
    session.send(Msg::ShowFile(path));
    true
}
