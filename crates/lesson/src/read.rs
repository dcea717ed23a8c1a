//! From Markdown to a [`Course`]. `docs/lessons.md` describes the format.

use std::collections::BTreeSet;

use planwalk_view::Scenario;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

use crate::{Ask, Course, Goal, LESSON_VERSION, Lesson, MARKER, Prediction, Prose, prose, run};

const MAX_COURSE_BYTES: usize = 4 << 20;
/// Each run is a copy of the files, and opening a lesson applies all that come before its start.
const MAX_RUNS: usize = 20;

const SECTIONS: &str = "Before, Start, Predict, Reveal, Goal, Hint or Solution";

/// A paragraph, heading, list or other block that is inside no other.
struct Block<'a> {
    line: usize,
    events: Vec<Event<'a>>,
}

impl Course {
    /// An error is in words for the teacher, with the line.
    pub fn read(text: &str) -> Result<Self, String> {
        if text.len() > MAX_COURSE_BYTES {
            return Err(format!("A course can have at most {} MiB of text.", MAX_COURSE_BYTES >> 20));
        }
        // Files that were joined into a course may each bring a byte order mark.
        let text = text.replace("\r\n", "\n").replace(&format!("\u{feff}{MARKER}"), MARKER);
        let blocks = blocks(text.trim_start_matches('\u{feff}'));
        let parts = blocks.chunk_by(|_, next| next.version().is_none());
        let (lessons, front): (Vec<_>, Vec<_>) = parts.partition(|part| part[0].version().is_some());
        let lessons = lessons.into_iter().map(lesson).collect::<Result<Vec<_>, _>>()?;
        let first =
            lessons.first().ok_or(format!("There is no lesson here. One starts with {MARKER} 1 -->."))?;

        let mut names = BTreeSet::new();
        if let Some(twin) = lessons.iter().find(|lesson| !names.insert(&lesson.name)) {
            return Err(format!("Two lessons are called {:?}. Give each its own title.", twin.title));
        }
        let title = front.into_iter().flatten().find_map(|block| block.heading(HeadingLevel::H1));
        Ok(Self { title: title.unwrap_or_else(|| first.title.clone()), lessons })
    }
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut depth, mut line, mut counted) = (0, 1, 0);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TASKLISTS).into_offset_iter() {
        if depth == 0 {
            line += text[counted..range.start].matches('\n').count();
            counted = range.start;
            blocks.push(Block { line, events: Vec::new() });
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        blocks.last_mut().expect("a block is open").events.push(event);
    }
    blocks
}

impl Block<'_> {
    fn text(&self) -> String {
        prose::plain(&self.prose())
    }

    fn prose(&self) -> Vec<Prose> {
        prose::from_events(self.events.iter().cloned())
    }

    fn error(&self, what: impl std::fmt::Display) -> String {
        format!("Line {} of the lesson: {what}.", self.line)
    }

    /// What follows the marker, if this block starts a lesson.
    fn version(&self) -> Option<&str> {
        let [Event::Start(Tag::HtmlBlock), inside @ ..] = &self.events[..] else { return None };
        let html = inside.iter().find_map(|it| if let Event::Html(html) = it { Some(html) } else { None })?;
        Some(html.trim().strip_prefix(MARKER)?.trim_end_matches("-->").trim())
    }

    fn heading(&self, wanted: HeadingLevel) -> Option<String> {
        matches!(self.events[0], Event::Start(Tag::Heading { level, .. }) if level == wanted)
            .then(|| self.text())
    }

    /// The first word after a fence, and the rest.
    fn info(&self) -> Option<(&str, &str)> {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = &self.events[0] else { return None };
        let (language, name) = info.split_once(char::is_whitespace).unwrap_or((info, ""));
        Some((language, name.trim()))
    }

    /// The items of a task list, and which are ticked.
    fn choices(&self) -> Vec<(String, bool)> {
        let items = self.events.chunk_by(|_, next| !matches!(next, Event::TaskListMarker(_)));
        let choice = |events: &[Event]| {
            let Event::TaskListMarker(ticked) = events[0] else { return None };
            let inline = events.iter().filter(|it| !matches!(it, Event::Start(_) | Event::End(_))).cloned();
            Some((prose::plain(&prose::from_events(inline)), ticked))
        };
        items.filter_map(choice).collect()
    }
}

