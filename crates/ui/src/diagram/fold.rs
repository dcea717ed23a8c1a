//! Keeps a large diagram legible, and its number of cards bounded, by putting many things on one card.

use std::collections::BTreeMap;

use planwalk_view::{Change, Picture};

use crate::model::Lens;

/// Up to this many things are all shown.
const SMALL: usize = 24;
/// A group folds if it has more members than this in one column.
const SMALL_GROUP: usize = 3;
/// Modules fold too if more cards than this remain.
const CROWDED: usize = 48;
/// Past these, neighbouring columns merge and the end of a column becomes one card.
const MAX_COLUMNS: u32 = 100;
const MAX_CARDS: usize = 300;
const MAX_ROWS: usize = 60;

/// An object or a step.
pub struct Thing {
    /// Its index in the picture.
    pub index: u32,
    pub change: u32,
    pub column: u32,
    /// Nothing happens to it.
    pub quiet: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fold<'a> {
    Group(u32),
    Module(&'a str),
    Quiet,
    /// What the search did not find.
    NotFound,
    /// What did not fit.
    Overflow,
}

/// What goes on one card.
pub struct Pile<'a> {
    pub column: u32,
    /// `None` for a single thing.
    pub fold: Option<Fold<'a>>,
    pub members: Vec<u32>,
    /// The change of the first member.
    pub change: u32,
    /// Whether all its members are of one group.
    pub is_one_group: bool,
    /// Its members, with the two objects of a replacement as one.
    pub instances: usize,
}

impl Fold<'_> {
    /// Its name in [`Lens::unfolded`], if it can be opened.
    pub fn name(&self, picture: &Picture) -> Option<String> {
        match self {
            Self::Group(index) => {
                let group = &picture.groups[*index as usize];
                Some(format!("{}/{}/{}", group.module, group.resource_type, group.name))
            }
            Self::Module(module) => Some((*module).to_owned()),
            Self::Quiet => Some("unchanged".to_owned()),
            Self::NotFound | Self::Overflow => None,
        }
    }
}

pub fn fold<'a>(picture: &'a Picture, things: &[Thing], lens: &Lens) -> Vec<Pile<'a>> {
    let change = |thing: &Thing| -> &Change { &picture.changes[thing.change as usize] };
    let closed = |fold: &Fold| fold.name(picture).is_none_or(|name| !lens.unfolded.contains(&name));
    let found: Vec<bool> = things.iter().map(|thing| lens.finds(&change(thing).address)).collect();
    let large = lens.fold_all || found.iter().filter(|found| **found).count() > SMALL;
    let hide_quiet =
        large && lens.search.is_empty() && closed(&Fold::Quiet) && things.iter().any(|thing| !thing.quiet);
    let closed_groups: Vec<bool> =
        (0..picture.groups.len() as u32).map(|group| large && closed(&Fold::Group(group))).collect();

    let columns = things.iter().map(|thing| thing.column + 1).max().unwrap_or(0);
    let band = columns.div_ceil(MAX_COLUMNS).max(1);
    let mut sizes = BTreeMap::<(u32, u32), usize>::new();
    for (thing, _) in
        things.iter().zip(&found).filter(|(thing, found)| **found && !(hide_quiet && thing.quiet))
    {
        *sizes.entry((thing.column, change(thing).group)).or_default() += 1;
    }
    let small_group = if lens.fold_all { 1 } else { SMALL_GROUP };

    let pile_up = |fold_modules: bool| {
        let folds = things.iter().zip(&found).map(|(thing, found)| {
            let group = change(thing).group;
            let module = outermost(&picture.groups[group as usize].module);
            if !found {
                Some(Fold::NotFound)
            } else if hide_quiet && thing.quiet {
                Some(Fold::Quiet)
            } else if fold_modules && !module.is_empty() && closed(&Fold::Module(module)) {
                Some(Fold::Module(module))
            } else {
                (closed_groups[group as usize] && sizes[&(thing.column, group)] > small_group)
                    .then_some(Fold::Group(group))
            }
        });
        piles(picture, things, folds, band)
    };
    let mut piles = pile_up(lens.fold_all);
    if piles.len() > CROWDED {
        piles = pile_up(true);
    }
    cap(piles)
}

/// The module call in the root, without its instance key.
fn outermost(module: &str) -> &str {
    let prefix = "module.".len().min(module.len());
    module[prefix..].find(['.', '[']).map_or(module, |end| &module[..prefix + end])
}

