//! Input that would take forever, or all memory, is refused by name.

use planwalk_lang::*;

/// The summary of the error. The stack is that of the command line's main thread.
fn refusal(text: String) -> String {
    let run = move || match parse_expression(FileId(0), &text) {
        Ok(expr) => evaluate(&expr, &Tight(Budget::new(5_000_000)))
            .map_or_else(|error| error.summary, |_| "none".into()),
        Err(errors) => errors[0].summary.clone(),
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap()
}

/// A smaller budget than a plan's, to keep the test quick.
struct Tight(Budget);

impl Scope for Tight {
    fn resolve(&self, _: &Traversal) -> Result<(Value, usize), Diagnostic> {
        Err(Diagnostic::error("No references", ""))
    }

    fn budget(&self) -> &Budget {
        &self.0
    }
}

/// `step` applied to `start` so many times, each time with the last result as `x`.
fn repeated(start: &str, step: &str, times: usize) -> String {
    (0..times).fold(format!("[{start}]"), |inner, _| format!("[for x in {inner} : {step}]"))
}

#[test]
fn growth_by_doubling() {
    for (start, step, summary) in [
        ("\"ab\"", "\"${x}${x}\"", "String too long"),
        ("\"ab\"", "join(x, [x, x])", "String too long"),
        ("\"ab\"", "replace(x, \"\", x)", "String too long"),
        ("1", "[x, x]", "Value too large"),
        ("1", "{ a = x, b = x }", "Value too large"),
        ("[1]", "concat(x, x)", "Too much to evaluate"),
        ("1", "true ? null : [x, x]", "Too much to evaluate"),
        ("1", "[[[[x]]]]", "Value nested too deeply"),
        ("3", "x * x", "Number out of range"),
    ] {
        assert_eq!(refusal(repeated(start, step, 40)), summary, "{step}");
    }
}

#[test]
fn single_calls_that_ask_for_too_much() {
    let aliases: String = (1..40).map(|n| format!("- &a{n} [*a{0}, *a{0}]\\n", n - 1)).collect();
    for (text, summary) in [
        ("format(\"%2000000000d\", 1)", "String too long"),
        ("format(\"%.2000000000f\", 1)", "String too long"),
        ("indent(2000000000, \"a\\nb\")", "String too long"),
        ("setproduct(range(1000), range(1000), range(1000), range(1000))", "Too much to evaluate"),
        (&format!("yamldecode(\"- &a0 x\\n{aliases}\")"), "Value too large"),
        ("yamldecode(replace(format(\"%500s\", \"\"), \" \", \"[\"))", "Value nested too deeply"),
        ("regexall(\" *b| \", format(\"%2000000s\", \"\"))", "Too much to evaluate"),
        ("regex(\"((a{1000}){1000}){1000}\", \"a\")", "Invalid function argument"),
        ("regexall(\"(?:a?){1000}a{1000}\", format(\"%3000000s\", \"\"))", "Too much to evaluate"),
        ("[for a in range(1000) : [for b in range(1000) : (a + b) * 1e-4000]]", "Too much to evaluate"),
        ("1e999999999", "Invalid number"),
    ] {
        assert_eq!(refusal(text.into()), summary, "{text}");
    }
}

#[test]
fn loops_inside_loops_cannot_hide_behind_try() {
    let loops = "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]]";
    for text in
        [loops.into(), format!("try({loops}, 1)"), format!("can({loops})"), format!("true ? [] : {loops}")]
    {
        assert_eq!(refusal(text), "Too much to evaluate");
    }
}

#[test]
fn too_many_elements_are_refused_long_before_the_steps_run_out() {
    for text in [
        "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b]]]",
        "flatten([for a in range(1000) : [for b in range(10) : range(1000)]])",
        "concat([for a in range(1000) : flatten([range(1000), range(1000)])]...)",
        "setproduct(range(1001), range(1000))",
        "split(\"\", format(\"%2000000s\", \"\"))",
    ] {
        let error =
            evaluate(&parse_expression(FileId(0), text).unwrap(), &EmptyScope::default()).unwrap_err();
        assert!(error.detail.contains("1000000 elements"), "{text}: {error}");
    }
}

#[test]
fn a_loop_for_each_instance_of_the_largest_plan_is_within_the_limits() {
    let pairs = "flatten([for a in range(500) : [for b in range(400) : [a + b]]])";
    assert_eq!(refusal(format!("[for pair in {pairs} : pair]")), "none");
}

#[test]
fn a_pattern_is_paid_for_though_its_text_is_unknown() {
    assert_eq!(refusal("regex(format(\"%100000s\", \"\"), timestamp())".into()), "Too much to evaluate");
}

#[test]
fn deep_nesting() {
    for (open, close) in [
        ("[", "]"),
        ("(", ")"),
        ("{a=", "}"),
        ("\"${", "}\""),
        ("!", ""),
        ("-", ""),
        ("1+", ""),
        ("true?1:", ""),
        ("", "[*]"),
    ] {
        let nested = |levels| format!("{}1{}", open.repeat(levels), close.repeat(levels));
        assert_eq!(refusal(nested(100_000)), "Nested too deeply", "{open}{close}");
        assert_ne!(refusal(nested(30)), "Nested too deeply", "{open}{close}");
    }
}

#[test]
fn a_large_literal_map_is_within_the_limits() {
    let entries: String = (0..30_000).map(|n| format!("key{n} = {n}\n")).collect();
    assert_eq!(refusal(format!("{{\n{entries}}}")), "none");
}

#[test]
fn the_largest_number_comes_back_from_json() {
    let largest = planwalk_lang::Value::number(planwalk_lang::Number::parse("9e3999").unwrap());
    let read = planwalk_lang::json::from_plain(&planwalk_lang::json::to_plain(&largest)).unwrap();
    assert!(read.same_as(&largest));
    assert!(planwalk_lang::Number::parse("1e4100").is_none());
}
