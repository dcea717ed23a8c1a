use planwalk_view::BehavesLike;
use yew::prelude::*;

use crate::app::ModelProps;
use crate::config::Theme;
use crate::lessons::LessonMenu;
use crate::model::Msg;
use crate::open::Open;
use crate::session::use_session;
use crate::sharing::ShareButtons;
use crate::widgets::{Icon, button, choice, icon, icon_button};

#[component]
pub fn Header(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let like = model.work.scenario().behaviour.like;
    let likes = BehavesLike::ALL.map(BehavesLike::label);
    let chosen = BehavesLike::ALL.iter().position(|other| *other == like).unwrap_or(0);
    let choose = session.edit(|scenario, index: usize| scenario.behaviour.like = BehavesLike::ALL[index]);
    let (next_theme, theme_icon, theme_label) = match model.theme {
        Theme::Auto => (Theme::Light, Icon::Contrast, "Theme: as the system"),
        Theme::Light => (Theme::Dark, Icon::Sun, "Theme: light"),
        Theme::Dark => (Theme::Auto, Icon::Moon, "Theme: dark"),
    };
    html! {
        <header class="header">
            <h1 class="brand"><span class="brand-mark">{icon(Icon::Steps)}</span>{"planwalk"}</h1>
            <LessonMenu model={model.clone()} />
            <p class="tagline">{"The order of a Terraform apply, and why"}</p>
            <label class="behaves-like">
                <span>{"Behaves like"}</span>
                {choice("Behaves like", &likes, chosen, choose)}
            </label>
            <div class="header-actions">
                <Open scenario={model.work.scenario().clone()} />
                <ShareButtons model={model.clone()} />
                {button("Present", session.click(|| Msg::Present(true)))}
                {icon_button(theme_icon, theme_label, session.click(move || Msg::Theme(next_theme)))}
            </div>
        </header>
    }
}
