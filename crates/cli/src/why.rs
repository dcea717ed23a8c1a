//! `planwalk why`: the reasons for one change, or for the order of two steps.

use anyhow::Result;
use planwalk_explain::reasons::{action_chain, cbd_chain, path_reasons};
use planwalk_view::Tone;

use crate::arguments::WhyArguments;
use crate::project::Project;
use crate::steps::{find_change, find_only_step};
use crate::{SUCCESS, Shell};

pub fn run(arguments: &WhyArguments, shell: &mut Shell) -> Result<u8> {
    Project::open(&arguments.project, shell)?.with_plan(shell, |planned, citer, shell| {
        let (plan, out) = (&planned.plan, &mut shell.out);
        let Some(other) = &arguments.and else {
            let change = find_change(plan, &arguments.step)?;
            let mut reasons = action_chain(plan, change).into_iter().chain(cbd_chain(plan, change));
            reasons.try_for_each(|because| out.line(Tone::Plain, &citer.sentence(because)))?;
            return Ok(SUCCESS);
        };
        let (a, b) = (find_only_step(plan, &arguments.step)?, find_only_step(plan, other)?);
        let id = |node| plan.order.step(node).map(|step| plan.step_id(step)).unwrap_or_default();
        for (first, then) in [(a, b), (b, a)] {
            let path = plan.order.path(first, then);
            if !path.is_empty() {
                out.line(
                    Tone::Heading,
                    &format!("`{}` always ends before `{}` starts.", id(first), id(then)),
                )?;
                citer.print(out, 2, path_reasons(plan, &path))?;
                return Ok(SUCCESS);
            }
        }
        out.line(Tone::Heading, "Nothing orders these steps. They may run in either order, or at once.")?;
        Ok(SUCCESS)
    })
}
