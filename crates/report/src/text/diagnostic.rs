//! A diagnostic with the line that it points at.

use planwalk_core::Sources;
use planwalk_lang::{Diagnostic, Severity, Span};
use planwalk_view::Tone;

/// Characters of a source line to show on each side of the place.
const CONTEXT: usize = 80;

pub fn diagnostic_lines(diagnostic: &Diagnostic, sources: &Sources, emit: &mut dyn FnMut(Tone, &str)) {
    let (label, tone) = match diagnostic.severity {
        Severity::Error => ("Error", Tone::Delete),
        Severity::Warning => ("Warning", Tone::Update),
    };
    emit(tone, &format!("{label}: {}", diagnostic.summary));
    if let Some(span) = diagnostic.span {
        excerpt(span, sources, tone, emit);
    }
    let hint = diagnostic.hint.as_ref().map(|hint| format!("Hint: {hint}"));
    for paragraph in [&diagnostic.detail].into_iter().chain(&hint).filter(|text| !text.is_empty()) {
        emit(Tone::Plain, "");
        paragraph.lines().for_each(|line| emit(Tone::Plain, line));
    }
}

fn excerpt(span: Span, sources: &Sources, tone: Tone, emit: &mut dyn FnMut(Tone, &str)) {
    let Some(file) = sources.file(span.file) else { return };
    let at = file.position(span.start);
    emit(Tone::Plain, "");
    // States and variable files hold secrets, so only configuration is quoted.
    if !file.path.ends_with(".tf") && !file.path.ends_with(".tf.json") {
        return emit(Tone::Plain, &format!("  on {} line {}, column {}", file.path, at.line, at.column));
    }
    emit(Tone::Plain, &format!("  on {} line {}:", file.path, at.line));
    let line = file.text.lines().nth(at.line as usize - 1).unwrap_or_default();
    let skipped = (at.column as usize - 1).saturating_sub(CONTEXT);
    let shown: String = line.chars().skip(skipped).take(2 * CONTEXT).collect();
    let number = format!("{:>4}: ", at.line);
    emit(Tone::Plain, &format!("{number}{}", shown.trim_start_matches('\u{feff}')));

    let before = shown.chars().take(at.column as usize - 1 - skipped).filter(|&c| c != '\u{feff}');
    let indent: String = number.chars().chain(before).map(|c| if c == '\t' { c } else { ' ' }).collect();
    let marked = file.text.get(span.range()).and_then(|text| text.lines().next()).unwrap_or_default();
    emit(tone, &format!("{indent}{}", "^".repeat(marked.chars().count().clamp(1, CONTEXT))));
}