fn lesson(blocks: &[Block]) -> Result<Lesson, String> {
    let marker = &blocks[0];
    let version = marker.version().and_then(|version| version.parse::<u64>().ok());
    let version = version.ok_or_else(|| marker.error(format!("write the marker as {MARKER} 1 -->")))?;
    if version > u64::from(LESSON_VERSION) {
        return Err(format!(
            "This lesson is of version {version}, from a newer planwalk. This one reads up to version {LESSON_VERSION}."
        ));
    }
    let title =
        blocks.get(1).and_then(|block| block.heading(HeadingLevel::H1)).filter(|title| !title.is_empty());
    let title = title.ok_or_else(|| marker.error("a title must follow the marker, as in `# My lesson`"))?;
    let words = title.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();

    let mut reader =
        Reader { lesson: Lesson { name, title, line: marker.line, ..Lesson::default() }, started: false };
    for section in blocks[1..].chunk_by(|_, next| next.heading(HeadingLevel::H2).is_none()) {
        reader.section(&section[0], &section[1..])?;
    }
    if !reader.started {
        return Err(marker.error("this lesson has no `## Start` with the files to begin on"));
    }
    Ok(reader.lesson)
}

struct Reader {
    lesson: Lesson,
    started: bool,
}

impl Reader {
    fn section(&mut self, heading: &Block, body: &[Block]) -> Result<(), String> {
        let text = || body.iter().flat_map(Block::prose).collect();
        let Some(title) = heading.heading(HeadingLevel::H2) else {
            self.lesson.introduction = text();
            return Ok(());
        };
        // What follows the first word is for the reader, as in "Hint 2".
        let word = title.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        match word.as_str() {
            "before" | "start" if self.started => return Err(heading.error("no run can follow `## Start`")),
            "before" | "start" => {
                let first = self.lesson.runs.last().map(run::next).unwrap_or_default();
                let (run, text) = self.run(heading, first, body)?;
                self.lesson.runs.push(run);
                self.lesson.introduction.extend(text);
                self.started = word == "start";
            }
            "solution" if !self.started => return Err(heading.error("`## Start` must come before this")),
            "solution" => {
                let first =
                    self.lesson.solution.last().map_or_else(|| self.lesson.start().clone(), run::next);
                let (run, text) = self.run(heading, first, body)?;
                self.lesson.solution.push(run);
                self.lesson.explanation.extend(text);
            }
            "predict" => self.lesson.prediction = Some(prediction(heading, body)?),
            "reveal" => {
                let prediction = self.lesson.prediction.as_mut();
                prediction.ok_or_else(|| heading.error("`## Predict` must come before this"))?.reveal =
                    text();
            }
            "goal" => self.goal(heading, body)?,
            "hint" => self.lesson.hints.push(text()),
            _ => return Err(heading.error(format!("a section is called {SECTIONS}, not {title:?}"))),
        }
        Ok(())
    }

    /// Gives the run with the section's named blocks in it, and the rest as text.
    fn run(
        &mut self,
        heading: &Block,
        first: Scenario,
        body: &[Block],
    ) -> Result<(Scenario, Vec<Prose>), String> {
        if self.lesson.runs.len() + self.lesson.solution.len() == MAX_RUNS {
            return Err(heading.error(format!("a lesson can have at most {MAX_RUNS} runs")));
        }
        let (mut draft, mut text) = (run::Draft::new(first), Vec::new());
        for block in body {
            match block.info().filter(|(_, name)| !name.is_empty()) {
                Some(info) => draft
                    .add_block(&mut self.lesson.view, info, block.text())
                    .map_err(|what| block.error(what))?,
                None => text.extend(block.prose()),
            }
        }
        let run = draft.finish();
        if run.files.is_empty() {
            return Err(
                heading.error("this run has no files. Name one after the fence, as in ```hcl main.tf")
            );
        }
        Ok((run, text))
    }

    fn goal(&mut self, heading: &Block, body: &[Block]) -> Result<(), String> {
        for block in body {
            if block.info() != Some(("goal", "")) {
                self.lesson.task.extend(block.prose());
                continue;
            }
            for line in block.text().lines().filter(|line| !line.trim().is_empty()) {
                let unknown =
                    || block.error(format!("{line:?} is no goal. One is `no hazard`, another `no delete`"));
                self.lesson.goals.push(Goal::parse(line).ok_or_else(unknown)?);
            }
        }
        if self.lesson.goals.is_empty() {
            return Err(heading.error("list what must hold in a ```goal block, one to a line"));
        }
        Ok(())
    }
}

fn prediction(heading: &Block, body: &[Block]) -> Result<Prediction, String> {
    let (mut question, mut ask) = (Vec::new(), None);
    for block in body {
        let choices = block.choices();
        if block.info() == Some(("ask", "")) {
            let unknown = || block.error("ask for `order`, or for a count such as `count replace`");
            ask = Some(Ask::parse(&block.text()).ok_or_else(unknown)?);
        } else if choices.is_empty() {
            question.extend(block.prose());
        } else if choices.iter().filter(|(_, right)| *right).count() == 1 {
            ask = Some(Ask::Choice(choices));
        } else {
            return Err(block.error("tick exactly one answer, as in `- [x] This one`"));
        }
    }
    let ask = ask.ok_or_else(|| heading.error("add an ```ask block, or a task list of answers"))?;
    Ok(Prediction { question, ask, reveal: Vec::new() })
}
