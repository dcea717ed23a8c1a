//! Places cards in their columns, each as near to its neighbours as the others allow, and routes the arrows.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::{Rect, hundredths};

const MARGIN: f32 = 1.6;
/// The gaps between columns share this width, within limits, so that a long row still fits.
const ALL_GAPS: f32 = 12.0;
/// Arrows between tall columns need more room to bend.
const GAP_A_ROW: f32 = 0.45;
const COLUMN_GAP: (f32, f32) = (2.9, 7.0);
const STACK_GAP: f32 = 1.6;
const CARD_GAP: f32 = 1.1;
/// An arrow that crosses a column gets a lane between its cards, unless there would be more than this many.
const MAX_LANES: usize = 600;
const SWEEPS: usize = 5;
/// Arrows stop this far short of a card.
const CLEARANCE: f32 = 0.25;

pub struct Shape {
    /// Only the order of columns counts.
    pub column: u32,
    /// Shapes that follow each other and have the same number stay together.
    pub stack: u32,
    pub width: f32,
    pub height: f32,
}

#[derive(Default)]
pub struct Layout {
    pub rects: Vec<Rect>,
    pub routes: Vec<Route>,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Default, PartialEq)]
pub struct Route {
    /// SVG paths, in hundredths of an `em`.
    pub line: String,
    pub head: String,
}

/// Cards that stay together, or one lane.
struct Stack {
    rects: Range<usize>,
    neighbours: Vec<(usize, usize)>,
}

/// `arrows` are pairs of indexes into `shapes`. `top` is left free above the cards.
pub fn arrange(shapes: &[Shape], arrows: &[(usize, usize)], top: f32) -> Layout {
    let mut numbers: BTreeMap<u32, usize> = shapes.iter().map(|shape| (shape.column, 0)).collect();
    numbers.values_mut().enumerate().for_each(|(number, slot)| *slot = number);
    let mut grid = Grid { columns: vec![Vec::new(); numbers.len()], ..Grid::default() };
    for (index, shape) in shapes.iter().enumerate() {
        let joins =
            index > 0 && (shapes[index - 1].column, shapes[index - 1].stack) == (shape.column, shape.stack);
        grid.add(numbers[&shape.column], shape.width, shape.height, joins);
    }
    let crossings: usize = arrows
        .iter()
        .map(|&(from, to)| grid.column_of[from].abs_diff(grid.column_of[to]).saturating_sub(1))
        .sum();
    let paths: Vec<Vec<usize>> =
        arrows.iter().map(|&(from, to)| grid.connect(from, to, crossings <= MAX_LANES)).collect();

    let width = grid.spread_columns();
    grid.settle();
    let highest = grid.rects.iter().map(|rect| rect.y).fold(f32::INFINITY, f32::min);
    grid.rects.iter_mut().for_each(|rect| rect.y += MARGIN + top - highest);
    let height = grid.rects.iter().map(|rect| rect.bottom()).fold(0.0, f32::max) + MARGIN;
    let routes = paths
        .iter()
        .map(|path| route(&path.iter().map(|&index| grid.rects[index]).collect::<Vec<_>>()))
        .collect();
    grid.rects.truncate(shapes.len());
    Layout { rects: grid.rects, routes, width, height }
}

#[derive(Default)]
struct Grid {
    rects: Vec<Rect>,
    column_of: Vec<usize>,
    stack_of: Vec<usize>,
    stacks: Vec<Stack>,
    /// The stacks of each column, from the top.
    columns: Vec<Vec<usize>>,
}

impl Grid {
    fn add(&mut self, column: usize, width: f32, height: f32, joins: bool) -> usize {
        let index = self.rects.len();
        let y = if joins { self.rects[index - 1].bottom() + CARD_GAP } else { 0.0 };
        self.rects.push(Rect { x: 0.0, y, width, height });
        match self.stacks.last_mut() {
            Some(stack) if joins => stack.rects.end += 1,
            _ => {
                self.columns[column].push(self.stacks.len());
                self.stacks.push(Stack { rects: index..index + 1, neighbours: Vec::new() });
            }
        }
        self.column_of.push(column);
        self.stack_of.push(self.stacks.len() - 1);
        index
    }

    /// The rects that an arrow passes, from its tail to its head.
    fn connect(&mut self, from: usize, to: usize, with_lanes: bool) -> Vec<usize> {
        let (first, last) = (self.column_of[from], self.column_of[to]);
        let mut path = vec![from];
        for step in (1..first.abs_diff(last)).filter(|_| with_lanes) {
            path.push(self.add(if first < last { first + step } else { first - step }, 0.0, 0.0, false));
        }
        path.push(to);
        for pair in path.windows(2).filter(|_| first != last) {
            self.stacks[self.stack_of[pair[0]]].neighbours.push((pair[0], pair[1]));
            self.stacks[self.stack_of[pair[1]]].neighbours.push((pair[1], pair[0]));
        }
        path
    }

    /// Gives every rect the left edge and the width of its column, and returns the whole width.
    fn spread_columns(&mut self) -> f32 {
        let rows = self.columns.iter().map(Vec::len).max().unwrap_or(0);
        let gap = (ALL_GAPS / self.columns.len() as f32 + rows.saturating_sub(3) as f32 * GAP_A_ROW)
            .clamp(COLUMN_GAP.0, COLUMN_GAP.1);
        let mut x = MARGIN;
        for column in &self.columns {
            let members = || column.iter().flat_map(|&stack| self.stacks[stack].rects.clone());
            let width = members().map(|index| self.rects[index].width).fold(0.0, f32::max);
            members().for_each(|index| (self.rects[index].x, self.rects[index].width) = (x, width));
            x += width + gap;
        }
        x - gap + MARGIN
    }

