/// `format!` with room for a sentence from the start. A plan has several for each step, and growing each one
/// piece by piece costs more than writing it.
#[macro_export]
macro_rules! sentence {
    ($($arguments:tt)*) => {{
        let mut text = String::with_capacity(128);
        _ = std::fmt::Write::write_fmt(&mut text, format_args!($($arguments)*));
        text
    }};
}
