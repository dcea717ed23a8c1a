//! Waves are columns, and rows lie on one grid. A long arrow runs in the gap between two rows, so that it never
//! passes behind a step.

use std::fmt::{Result, Write};

use html_escape::encode_text;
use planwalk_view::{Order, Step, Wait};
use unicode_width::UnicodeWidthStr;

use super::{INK, WIRE, colours};
use crate::printable;

const MARGIN: usize = 24;
const TOP: usize = 84;
const CARD_HEIGHT: usize = 48;
const ROW: usize = 68;
const GAP: usize = 88;
const PADDING: usize = 12;
/// A little over the advance of a monospace font of 13 pixels.
const CHARACTER: usize = 8;
const DOT: usize = 4;

/// Where a node's arrows meet it.
struct Place {
    left: usize,
    right: usize,
    middle: usize,
}

/// The left and right edge of each wave.
type Columns = Vec<(usize, usize)>;

pub fn write(out: &mut String, order: &Order, title: &str) -> Result {
    let columns = columns(order);
    let places = places(order, &columns);
    let title = printable(title);
    let title_end = MARGIN + title.width() * (CHARACTER + 1);
    let width = columns.last().map_or(0, |(_, right)| *right).max(title_end) + MARGIN;
    let height = places.iter().map(|place| place.middle + ROW / 2).max().unwrap_or(MARGIN) + MARGIN;
    let title = encode_text(&title);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13" fill="{INK}">
<title>{title}</title>
<defs><marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z" fill="{WIRE}"/></marker></defs>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="32" font-size="14" font-weight="bold">{title}</text>"##
    )?;
    for (wave, (left, _)) in columns.iter().enumerate() {
        writeln!(out, r##"<text x="{left}" y="{}" fill="#596076">Wave {}</text>"##, TOP - 20, wave + 1)?;
    }
    for wait in &order.waits {
        arrow(out, order, &columns, &places, wait)?;
    }
    for (node, place) in order.nodes.iter().zip(&places) {
        match &node.step {
            Some(step) => card(out, step, place)?,
            None => {
                let (x, y) = (place.left + DOT, place.middle);
                writeln!(out, r#"<circle cx="{x}" cy="{y}" r="{DOT}" fill="{WIRE}"/>"#)?;
            }
        }
    }
    writeln!(out, "</svg>")
}

fn verb_and_address(step: &Step) -> (&str, String) {
    let (verb, address) = step.id.split_once(' ').unwrap_or_default();
    (verb, printable(address))
}

fn columns(order: &Order) -> Columns {
    let mut widths = vec![0; order.nodes.last().map_or(0, |node| node.wave as usize + 1)];
    for node in &order.nodes {
        let characters = node.step.as_ref().map_or(0, |step| verb_and_address(step).1.width());
        let width = &mut widths[node.wave as usize];
        *width = (*width).max(characters * CHARACTER + 2 * PADDING);
    }
    let next = |left: &mut usize, width| {
        let edges = (*left, *left + width);
        *left += width + GAP;
        Some(edges)
    };
    widths.into_iter().scan(MARGIN, next).collect()
}

fn places(order: &Order, columns: &Columns) -> Vec<Place> {
    // For each wave, how many junctions and steps have their place.
    let mut rows = vec![[0, 0]; columns.len()];
    let place = |node: &planwalk_view::Node| {
        let (left, right) = columns[node.wave as usize];
        let row = &mut rows[node.wave as usize][usize::from(node.step.is_some())];
        let middle = TOP + *row * ROW + CARD_HEIGHT / 2;
        *row += 1;
        let centre = left.saturating_sub(GAP / 2).max(DOT);
        match node.step {
            Some(_) => Place { left, right, middle },
            None => Place { left: centre - DOT, right: centre + DOT, middle },
        }
    };
    order.nodes.iter().map(place).collect()
}

fn card(out: &mut String, step: &Step, place: &Place) -> Result {
    let ((verb, address), (outline, fill)) = (verb_and_address(step), colours(step));
    let (x, y, width) = (place.left, place.middle - CARD_HEIGHT / 2, place.right - place.left);
    writeln!(
        out,
        r#"<g transform="translate({x} {y})"><title>{verb} {address}</title><rect width="{width}" height="{CARD_HEIGHT}" rx="8" fill="{fill}" stroke="{outline}"/><text x="{PADDING}" y="19" fill="{outline}" font-weight="bold">{verb}</text><text x="{PADDING}" y="37">{address}</text></g>"#,
        verb = encode_text(verb),
        address = encode_text(&address),
    )
}

fn arrow(out: &mut String, order: &Order, columns: &Columns, places: &[Place], wait: &Wait) -> Result {
    let (first, then) = (wait.first as usize, wait.then as usize);
    let (from, to) = (&places[first], &places[then]);
    let curve = |(x1, y1): (usize, usize), (x2, y2): (usize, usize)| {
        let x = x1.midpoint(x2);
        format!("C{x} {y1} {x} {y2} {x2} {y2}")
    };
    let (start, end) = ((from.right, from.middle), (to.left, to.middle));
    let next_wave = order.nodes[first].wave as usize + usize::from(order.nodes[first].step.is_some());
    let path = match columns.get(next_wave..order.nodes[then].wave as usize) {
        Some(passed @ [_, ..]) => {
            let lane = if from.middle > to.middle { to.middle + ROW / 2 } else { from.middle + ROW / 2 };
            let (enter, leave) = (passed[0].0, passed[passed.len() - 1].1);
            format!("{}H{leave}{}", curve(start, (enter, lane)), curve((leave, lane), end))
        }
        _ => curve(start, end),
    };
    let dashes = if wait.from_state { r#" stroke-dasharray="5 4""# } else { "" };
    let tip = if order.nodes[then].step.is_some() { r##" marker-end="url(#tip)""## } else { "" };
    let (x, y) = start;
    writeln!(out, r#"<path d="M{x} {y}{path}" fill="none" stroke="{WIRE}" stroke-width="1.5"{dashes}{tip}/>"#)
}