    fn settle(&mut self) {
        let count = self.columns.len();
        for column in 0..count {
            let centred = self.columns[column].iter().map(|&stack| (stack, -self.height(stack) / 2.0));
            self.place(column, centred.collect());
        }
        for sweep in 0..SWEEPS {
            for step in 0..count {
                self.pull(if sweep % 2 == 0 { step } else { count - 1 - step });
            }
        }
    }

    /// Moves each stack of a column towards the mean of its neighbours.
    fn pull(&mut self, column: usize) {
        let mut wanted: Vec<(usize, f32)> = Vec::new();
        for &stack in &self.columns[column] {
            let Stack { rects, neighbours } = &self.stacks[stack];
            let pull: f32 = neighbours
                .iter()
                .map(|&(own, other)| self.rects[other].middle() - self.rects[own].middle())
                .sum();
            let top = self.rects[rects.start].y + pull / neighbours.len().max(1) as f32;
            let middle = |(stack, top): &(usize, f32)| top + self.height(*stack) / 2.0;
            // The margin keeps rounding from swapping equals.
            let at = wanted.partition_point(|other| middle(other) <= middle(&(stack, top)) + 0.01);
            wanted.insert(at, (stack, top));
        }
        self.place(column, wanted);
    }

    /// Puts stacks in the given order, as near to the given tops as they can be without overlapping.
    fn place(&mut self, column: usize, wanted: Vec<(usize, f32)>) {
        // Runs of stacks that touch: how many, the sum of the tops that they want for the run, and its height.
        let mut runs: Vec<(usize, f32, f32)> = Vec::new();
        for &(stack, top) in &wanted {
            let mut run = (1, top, self.height(stack) + STACK_GAP);
            while let Some((count, sum, height)) =
                runs.pop_if(|(count, sum, height)| *sum / *count as f32 + *height > run.1 / run.0 as f32)
            {
                run = (count + run.0, sum + run.1 - height * run.0 as f32, height + run.2);
            }
            runs.push(run);
        }
        self.columns[column] = wanted.iter().map(|(stack, _)| *stack).collect();
        let mut stacks = wanted.iter();
        for (count, sum, _) in runs {
            let mut top = sum / count as f32;
            for &(stack, _) in stacks.by_ref().take(count) {
                let rects = self.stacks[stack].rects.clone();
                let shift = top - self.rects[rects.start].y;
                self.rects[rects].iter_mut().for_each(|rect| rect.y += shift);
                top += self.height(stack) + STACK_GAP;
            }
        }
    }

    fn height(&self, stack: usize) -> f32 {
        let rects = &self.stacks[stack].rects;
        self.rects[rects.end - 1].bottom() - self.rects[rects.start].y
    }
}

/// An arrow from the first rect, through the lanes between, to the last.
pub fn route(rects: &[Rect]) -> Route {
    const HEAD: f32 = 0.55;
    let (first, last) = (rects[0], rects[rects.len() - 1]);
    let same_column = first.x == last.x;
    let leaves = if first.x <= last.x { 1.0 } else { -1.0 };
    let arrives = if same_column { -1.0 } else { leaves };
    let edge = |rect: Rect, side: f32| if side > 0.0 { rect.right() } else { rect.x };
    let point = |x: f32, y: f32| format!("{} {}", hundredths(x), hundredths(y));

    let (mut x, mut y) = (edge(first, leaves), first.middle());
    let mut line = format!("M{}", point(x, y));
    let tip = edge(last, -arrives) - arrives * CLEARANCE;
    for (index, rect) in rects.iter().enumerate().skip(1) {
        let is_last = index == rects.len() - 1;
        let (to_x, to_y) = (if is_last { tip - arrives * HEAD } else { edge(*rect, -leaves) }, rect.middle());
        let bend = if same_column { x + MARGIN } else { (x + to_x) / 2.0 };
        _ = write!(line, "C{} {} {}", point(bend, y), point(bend, to_y), point(to_x, to_y));
        (x, y) = (edge(*rect, leaves), to_y);
        if !is_last {
            _ = write!(line, "L{}", point(x, y));
        }
    }
    let base = tip - arrives * HEAD;
    let head = format!("M{}L{}L{}Z", point(tip, y), point(base, y - HEAD * 0.6), point(base, y + HEAD * 0.6));
    Route { line, head }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(columns: &[u32]) -> Vec<Shape> {
        let shape = |(stack, &column)| Shape { column, stack, width: 10.0, height: 3.0 };
        (0..).zip(columns).map(shape).collect()
    }

    #[test]
    fn crossed_arrows_are_untangled() {
        let rects = arrange(&shapes(&[0, 0, 1, 1]), &[(0, 3), (1, 2)], 0.0).rects;
        assert_eq!(rects[0].y < rects[1].y, rects[3].y < rects[2].y);
    }

    #[test]
    fn cards_never_overlap_or_leave_the_canvas() {
        for seed in 1..200_usize {
            let columns: Vec<u32> = (0..12).map(|index| (index * seed % 7 % 4) as u32).collect();
            let arrows: Vec<_> =
                (0..15).map(|index| (index * seed % 12, (index * index + seed) % 12)).collect();
            let Layout { rects, width, height, .. } = arrange(&shapes(&columns), &arrows, 0.0);
            for (index, a) in rects.iter().enumerate() {
                assert!(a.x > 0.0 && a.y > 0.0 && a.right() < width && a.bottom() < height);
                assert!(rects[..index].iter().all(|b| a.x != b.x || a.bottom() < b.y || b.bottom() < a.y));
            }
        }
    }
}
