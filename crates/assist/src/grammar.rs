//! The words that Terraform itself defines, by the block that they stand in.

use crate::outline::Node;

/// A name, the text that follows it, and what it means.
pub type Word = (&'static str, &'static str, &'static str);

pub const ARGUMENT: &str = " = ";
pub const BLOCK: &str = " {\n\t#{}\n}";
const NAMED: &str = " \"#{name}\" {\n\t#{}\n}";
const TYPED: &str = " \"#{type}\" \"#{name}\" {\n\t#{}\n}";
const CHECKED: &str = " {\n\tcondition     = #{}\n\terror_message = \"#{}\"\n}";
const LIST: &str = " = [#{}]";
const TRUE: &str = " = true";

const TOP: &[Word] = &[
    ("resource", TYPED, "Objects that Terraform creates, changes and deletes."),
    ("data", TYPED, "Something that Terraform only reads."),
    ("variable", NAMED, "An input of this module."),
    ("locals", BLOCK, "Names for values."),
    ("output", " \"#{name}\" {\n\tvalue = #{}\n}", "A result of this module."),
    ("module", " \"#{name}\" {\n\tsource = \"#{./folder}\"\n}", "A call of another folder's configuration."),
    ("moved", " {\n\tfrom = #{}\n\tto   = #{}\n}", "Gives objects a new address, and does not replace them."),
    (
        "removed",
        " {\n\tfrom = #{}\n\tlifecycle {\n\t\tdestroy = false\n\t}\n}",
        "Drops objects from the state.",
    ),
    ("import", " {\n\tto = #{}\n\tid = \"#{}\"\n}", "Takes an existing object into the state."),
    ("provider", NAMED, "Settings of a provider."),
    ("terraform", BLOCK, "Settings of Terraform itself."),
    ("check", NAMED, "Conditions that only warn."),
    ("ephemeral", TYPED, "Something that exists only during a run."),
];
const DEPENDS_ON: Word = ("depends_on", LIST, "Waits for other blocks without referring to them.");
const REPETITION: &[Word] = &[
    ("count", ARGUMENT, "So many instances, by position. Dropping one in the middle shifts the rest."),
    FOR_EACH,
    DEPENDS_ON,
];
const FOR_EACH: Word = ("for_each", ARGUMENT, "One for each key of a map, or each string of a set.");
const PROVIDER: Word = ("provider", ARGUMENT, "Which configuration of the provider to use.");
const LIFECYCLE: Word = ("lifecycle", BLOCK, "How changes are planned and ordered.");
const PRECONDITION: Word = ("precondition", CHECKED, "Must hold before the block is evaluated.");
const POSTCONDITION: Word = ("postcondition", CHECKED, "Must hold for the result, which is self.");
const DESCRIPTION: Word = ("description", " = \"#{}\"", "What it is for.");
const SENSITIVE: Word = ("sensitive", TRUE, "Hides the value in plans.");
const FROM: Word = ("from", ARGUMENT, "The address in the state.");
const TO: Word = ("to", ARGUMENT, "The address in the configuration.");
pub const DYNAMIC: Word = (
    "dynamic",
    " \"#{block}\" {\n\tfor_each = #{}\n\tcontent {\n\t\t#{}\n\t}\n}",
    "One nested block for each element of a collection.",
);
const RESOURCE_LIFECYCLE: &[Word] = &[
    (
        "create_before_destroy",
        TRUE,
        "A replacement makes the new object first, and deletes wait for what uses the old one. \
         It spreads to all that this block depends on, and the state remembers it.",
    ),
    ("prevent_destroy", TRUE, "Refuses any plan that deletes or replaces it."),
    ("ignore_changes", LIST, "Arguments that keep their stored value after creation."),
    ("replace_triggered_by", LIST, "Replaces it when one of these resources or attributes changes."),
    PRECONDITION,
    POSTCONDITION,
];

/// What can stand in the innermost of `blocks`, beside what a provider or a called module defines.
pub fn words(blocks: &[&Node]) -> Vec<Word> {
    let kinds: Vec<&str> = blocks.iter().map(|block| block.kind()).collect();
    let repeated = |own: &[Word]| [REPETITION, own].concat();
    let own: &[Word] = match kinds[..] {
        [] => TOP,
        ["resource"] => {
            return repeated(&[
                LIFECYCLE,
                PROVIDER,
                ("provisioner", NAMED, "A command to run on create or delete."),
            ]);
        }
        ["data" | "ephemeral"] => return repeated(&[LIFECYCLE, PROVIDER]),
        ["module"] => {
            return repeated(&[
                ("source", " = \"#{./folder}\"", "Where the module's files are."),
                ("providers", " = {\n\t#{}\n}", "Which provider configurations the module gets."),
            ]);
        }
        ["resource", "lifecycle"] => RESOURCE_LIFECYCLE,
        ["removed", "lifecycle"] => {
            &[("destroy", " = false", "With false, the objects are forgotten, not deleted.")]
        }
        [_, "lifecycle"] => &[PRECONDITION, POSTCONDITION],
        ["variable"] => &[
            ("type", ARGUMENT, "What the value is converted to."),
            ("default", ARGUMENT, "The value if none is given."),
            DESCRIPTION,
            SENSITIVE,
            ("nullable", " = false", "With false, a null gives the default."),
            ("validation", CHECKED, "Must hold for the value."),
        ],
        ["output"] => &[("value", ARGUMENT, "The result."), DESCRIPTION, SENSITIVE, DEPENDS_ON, PRECONDITION],
        ["moved"] => &[FROM, TO],
        ["removed"] => &[FROM, LIFECYCLE],
        ["import"] => &[TO, ("id", ARGUMENT, "How the provider finds the object."), FOR_EACH, PROVIDER],
        ["provider"] => &[("alias", " = \"#{}\"", "A name for a further configuration.")],
        ["terraform"] => &[
            ("required_providers", BLOCK, "Where each provider comes from."),
            ("required_version", " = \"#{}\"", "Which releases of Terraform may run this."),
        ],
        ["check"] => &[("assert", CHECKED, "Warns if it does not hold.")],
        [.., "dynamic"] => &[
            FOR_EACH,
            ("iterator", ARGUMENT, "Another name for the element."),
            ("content", BLOCK, "The body of each block."),
        ],
        [.., "precondition" | "postcondition" | "validation" | "assert"] => &[
            ("condition", ARGUMENT, "What must be true."),
            ("error_message", " = \"#{}\"", "What to say if it is not."),
        ],
        _ => &[],
    };
    own.into()
}

pub const TYPES: &[Word] = &[
    ("string", "", ""),
    ("number", "", ""),
    ("bool", "", ""),
    ("any", "", ""),
    ("list", "(#{})", ""),
    ("set", "(#{})", ""),
    ("map", "(#{})", ""),
    ("object", "({ #{} })", ""),
    ("tuple", "([#{}])", ""),
    ("optional", "(#{})", "An attribute that may be left out."),
];
