use planwalk_view::Picture;
use serde::{Deserialize, Serialize};

use crate::Link;
use crate::archive::terraform_zip;
use crate::graph::{GraphFormat, draw};
use crate::summary::summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Svg,
    Mermaid,
    Dot,
    Markdown,
    Zip,
    Scenario,
}

impl Format {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Svg => "order.svg",
            Self::Mermaid => "order.mmd",
            Self::Dot => "order.dot",
            Self::Markdown => "plan.md",
            Self::Zip => "planwalk.zip",
            Self::Scenario => "scenario.planwalk.json",
        }
    }

    /// Whether it shows the plan. The others hold the scenario, and can be made of one with an error too.
    pub fn needs_picture(self) -> bool {
        !matches!(self, Self::Zip | Self::Scenario)
    }
}

/// `picture` is that of `scenario`, which has been redacted.
pub fn export(format: Format, link: &Link, picture: Option<&Picture>) -> Result<Vec<u8>, String> {
    let picture = || picture.ok_or("There is no plan to export. Put the error right first.");
    let graph = |format| picture().map(|picture| draw(format, &picture.order, &picture.summary));
    let text = match format {
        Format::Svg => graph(GraphFormat::Svg)?,
        Format::Mermaid => graph(GraphFormat::Mermaid)?,
        Format::Dot => graph(GraphFormat::Dot)?,
        Format::Markdown => summary(picture()?),
        Format::Scenario => link.to_file(),
        Format::Zip => return terraform_zip(&link.scenario),
    };
    Ok(text.into_bytes())
}
