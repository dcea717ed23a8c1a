//! Reading a text from left to right. `rest` is what has not been read yet.

/// Takes the characters at the start of `rest` that pass a test.
pub(super) fn take<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    taken
}

/// Takes `c` off the start of `rest`, if it is there.
pub(super) fn skip(rest: &mut &str, c: char) -> bool {
    rest.strip_prefix(c).map(|after| *rest = after).is_some()
}

/// Takes the text up to the closing `quote`, and that too. Two quotes stand for one.
pub(super) fn take_quoted(rest: &mut &str, quote: char) -> Option<String> {
    let mut text = String::new();
    loop {
        text += take(rest, |c| c != quote);
        if !skip(rest, quote) {
            return None;
        }
        if !skip(rest, quote) {
            return Some(text);
        }
        text.push(quote);
    }
}
