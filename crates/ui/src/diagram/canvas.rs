use web_sys::{Element, ScrollBehavior, ScrollToOptions};
use yew::prelude::*;

use super::{Rect, hundredths};
use crate::widgets::{Icon, icon_button};

const ZOOM_STEP: f32 = 1.25;
const ZOOM_LEVELS: std::ops::RangeInclusive<i32> = -6..=5;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub width: f32,
    pub height: f32,
    /// SVG, behind the children.
    pub arrows: Html,
    /// Where things are happening, which is kept in sight.
    #[prop_or_default]
    pub follow: Option<Rect>,
    pub children: Html,
}

/// A drawing that fits itself to the room it has, down to a legible size, and scrolls or is dragged past that.
#[component]
pub fn Canvas(props: &Props) -> Html {
    let level = use_state_eq(|| 0);
    let viewport = use_node_ref();
    let (scroller, width) = (viewport.clone(), props.width);
    use_effect_with(props.follow, move |rect| {
        if let Some((viewport, rect)) = scroller.cast().zip(*rect) {
            bring_into_view(&viewport, rect, width);
        }
    });
    let zoom_to = |to: i32| {
        let level = level.setter();
        Callback::from(move |_| level.set(to.clamp(*ZOOM_LEVELS.start(), *ZOOM_LEVELS.end())))
    };
    let dragged = viewport.clone();
    let onmousemove = move |event: MouseEvent| {
        if let Some(viewport) = dragged.cast::<Element>().filter(|_| event.buttons() == 1) {
            let options = ScrollToOptions::new();
            options.set_left(f64::from(-event.movement_x()));
            options.set_top(f64::from(-event.movement_y()));
            options.set_behavior(ScrollBehavior::Instant);
            viewport.scroll_by_with_scroll_to_options(&options);
        }
    };
    let (width, height) = (hundredths(props.width), hundredths(props.height));
    let style = format!("--width:{width};--height:{height};--zoom:{}", hundredths(ZOOM_STEP.powi(*level)));
    html! {
        <div class="canvas">
            <div class="viewport" ref={viewport} role="group" aria-label={props.label} tabindex="0">
                <div class="drawing" ~style={style} {onmousemove}>
                    <svg viewBox={format!("0 0 {width} {height}")} aria-hidden="true">{props.arrows.clone()}</svg>
                    {props.children.clone()}
                </div>
            </div>
            <div class="zoom">
                {icon_button(Icon::Minus, "Zoom out", zoom_to(*level - 1))}
                {icon_button(Icon::Fit, "Fit", zoom_to(0))}
                {icon_button(Icon::Plus, "Zoom in", zoom_to(*level + 1))}
            </div>
        </div>
    }
}

/// Scrolls the viewport alone. `scrollIntoView` would move the page around an embed too.
fn bring_into_view(viewport: &Element, rect: Rect, drawing_width: f32) {
    let Some(drawing) = viewport.first_element_child() else { return };
    let em = drawing.client_width() as f32 / drawing_width;
    let scroll = |start: f32, end: f32, now: i32, room: i32| {
        let (start, end, now, room) = (start * em, end * em, now as f32, room as f32);
        f64::from(if start < now || end > now + room { (start + end - room) / 2.0 } else { now })
    };
    let options = ScrollToOptions::new();
    options.set_left(scroll(rect.x, rect.right(), viewport.scroll_left(), viewport.client_width()));
    options.set_top(scroll(rect.y, rect.bottom(), viewport.scroll_top(), viewport.client_height()));
    viewport.scroll_to_with_scroll_to_options(&options);
}
