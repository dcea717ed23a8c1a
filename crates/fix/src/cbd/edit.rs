//! Writes `create_before_destroy` into a resource block.

use planwalk_core::Config;
use planwalk_core::config::Resource;
use planwalk_lang::Block;

use crate::text::{Edits, indent_at, source_of};

const NAME: &str = "create_before_destroy";

pub fn set_flag(config: &Config, resource: &Resource, value: bool, edits: &mut Edits) -> Option<()> {
    let lifecycle = &resource.lifecycle;
    if let Some(flag) = lifecycle.create_before_destroy {
        let (path, text) = source_of(config, flag.span)?;
        let written = text.get(flag.span.range())?;
        let start = flag.span.range().end - written.split_once('=')?.1.trim_start().len();
        edits.replace(&path, start..flag.span.range().end, value.to_string());
        return Some(());
    }
    let line = format!("{NAME} = {value}");
    match &lifecycle.block {
        Some(block) => add_to(config, block, &|_| line.clone(), false, edits),
        None => add_to(
            config,
            &resource.definition.block,
            &|step| format!("lifecycle {{\n{step}{line}\n}}"),
            true,
            edits,
        ),
    }
}

/// Adds lines at the end of a block. `lines` is given one step of the file's indentation.
fn add_to(
    config: &Config,
    block: &Block,
    lines: &dyn Fn(&str) -> String,
    set_apart: bool,
    edits: &mut Edits,
) -> Option<()> {
    let (path, text) = source_of(config, block.span)?;
    let open = block.header.range().end + text.get(block.header.range().end..)?.find('{')? + 1;
    let close = text.get(..block.span.range().end)?.rfind('}')?;
    let inside = text.get(open..close)?;
    let outer = indent_at(&text, block.span.range().start);
    let first_line = inside.lines().skip(1).find(|line| !line.trim().is_empty());
    let step = first_line
        .and_then(|line| indent_at(line, 0).strip_prefix(outer))
        .filter(|step| !step.is_empty())
        .unwrap_or("  ");
    let added: String = lines(step).lines().map(|line| format!("{outer}{step}{line}\n")).collect();
    let gap = if set_apart && !inside.trim().is_empty() { "\n" } else { "" };
    match inside.rfind('\n') {
        Some(last) => edits.replace(&path, open + last + 1..open + last + 1, format!("{gap}{added}")),
        // A block on one line holds one argument at most, so it has to be opened up.
        None if inside.trim().is_empty() => edits.replace(&path, open..close, format!("\n{added}{outer}")),
        None => edits.replace(
            &path,
            open..close,
            format!("\n{outer}{step}{}\n{gap}{added}{outer}", inside.trim()),
        ),
    }
    Some(())
}
