//! `planwalk why`: the reasons for one step, or for the order of two.

use anyhow::Result;
use petgraph::Direction::Incoming;
use planwalk_core::traversal::Reached;
use planwalk_explain::reasons::{action_chain, cbd_chain, path_reasons};
use planwalk_view::Tone;

use crate::arguments::WhyArguments;
use crate::project::{Project, find_step};
use crate::{SUCCESS, Shell};

pub fn run(arguments: &WhyArguments, shell: &mut Shell) -> Result<u8> {
    Project::open(&arguments.project, shell)?.with_plan(shell, |planned, citer, shell| {
        let (plan, out) = (&planned.plan, &mut shell.out);
        let (node, step) = find_step(plan, &arguments.step)?;
        let Some(other_id) = &arguments.and else {
            let change = plan.change(step.change);
            let reasons = action_chain(plan, change).into_iter().chain(cbd_chain(plan, change));
            reasons.into_iter().try_for_each(|because| out.line(Tone::Plain, &citer.sentence(because)))?;
            return Ok(SUCCESS);
        };
        let ends = [(node, &arguments.step), (find_step(plan, other_id)?.0, other_id)];
        for [(first, first_id), (then, then_id)] in [ends, [ends[1], ends[0]]] {
            let path =
                Reached::search(&plan.order.graph, [then], Incoming).way_back(&plan.order.graph, first);
            if !path.is_empty() {
                out.line(Tone::Heading, &format!("`{first_id}` always ends before `{then_id}` starts."))?;
                citer.print(out, 2, path_reasons(plan, &path))?;
                return Ok(SUCCESS);
            }
        }
        out.line(Tone::Heading, "Nothing orders these steps. They may run in either order, or at once.")?;
        Ok(SUCCESS)
    })
}
