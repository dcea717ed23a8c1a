/// What narrows and enlarges a view. It names things by address, so it outlasts edits.
#[derive(Clone, Default, PartialEq)]
pub struct Lens {
    pub search: String,
    /// The address of the only instance to show, with all that it waits for.
    pub focus: Option<String>,
    /// The names of the folds that the user opened.
    pub unfolded: Vec<String>,
    /// Whether groups and modules fold however small the plan is.
    pub fold_all: bool,
}

impl Lens {
    pub fn finds(&self, address: &str) -> bool {
        let needle = self.search.trim().as_bytes();
        needle.is_empty()
            || address.as_bytes().windows(needle.len()).any(|part| part.eq_ignore_ascii_case(needle))
    }
}

/// What the Why panel explains.
#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    Change(u32),
    /// A node of the order.
    Step(u32),
    Steps(u32, u32),
}
