//! The course that comes with planwalk.

use crate::Course;

const TITLE: &str = "# The order of an apply\n";

const LESSONS: &[&str] = &[
    include_str!("../../../www/lessons/01-what-waits-for-what.md"),
    include_str!("../../../www/lessons/02-steps-that-run-at-once.md"),
    include_str!("../../../www/lessons/03-the-order-of-deletes.md"),
    include_str!("../../../www/lessons/04-a-replacement-is-two-steps.md"),
    include_str!("../../../www/lessons/05-known-after-apply.md"),
    include_str!("../../../www/lessons/06-delete-or-update-first.md"),
    include_str!("../../../www/lessons/07-the-state-remembers.md"),
    include_str!("../../../www/lessons/08-the-flag-spreads.md"),
    include_str!("../../../www/lessons/09-a-cycle-from-nowhere.md"),
    include_str!("../../../www/lessons/10-what-only-the-api-knows.md"),
    include_str!("../../../www/lessons/11-count-shifts-keys-stay.md"),
    include_str!("../../../www/lessons/12-moved-not-rebuilt.md"),
    include_str!("../../../www/lessons/13-deposed-objects.md"),
    include_str!("../../../www/lessons/14-a-read-that-has-to-wait.md"),
    include_str!("../../../www/lessons/15-data-only-state.md"),
];

pub fn built_in_course() -> Course {
    Course::read(&format!("{TITLE}\n{}", LESSONS.join("\n"))).expect("the tests read the built-in lessons")
}
