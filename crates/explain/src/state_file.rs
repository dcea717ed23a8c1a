//! A prior state's text, which is read once however often it is planned against.

use std::cell::OnceCell;
use std::rc::Rc;

use planwalk_core::state::StateError;
use planwalk_core::{Sources, State};
use planwalk_lang::{Diagnostic, Str};
use planwalk_view::SharedText;

use crate::ruler::{Mark, Ruler};

pub struct StateFile {
    /// What messages call it.
    pub name: Str,
    content: Box<dyn AsRef<[u8]>>,
    parsed: OnceCell<Result<Rc<State>, StateError>>,
    ruler: OnceCell<Ruler>,
}

impl StateFile {
    pub fn new(name: &str, content: impl AsRef<[u8]> + 'static) -> Rc<Self> {
        Rc::new(Self {
            name: name.into(),
            content: Box::new(content),
            parsed: OnceCell::new(),
            ruler: OnceCell::new(),
        })
    }

    /// A scenario's state.
    pub fn from_text(text: SharedText) -> Rc<Self> {
        Self::new("terraform.tfstate", text)
    }

    pub fn bytes(&self) -> &[u8] {
        (*self.content).as_ref()
    }

    /// This very file if it has that text, and else another of the same name.
    pub fn with_text(self: &Rc<Self>, text: &SharedText) -> Rc<Self> {
        let (own, other) = (self.bytes(), text.as_bytes());
        // WebAssembly's own comparison goes byte by byte.
        if std::ptr::eq(own, other) || memchr::arch::all::is_equal(own, other) {
            self.clone()
        } else {
            Self::new(&self.name, text.clone())
        }
    }

    pub fn mark(&self, byte: u32) -> Mark {
        self.ruler.get_or_init(|| Ruler::new(self.bytes())).mark(self.bytes(), byte as usize)
    }

    pub(crate) fn dependencies_of(&self, address: &str) -> Result<Vec<String>, String> {
        let state = self.parsed().map_err(|error| error.summary)?;
        let object = state.object(&address.parse()?, None).ok_or("The state has no such object.")?;
        Ok(object.dependencies.iter().map(ToString::to_string).collect())
    }

    /// An error points into the file, which joins `sources` for that.
    pub(crate) fn state(&self, sources: &Sources) -> Result<Rc<State>, Diagnostic> {
        self.parsed().map_err(|error| error.into_diagnostic(sources, &self.name, self.bytes()))
    }

    fn parsed(&self) -> Result<Rc<State>, StateError> {
        self.parsed.get_or_init(|| State::parse(self.bytes()).map(Rc::new)).clone()
    }
}
