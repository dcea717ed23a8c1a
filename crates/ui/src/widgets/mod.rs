//! Small parts that know nothing of the page around them.

mod controls;
mod dialog;
mod follow;
mod icon;
mod menu;
mod text;
mod toast;
mod tone;

pub use controls::*;
pub use dialog::Dialog;
pub use follow::use_following;
pub use icon::{Icon, icon};
pub use menu::{Menu, menu_item};
pub use text::*;
pub use toast::ToastBar;
pub use tone::Look;
