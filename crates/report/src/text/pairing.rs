//! Decides which part of the old value stands against which part of the new one.

use planwalk_lang::{Sort, Value};

/// Past this many pairs of items, two sequences are not searched for what they have in common.
const MAX_COMPARISONS: usize = 1 << 20;

/// A value before and after. At least one side is there, unless [`Pair::is_absent`].
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: Option<&'a Value>,
    pub after: Option<&'a Value>,
}

impl<'a> Pair<'a> {
    pub fn new(before: &'a Value, after: &'a Value) -> Self {
        Self { before: Some(before), after: Some(after) }
    }

    pub fn without_nulls(self) -> Self {
        let [before, after] = [self.before, self.after].map(|side| side.filter(|value| !value.is_null()));
        Self { before, after }
    }

    pub fn is_absent(self) -> bool {
        self.before.or(self.after).is_none()
    }

    pub fn newest(self) -> &'a Value {
        self.after.or(self.before).expect("absent pairs are not printed")
    }

    pub fn symbol(self) -> char {
        match (self.before, self.after) {
            (None, _) => '+',
            (_, None) => '-',
            (Some(before), Some(after)) if Alike(before) == Alike(after) => ' ',
            _ => '~',
        }
    }

    pub fn all(self, test: impl Fn(&Value) -> bool) -> bool {
        self.before.is_none_or(&test) && self.after.is_none_or(&test)
    }

    pub fn any(self, test: impl Fn(&Value) -> bool) -> bool {
        !self.all(|side| !test(side))
    }

    /// Whether a side cannot be looked into.
    pub fn is_opaque(self) -> bool {
        self.any(|side| side.marks.sensitive || !side.is_known())
    }

    /// The items, index by index.
    pub fn zip(self) -> impl Iterator<Item = Pair<'a>> {
        let [before, after] = self.items();
        (0..before.len().max(after.len()))
            .map(move |at| Pair { before: before.get(at), after: after.get(at) })
    }

    fn items(self) -> [&'a [Value]; 2] {
        [self.before, self.after].map(|side| side.and_then(Value::items).unwrap_or_default())
    }
}

/// Compares as the reader sees values: a list may equal a tuple, and an unknown equals nothing.
struct Alike<'a>(&'a Value);

impl PartialEq for Alike<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.0, other.0);
        let same_keys = match (a.items(), b.items(), a.fields(), b.fields()) {
            (Some(a), Some(b), ..) => a.len() == b.len(),
            (.., Some(a), Some(b)) => a.keys().eq(b.keys()),
            _ => return (a.is_null() && b.is_null()) || a.same_as(b),
        };
        same_keys && a.children().map(Alike).eq(b.children().map(Alike))
    }
}

pub fn by_key(pair: Pair<'_>) -> Vec<(&str, Pair<'_>)> {
    let sides = [pair.before, pair.after].into_iter().flatten().filter_map(Value::fields);
    let mut keys: Vec<&str> = sides.flat_map(|fields| fields.keys().map(|key| &**key)).collect();
    keys.order();
    keys.dedup();
    let entry = |key| Pair {
        before: pair.before.and_then(|it| it.get(key)),
        after: pair.after.and_then(|it| it.get(key)),
    };
    keys.into_iter().map(|key| (key, entry(key))).collect()
}

pub fn by_position(pair: Pair<'_>) -> Vec<Pair<'_>> {
    let [before, after] = pair.items();
    if before.len() == after.len() { pair.zip().collect() } else { without_order(pair) }
}

/// Pairs equal items only. That suits sets too, since their items are sorted.
pub fn without_order(pair: Pair<'_>) -> Vec<Pair<'_>> {
    let [before, after] = pair.items().map(|items| items.iter().map(Alike).collect::<Vec<_>>());
    let pairs = align(&before, &after).into_iter();
    pairs.map(|[before, after]| Pair { before: before.map(|it| it.0), after: after.map(|it| it.0) }).collect()
}

/// Each line with its symbol. Where one side is absent, the lines need none.
pub fn text_lines<'a>(before: Option<&'a str>, after: Option<&'a str>) -> Vec<(char, &'a str)> {
    let [before, after] =
        [before.or(after), after.or(before)].map(|text| text.unwrap_or_default().lines().collect::<Vec<_>>());
    let line = |sides: [Option<&&'a str>; 2]| match sides {
        [Some(&line), None] => ('-', line),
        [before, after] => (if before.is_none() { '+' } else { ' ' }, after.copied().unwrap_or_default()),
    };
    align(&before, &after).into_iter().map(line).collect()
}

fn align<'a, T: PartialEq>(before: &'a [T], after: &'a [T]) -> Vec<[Option<&'a T>; 2]> {
    let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let tail =
        before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&before[head..before.len() - tail], &after[head..after.len() - tail]);
    let mut pairs: Vec<_> = before[..head].iter().zip(after).map(|(a, b)| [Some(a), Some(b)]).collect();
    if old.len().saturating_mul(new.len()) > MAX_COMPARISONS {
        pairs.extend(old.iter().map(|a| [Some(a), None]).chain(new.iter().map(|b| [None, Some(b)])));
    } else {
        pairs.extend(diff::slice(old, new).into_iter().map(|step| match step {
            diff::Result::Left(a) => [Some(a), None],
            diff::Result::Both(a, b) => [Some(a), Some(b)],
            diff::Result::Right(b) => [None, Some(b)],
        }));
    }
    pairs.extend(
        before[before.len() - tail..]
            .iter()
            .zip(&after[after.len() - tail..])
            .map(|(a, b)| [Some(a), Some(b)]),
    );
    pairs
}
