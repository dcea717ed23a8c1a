//! The waits of one rule between dependents and the steps of their dependencies.

use std::rc::Rc;

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::lists::{Group, Lists};
use super::tree::Tree;
use crate::order::draft::{Draft, Member};
use crate::order::{Node, Rule, Source, Wait};
use crate::plan::ChangeId;
use crate::provider::ProviderConfigAddr;

type Provider = Rc<ProviderConfigAddr>;

pub struct Lane<'a> {
    rule: Rule,
    lists: &'a Lists,
    /// The steps on the dependencies' side, sorted by group, and where each group's begin.
    members: Vec<&'a Member<'a>>,
    starts: Vec<usize>,
    /// By group, the provider of its first step.
    providers: Vec<Option<&'a Provider>>,
    /// By group, the junction that stands for those steps.
    junctions: Vec<Option<NodeIndex>>,
}

/// How a dependent is ordered against one list.
struct Route {
    branch: Option<usize>,
    /// The groups of other providers.
    doubtful: Vec<Group>,
}

impl<'a> Lane<'a> {
    pub fn new(rule: Rule, lists: &'a Lists, dependencies: &'a [Member<'a>]) -> Self {
        let mut starts = vec![0; lists.blocks.len() + 1];
        let grouped =
            || dependencies.iter().flat_map(|step| lists.groups_of(step.0).map(move |it| (it, step)));
        grouped().for_each(|(group, _)| starts[group + 1] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let (mut members, mut next): (Vec<_>, _) =
            (grouped().map(|(_, step)| step).collect(), starts.clone());
        for (group, step) in grouped() {
            members[next[group]] = step;
            next[group] += 1;
        }
        let providers = starts
            .windows(2)
            .map(|it| members[it[0]..it[1]].first().map(|(.., change)| &change.provider))
            .collect();
        Self { rule, lists, members, starts, providers, junctions: vec![None; lists.blocks.len()] }
    }

    pub fn join(mut self, draft: &mut Draft, dependents: &[Member]) {
        let key = |(node, _, change): &Member| (self.lists.list_of(*node), Rc::as_ptr(&change.provider));
        let (mut tree, mut routes) = (Tree::default(), FxHashMap::default());
        for dependent in dependents {
            let route = routes.entry(key(dependent)).or_insert_with(|| self.route(&mut tree, dependent));
            route.branch.inspect(|&branch| tree.branches[branch].users += 1);
        }
        let mut shared = vec![None; tree.branches.len()];
        for (at, branch) in tree.branches.iter().enumerate().filter(|(_, branch)| branch.is_shared()) {
            let junction = draft.graph.add_node(Node::SharedDependencies);
            self.join_branch(draft, (junction, branch.witness), Some(at), &tree, &shared);
            shared[at] = Some(junction);
        }
        for dependent in dependents {
            let (route, (node, step, _)) = (&routes[&key(dependent)], *dependent);
            self.join_branch(draft, (node, step.change), route.branch, &tree, &shared);
            for &group in &route.doubtful {
                let junction = self.junction(draft, group);
                draft.doubtful.push((node, junction, Wait::new(self.rule, Source::State(step.change))));
            }
        }
    }

    fn route(&self, tree: &mut Tree, (node, step, change): &Member) -> Route {
        let mut doubtful = Vec::new();
        let is_certain = |group: &Group| match self.providers[*group] {
            Some(provider) if self.is_doubtful(&change.provider, provider) => {
                doubtful.push(*group);
                false
            }
            first => first.is_some(),
        };
        let list = &self.lists.lists[self.lists.list_of(*node)];
        Route { branch: tree.insert(list.iter().copied().filter(is_certain), step.change), doubtful }
    }

    fn is_doubtful(&self, dependent: &Provider, dependency: &Provider) -> bool {
        self.rule != Rule::DependencyDeleteFirst && dependent != dependency
    }

    /// Joins a node to a branch's groups, up to the first ancestor that has a junction for the rest.
    fn join_branch(
        &mut self,
        draft: &mut Draft,
        (node, witness): (NodeIndex, ChangeId),
        mut next: Option<usize>,
        tree: &Tree,
        shared: &[Option<NodeIndex>],
    ) {
        while let Some(at) = next {
            let junction = shared[at].unwrap_or_else(|| self.junction(draft, tree.branches[at].group));
            self.wait(draft, node, junction, witness);
            next = tree.branches[at].parent.filter(|_| shared[at].is_none());
        }
    }

    fn junction(&mut self, draft: &mut Draft, group: Group) -> NodeIndex {
        if let Some(junction) = self.junctions[group] {
            return junction;
        }
        let junction = draft.graph.add_node(Node::Stored(self.lists.blocks[group].clone()));
        self.members_of(group)
            .iter()
            .for_each(|(node, step, _)| self.wait(draft, junction, *node, step.change));
        *self.junctions[group].insert(junction)
    }

    fn members_of(&self, group: Group) -> &[&'a Member<'a>] {
        &self.members[self.starts[group]..self.starts[group + 1]]
    }

    fn wait(&self, draft: &mut Draft, dependent: NodeIndex, dependency: NodeIndex, source: ChangeId) {
        let (earlier, later) = match self.rule {
            Rule::DependencyDeleteFirst => (dependency, dependent),
            _ => (dependent, dependency),
        };
        draft.wait(earlier, later, self.rule, Source::State(source));
    }
}
