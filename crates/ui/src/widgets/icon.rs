use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Check,
    Close,
    Contrast,
    Down,
    Enlarge,
    First,
    Fit,
    Fold,
    Info,
    Last,
    List,
    Minus,
    Moon,
    Next,
    Pause,
    Pencil,
    Play,
    Plus,
    Previous,
    Question,
    Redo,
    Shuffle,
    Steps,
    Sun,
    Trash,
    Undo,
    Warning,
    Wrench,
}

/// Strokes on a 24 by 24 grid.
pub fn icon(icon: Icon) -> Html {
    let path = match icon {
        Icon::Check => "M5 13l4.5 4.5L19 7",
        Icon::Close => "M6 6l12 12M18 6L6 18",
        Icon::Contrast => "M12 4a8 8 0 100 16 8 8 0 000-16v16M12 9h7M12 15h7M12 12h8",
        Icon::Down => "M7 10l5 5 5-5",
        Icon::Enlarge => "M14 5h5v5M10 19H5v-5M19 5l-5 5M5 19l5-5",
        Icon::First => "M6 6v12M18 6l-7 6 7 6",
        Icon::Fit => "M4 9V5h4M20 9V5h-4M4 15v4h4M20 15v4h-4",
        Icon::Fold => "M8 4l4 4 4-4M8 20l4-4 4 4M5 12h14",
        Icon::Info => "M12 3a9 9 0 100 18 9 9 0 000-18M12 11v5M12 8v0",
        Icon::Last => "M18 6v12M6 6l7 6-7 6",
        Icon::List => "M9 6h11M9 12h11M9 18h11M4 6v0M4 12v0M4 18v0",
        Icon::Minus => "M5 12h14",
        Icon::Moon => "M20 14A8 8 0 1110 4a7 7 0 0010 10z",
        Icon::Next => "M9 6l7 6-7 6",
        Icon::Pause => "M7 6h3v12H7zM14 6h3v12h-3z",
        Icon::Pencil => "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
        Icon::Play => "M8 6l11 6-11 6z",
        Icon::Plus => "M5 12h14M12 5v14",
        Icon::Previous => "M15 6l-7 6 7 6",
        Icon::Question => "M12 3a9 9 0 100 18 9 9 0 000-18M10 9c1-3 7-1 3 2l-1 2M12 17v0",
        Icon::Redo => "M15 5l4 4-4 4M19 9H10a5 5 0 000 10h4",
        Icon::Shuffle => "M3 7h4l8 10h6M3 17h4l8-10h6M18 4l3 3-3 3M18 14l3 3-3 3",
        Icon::Steps => "M4 19h5v-7h6V5h5",
        Icon::Sun => {
            "M12 8a4 4 0 100 8 4 4 0 000-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1"
        }
        Icon::Trash => "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
        Icon::Undo => "M9 5L5 9l4 4M5 9h9a5 5 0 010 10h-4",
        Icon::Warning => "M12 4l9 16H3zM12 10v4M12 17v0",
        Icon::Wrench => "M4 17l7-7a5 5 0 016-6l-3 3 3 3 3-3a5 5 0 01-6 6l-7 7z",
    };
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> }
}
