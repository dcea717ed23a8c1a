//! Bounds that keep any input from hanging or crashing the engine.

use std::cell::Cell;

use crate::Diagnostic;

/// Bytes in one source file or template.
pub(crate) const MAX_SOURCE_BYTES: usize = 16 << 20;
/// Brackets, blocks and templates inside each other in a source file.
pub const MAX_SYNTAX_DEPTH: usize = 64;
/// Collections inside each other in a value or a type.
pub const MAX_VALUE_DEPTH: usize = 100;
/// The size of a value that an expression builds, as [`crate::Value::size`] counts it.
pub(crate) const MAX_VALUE_SIZE: usize = 256 << 20;
/// Bytes in a string that an expression builds.
pub(crate) const MAX_STRING_BYTES: usize = 16 << 20;
/// The results of all loops in one expression, and the elements that one function call gives.
/// That is five for each instance of the largest plan.
const MAX_ELEMENTS: usize = 1_000_000;
/// Numbers lie between ten to the minus this and ten to this. The JSON reader takes 4,300 digits at most.
pub(crate) const MAX_DECIMAL_EXPONENT: i64 = 4_000;
/// Steps of evaluation that one plan starts with, and that one expression may take.
pub(crate) const MAX_WORK: usize = 20_000_000;

/// How many bytes are made, and how many are read, for the price of one step.
const BYTES_MADE_PER_STEP: usize = 16;
const BYTES_READ_PER_STEP: usize = 64;
/// The price of a new element of a collection, which bounds memory too.
const STEPS_PER_ELEMENT: usize = 3;

/// The evaluation work that is left. One step is about one expression or one element.
pub struct Budget {
    left: Cell<usize>,
    /// In the expression at hand.
    loop_results: Cell<usize>,
    exceeded: Cell<bool>,
    /// Work that is paid for once.
    pub(crate) compiled: crate::functions::Compiled,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(MAX_WORK)
    }
}

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self {
            left: Cell::new(steps),
            loop_results: Cell::new(0),
            exceeded: Cell::new(false),
            compiled: Default::default(),
        }
    }

    /// Allows more work, so that the limit can grow with the number of instances.
    pub fn grant(&self, steps: usize) {
        self.left.set(self.left.get().saturating_add(steps));
    }

    /// Runs `work` on no more than [`MAX_WORK`], however much was granted. That bounds its memory too.
    pub(crate) fn rationed<T>(&self, work: impl FnOnce() -> T) -> T {
        let held_back = self.left.get().saturating_sub(MAX_WORK);
        self.left.set(self.left.get() - held_back);
        let outer_results = self.loop_results.take();
        let result = work();
        self.loop_results.set(outer_results);
        self.grant(held_back);
        result
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Diagnostic> {
        match self.left.get().checked_sub(steps) {
            Some(left) if !self.exceeded.get() => {
                self.left.set(left);
                Ok(())
            }
            _ => Err(self.out_of_work()),
        }
    }

    /// Pays for making so many bytes, or a value of that size.
    pub(crate) fn spend_bytes(&self, bytes: usize) -> Result<(), Diagnostic> {
        self.spend(bytes / BYTES_MADE_PER_STEP)
    }

    /// Pays for going through a value of this size.
    pub(crate) fn spend_reading(&self, size: usize) -> Result<(), Diagnostic> {
        self.spend(size / BYTES_READ_PER_STEP)
    }

    pub(crate) fn spend_elements(&self, count: usize) -> Result<(), Diagnostic> {
        self.spend(count.saturating_mul(STEPS_PER_ELEMENT))
    }

    /// Steps alone would let loops inside loops fill the memory for seconds before they run out.
    pub(crate) fn spend_loop_result(&self) -> Result<(), Diagnostic> {
        self.loop_results.set(self.loop_results.get() + 1);
        self.allow_elements(self.loop_results.get())?;
        self.spend_elements(1)
    }

    /// Refuses so many elements before they are built.
    pub(crate) fn allow_elements(&self, count: usize) -> Result<(), Diagnostic> {
        if count <= MAX_ELEMENTS {
            return Ok(());
        }
        let detail = format!("This builds more than {MAX_ELEMENTS} elements. Look for loops inside loops.");
        Err(self.refuse("Too much to evaluate", detail))
    }

    /// Whether a limit was passed. From then on all evaluation fails, so that `try` cannot hide the refusal.
    pub fn is_exceeded(&self) -> bool {
        self.exceeded.get()
    }

    /// Refuses a string of this length before it is built.
    pub(crate) fn allow_string(&self, bytes: usize) -> Result<(), Diagnostic> {
        if bytes <= MAX_STRING_BYTES {
            return Ok(());
        }
        let limit = MAX_STRING_BYTES >> 20;
        Err(self.refuse("String too long", format!("This builds a string of more than {limit} MiB.")))
    }

    pub(crate) fn allow_value(&self, value: &crate::Value) -> Result<(), Diagnostic> {
        if value.size() > MAX_VALUE_SIZE {
            let detail =
                format!("Written out, this value would take more than {} MiB.", MAX_VALUE_SIZE >> 20);
            return Err(self.refuse("Value too large", detail));
        }
        if value.depth() > MAX_VALUE_DEPTH {
            return Err(self.too_deep());
        }
        value.as_str().map_or(Ok(()), |text| self.allow_string(text.len()))
    }

    pub(crate) fn too_deep(&self) -> Diagnostic {
        self.refuse("Value nested too deeply", format!("This value has more than {MAX_VALUE_DEPTH} levels."))
    }

    /// The error for something that Terraform may well manage and planwalk does not.
    #[cold]
    pub(crate) fn refuse(&self, summary: &str, detail: String) -> Diagnostic {
        self.exceeded.set(true);
        Diagnostic::error(summary, detail).hint("This is a limit of planwalk, not of Terraform.")
    }

    #[cold]
    fn out_of_work(&self) -> Diagnostic {
        let detail = "The expressions take too many steps. Look for loops inside loops.";
        self.refuse("Too much to evaluate", detail.into())
    }
}
