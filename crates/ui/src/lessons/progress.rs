//! Which lessons are done. The browser's storage has an entry for each, so tabs cannot overwrite each other.

use planwalk_lesson::{Course, Lesson};

use crate::draft::storage;

fn key(course: &Course, lesson: &Lesson) -> String {
    format!("planwalk.done.{}/{}", course.title, lesson.name)
}

/// For each lesson, whether it is done.
pub fn of(course: &Course) -> Vec<bool> {
    let stored = |lesson| storage()?.get_item(&key(course, lesson)).ok()?;
    course.lessons.iter().map(|lesson| stored(lesson).is_some()).collect()
}

/// Without storage, a lesson still works.
pub fn mark_done(course: &Course, lesson: &Lesson) {
    _ = storage().map(|storage| storage.set_item(&key(course, lesson), "1"));
}

pub fn forget(course: &Course) {
    for lesson in &course.lessons {
        _ = storage().map(|storage| storage.remove_item(&key(course, lesson)));
    }
}