fn piles<'a>(
    picture: &Picture,
    things: &[Thing],
    folds: impl Iterator<Item = Option<Fold<'a>>>,
    band: u32,
) -> Vec<Pile<'a>> {
    let mut piles: Vec<Pile> = Vec::new();
    let mut open = BTreeMap::new();
    let group = |change: u32| picture.changes[change as usize].group;
    let mut previous = None;
    for (thing, fold) in things.iter().zip(folds) {
        let column = thing.column / band * band;
        let index =
            fold.clone().map_or(piles.len(), |fold| *open.entry((column, fold)).or_insert(piles.len()));
        if index == piles.len() {
            piles.push(Pile {
                column,
                fold,
                members: Vec::new(),
                change: thing.change,
                is_one_group: true,
                instances: 0,
            });
        }
        let pile = &mut piles[index];
        pile.members.push(thing.index);
        pile.is_one_group &= group(pile.change) == group(thing.change);
        pile.instances += usize::from(previous.replace((index, thing.change)) != Some((index, thing.change)));
    }
    piles
}

/// Gathers the end of each long column on one card.
fn cap(piles: Vec<Pile>) -> Vec<Pile> {
    let mut columns = BTreeMap::<u32, Vec<Pile>>::new();
    for pile in piles {
        columns.entry(pile.column).or_default().push(pile);
    }
    let cards = |rows: usize| columns.values().map(|column| column.len().min(rows)).sum::<usize>();
    let rows = (2..=MAX_ROWS).rfind(|rows| cards(*rows) <= MAX_CARDS).unwrap_or(2);
    for column in columns.values_mut().filter(|column| column.len() > rows) {
        for rest in column.split_off(rows) {
            column[rows - 1].members.extend(rest.members);
            column[rows - 1].instances += rest.instances;
        }
        column[rows - 1].fold = Some(Fold::Overflow);
    }
    columns.into_values().flatten().collect()
}

#[cfg(test)]
mod tests {
    use planwalk_view::{Action, Cbd, Group};

    use super::*;

    /// `groups` blocks of `size` instances each, every block in its own column.
    fn layers(groups: u32, size: u32) -> (Picture, Vec<Thing>) {
        let mut picture = Picture::default();
        let mut things = Vec::new();
        for group in 0..groups {
            let (name, resource_type) = (format!("g{group}"), "t".into());
            picture.groups.push(Group {
                module: String::new(),
                resource_type,
                name,
                is_data: false,
                rank: group,
                location: None,
            });
            for key in 0..size {
                let (address, index) = (format!("t.g{group}[{key}]"), things.len() as u32);
                picture.changes.push(Change {
                    label: address.clone(),
                    address,
                    group,
                    action: Action::Create,
                    cbd: Cbd::Off,
                    decided_at: 0,
                });
                things.push(Thing { index, change: index, column: group, quiet: false });
            }
        }
        (picture, things)
    }

    fn sizes(groups: u32, size: u32, lens: &Lens) -> Vec<usize> {
        let (picture, things) = layers(groups, size);
        fold(&picture, &things, lens).iter().map(|pile| pile.members.len()).collect()
    }

    #[test]
    fn only_large_plans_fold() {
        assert_eq!(sizes(2, 5, &Lens::default()), [1; 10]);
        assert_eq!(sizes(2, 50, &Lens::default()), [50, 50]);
    }

    #[test]
    fn a_search_lifts_its_finds_out_of_their_groups() {
        assert_eq!(sizes(2, 50, &Lens { search: "G1[0]".into(), ..Lens::default() }), [50, 1, 49]);
    }

    #[test]
    fn cards_are_bounded_and_nothing_is_lost() {
        let opened = Lens { unfolded: vec!["/t/g0".into()], ..Lens::default() };
        for (groups, size) in [(5000, 1), (1, 5000)] {
            let sizes = sizes(groups, size, &opened);
            assert!(sizes.len() > 1 && sizes.len() <= MAX_CARDS);
            assert_eq!(sizes.iter().sum::<usize>(), 5000);
        }
    }

    #[test]
    fn a_module_folds_with_its_instances_and_children() {
        assert_eq!(
            ["module.a[\"x.y\"].module.b", "module.a.module.b", "module.a", ""].map(outermost),
            ["module.a", "module.a", "module.a", ""]
        );
    }
}
