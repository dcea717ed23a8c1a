//! The experiments on one type. Each edits many attributes at once and reads which of them the
//! provider names as forcing replacement. A group is halved only when the provider refuses it.

mod filled;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::findings::{Edit, Findings, Outcome};
use crate::lab::{Lab, Planned};
use crate::object::{applied, at};
use crate::samples::{recased, rephrased, respaced};
use crate::schema::{Field, is_inside};
use crate::wire::UNKNOWN;

/// How many attributes of a set block that forces replacement are tried one by one.
const MAX_SET_MEMBERS: usize = 16;
const MAX_FURTHER_CHOICES: usize = 3;

pub fn measure(lab: Lab) -> Findings {
    let fields = lab.fields();
    let mut probe = Probe { lab, found: Findings::default(), in_sets: BTreeMap::new() };
    if probe.run(&fields).is_none() {
        probe.found.failure = Some(probe.lab.refusal);
    }
    Findings { calls: probe.lab.calls, ..probe.found }
}

struct Probe<'a> {
    lab: Lab<'a>,
    found: Findings,
    /// A provider names a whole set as the cause. These are the attributes that may have been it.
    in_sets: BTreeMap<String, BTreeSet<String>>,
}

impl Probe<'_> {
    fn run(&mut self, fields: &[(String, &Field)]) -> Option<()> {
        let paths = |wanted: fn(&Field) -> bool| -> Vec<&str> {
            fields.iter().filter(|(_, field)| wanted(field)).map(|(path, _)| path.as_str()).collect()
        };
        let arguments = paths(|f| f.nested().is_none() && f.is_settable() && f.ty != "dynamic");
        let blocks = paths(|f| f.nested().is_some() && f.is_settable());
        self.lab.study(&arguments);
        self.found.legacy = self.lab.first_create(&[&arguments[..], &blocks].concat())?.legacy;
        // A block can hide the default of an attribute beside it.
        self.find_defaults(&[], &paths(|f| f.nested().is_none()));
        self.find_defaults(&blocks, &paths(|f| f.nested().is_none()));

        let groups = self.accepted_groups(&arguments);
        for group in &groups {
            self.try_edit(group, Edit::Raise);
        }
        for depth in 0..=blocks.iter().map(|path| path.matches('.').count()).max().unwrap_or(0) {
            let level: Vec<&str> =
                blocks.iter().copied().filter(|p| p.matches('.').count() == depth).collect();
            self.try_edit(&level, Edit::Set);
            self.try_edit(&level, Edit::Unset);
        }
        self.find_emptied(&blocks, &arguments);
        let in_set = |path: &&str| self.in_sets.values().any(|members| members.contains(*path));
        let plain: Vec<Vec<&str>> =
            groups.iter().map(|group| group.iter().copied().filter(|path| !in_set(path)).collect()).collect();
        let spelling: &[Edit] = if self.found.legacy { &Edit::OF_SPELLING } else { &[] };
        for edit in [Edit::Lower, Edit::Set, Edit::Unset].iter().chain(spelling) {
            plain.iter().for_each(|group| self.try_edit(group, *edit));
        }
        self.find_recomputed(&groups, &paths(|f| f.computed));
        self.single_out_set_members();
        // Unknown values crash some providers, so they come late.
        plain.iter().for_each(|group| self.try_edit(group, Edit::Unknown));
        self.retry_doubtful(&arguments);
        plain.iter().for_each(|group| self.try_further_choices(group));
        self.find_hidden_defaults(&arguments);
        self.order_directions(&arguments);
        Some(())
    }

    /// Splits the arguments into groups that the provider takes together, and drops what it never takes.
    fn accepted_groups<'p>(&mut self, paths: &[&'p str]) -> Vec<Vec<&'p str>> {
        if self.lab.create(|lab| lab.config_with(paths.iter().copied())).is_some() {
            return vec![paths.to_vec()];
        }
        if paths.len() < 2 {
            return Vec::new();
        }
        let (left, right) = paths.split_at(paths.len() / 2);
        let mut groups = self.accepted_groups(left);
        for group in self.accepted_groups(right) {
            let joined: Vec<&str> = groups.first().into_iter().flatten().chain(&group).copied().collect();
            match self.lab.create(|lab| lab.config_with(joined.iter().copied())).and(groups.first_mut()) {
                Some(first) => *first = joined,
                None => groups.push(group),
            }
        }
        groups
    }

    /// What stands at a path before and after an edit, if the edit applies there.
    fn ends(lab: &Lab, path: &str, edit: Edit) -> Option<[Value; 2]> {
        let field = lab.block.field(path)?;
        let [first, second] = [0, 1].map(|which| lab.sample(path, which));
        let [fewer, more] = match field.nested() {
            Some((mode, _)) if field.is_needed() => {
                (mode != "single" && field.max_items != 1).then(|| [json!(1), json!(2)])?
            }
            Some(_) => [json!(0), json!(1)],
            None => [Value::Null, first.clone()],
        };
        let is_seeded = lab.seeded.iter().any(|seed| seed == path || is_inside(seed, path));
        let may_lack = !is_seeded && (field.nested().is_some() || !field.required);
        match edit {
            Edit::Raise => Some([first, second]),
            Edit::Lower => Some([second, first]),
            Edit::Set => may_lack.then_some([fewer, more]),
            Edit::Unset => may_lack.then_some([more, fewer]),
            Edit::Unknown => Some([first, UNKNOWN.into()]),
            Edit::Respace => respaced(&first).map(|other| [first, other]),
            Edit::Rephrase => rephrased(&first).map(|other| [first, other]),
            Edit::Choose(index) => {
                lab.samples.further(path, index).filter(|_| field.ty.is_string()).map(|other| [first, other])
            }
            Edit::Recase => recased(&first).map(|other| [first, other]),
        }
    }

    /// Makes up a prior state from before the edit, and plans the edit, or only its `moving` part.
    fn experiment(
        &mut self,
        paths: &[&str],
        edit: Edit,
        moving: impl Fn(&str) -> bool,
    ) -> Option<(Value, Planned)> {
        let config = |lab: &Lab, after: bool| {
            let end = |path| Some(Self::ends(lab, path, edit)?[usize::from(after && moving(path))].clone());
            lab.config(&lab.setting(paths.iter().filter_map(|path| Some((*path, end(path)?)))), 0)
        };
        let created = self.lab.create(|lab| config(lab, false))?;
        let is_filled = |path: &&&str| at(self.lab.block, &created.object, path) == UNKNOWN;
        self.found.filled_in.extend(paths.iter().filter(is_filled).map(|path| (*path).to_owned()));
        let mut refused = Value::Null;
        loop {
            // A refusal may have taught what the made-up state should hold.
            let prior = applied(self.lab.block, "", &created.object, &self.lab.samples);
            if prior == refused {
                return None;
            }
            match self.lab.plan(&prior, &config(&self.lab, true)) {
                Some(planned) => return Some((prior, planned)),
                None => refused = prior,
            }
        }
    }

    fn try_edit(&mut self, paths: &[&str], edit: Edit) {
        let paths: Vec<&str> =
            paths.iter().copied().filter(|p| Self::ends(&self.lab, p, edit).is_some()).collect();
        if paths.is_empty() {
            return;
        }
        let Some((prior, planned)) = self.experiment(&paths, edit, |_| true) else {
            if paths.len() > 1 && !(edit == Edit::Recase && paths.len() < MAX_SET_MEMBERS) {
                self.try_halves(&paths, edit);
            }
            return;
        };
        let block = self.lab.block;
        let is_indirect = self.has_indirect_cause(&paths, edit, &prior, &planned);
        if is_indirect && paths.len() > 1 {
            return self.try_halves(&paths, edit);
        }
        for path in &paths {
            let is_block = block.field(path).is_some_and(|field| field.nested().is_some());
            let named =
                planned.replace.iter().any(|cause| cause == path || (!is_block && is_inside(cause, path)));
            let around = planned.replace.iter().find(|cause| is_inside(path, cause));
            let [before, after] = [&prior, &planned.object].map(|object| at(block, object, path));
            let count = |blocks: &Value| blocks.as_array().map(Vec::len);
            let outcome = match around {
                _ if is_block && count(before).is_some() && count(before) == count(after) => Outcome::Ignored,
                _ if before == after => Outcome::Ignored,
                _ if named || is_indirect => Outcome::Replace,
                None => Outcome::Update,
                Some(cause) => {
                    let is_set = block.field(cause).is_some_and(Field::is_set_of_blocks);
                    if is_set && !is_block && paths.iter().filter(|other| is_inside(other, cause)).count() > 1
                    {
                        self.in_sets.entry(cause.clone()).or_default().insert((*path).to_owned());
                        continue;
                    }
                    self.found.whole.insert(cause.clone());
                    Outcome::Replace
                }
            };
            self.found.outcomes.entry((*path).to_owned()).or_default().insert(edit, outcome);
        }
    }

    fn try_halves(&mut self, paths: &[&str], edit: Edit) {
        let (left, right) = paths.split_at(paths.len() / 2);
        self.try_edit(left, edit);
        self.try_edit(right, edit);
    }

    /// Whether the edit forces replacement by way of another attribute, which the provider derives.
    fn has_indirect_cause(&mut self, paths: &[&str], edit: Edit, prior: &Value, planned: &Planned) -> bool {
        let block = self.lab.block;
        let is_edited =
            |cause: &str| paths.iter().any(|p| cause == *p || is_inside(cause, p) || is_inside(p, cause));
        let is_changed =
            |cause: &str| cause != "id" && at(block, prior, cause) != at(block, &planned.object, cause);
        let others: Vec<&String> =
            planned.replace.iter().filter(|c| !is_edited(c) && is_changed(c)).collect();
        let is_new =
            |(_, unedited): (Value, Planned)| others.iter().any(|cause| !unedited.replace.contains(cause));
        !others.is_empty() && self.experiment(paths, edit, |_| false).is_some_and(is_new)
    }

    fn single_out_set_members(&mut self) {
        let sets = std::mem::take(&mut self.in_sets);
        for n in 0..MAX_SET_MEMBERS {
            let one_of_each: Vec<&str> =
                sets.values().filter_map(|set| Some(&**set.iter().nth(n)?)).collect();
            self.try_edit(&one_of_each, Edit::Raise);
        }
    }

    /// Attributes can hide or provoke each other's changes, so odd results are tried again alone.
    fn retry_doubtful(&mut self, arguments: &[&str]) {
        for path in arguments {
            let before = self.found.outcomes.get(*path).cloned().unwrap_or_default();
            let seen = |outcome| Edit::OF_VALUE.iter().any(|edit| before.get(edit) == Some(&outcome));
            let hidden =
                [Edit::Raise, Edit::Lower].iter().any(|edit| before.get(edit) == Some(&Outcome::Ignored));
            if !(hidden || seen(Outcome::Update) && seen(Outcome::Replace)) {
                continue;
            }
            Edit::OF_VALUE.iter().for_each(|edit| self.try_edit(&[path], *edit));
            let after = self.found.outcomes.entry((*path).to_owned()).or_default();
            for (edit, earlier) in before.into_iter().filter(|(_, earlier)| *earlier != Outcome::Ignored) {
                match after.get(&edit) {
                    Some(Outcome::Ignored) if matches!(edit, Edit::Raise | Edit::Lower) => {
                        after.insert(edit, earlier);
                    }
                    Some(later) if *later != earlier && *later != Outcome::Ignored => {
                        self.found.conditional.insert((*path).to_owned());
                    }
                    _ => {}
                }
            }
        }
    }

    /// Between some of its legal values an argument may update, and between others replace.
    fn try_further_choices(&mut self, group: &[&str]) {
        for edit in (0..MAX_FURTHER_CHOICES).map(Edit::Choose) {
            let disagrees = |probe: &mut Self, path: &str| {
                let Some(outcomes) = probe.found.outcomes.get_mut(path) else { return false };
                let pair = [outcomes.remove(&edit), outcomes.get(&Edit::Raise).copied()];
                pair.contains(&Some(Outcome::Update)) && pair.contains(&Some(Outcome::Replace))
            };
            self.try_edit(group, edit);
            for path in group {
                if disagrees(self, path) {
                    self.try_edit(&[path], edit);
                    if disagrees(self, path) {
                        self.found.conditional.insert((*path).to_owned());
                    }
                }
            }
        }
    }

    /// Swaps `Raise` and `Lower` where the first sample was the greater.
    fn order_directions(&mut self, arguments: &[&str]) {
        for path in arguments {
            let [first, second] = [0, 1].map(|which| self.lab.sample(path, which));
            let falls = first == true || first.as_f64() > second.as_f64();
            if let Some(outcomes) = self.found.outcomes.get_mut(*path).filter(|_| falls) {
                let swapped = [
                    (Edit::Lower, outcomes.remove(&Edit::Raise)),
                    (Edit::Raise, outcomes.remove(&Edit::Lower)),
                ];
                outcomes.extend(swapped.into_iter().filter_map(|(edit, outcome)| Some((edit, outcome?))));
            }
        }
    }
}
