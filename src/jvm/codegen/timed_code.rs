//! Finds what a benchmark's JVM must be told about a test's code: where it asserts, and what must not be inlined.

use crate::domain::ids::top_level;
use crate::jvm::classes::ClassIndex;
use crate::jvm::trace::TracedTest;
use crate::system::files::checksum;
use std::collections::{BTreeSet, HashSet};

/// The first touch of a page can take as long as hundreds of allocations. With this argument, a JVM that lives only for
/// seconds soon has touched all that it allocates in.
pub const SMALL_YOUNG_GENERATION: &str = "-XX:MaxNewSize=32m";

/// The fork of a large bundle has only the quick JIT compiler, which gets each method after a few calls. The optimising
/// compiler would never finish, and each fork would be timed at another stage of its work.
pub const LARGE_BUNDLE_OPTIONS: [&str; 5] = [
    SMALL_YOUNG_GENERATION,
    "-XX:TieredStopAtLevel=1",
    "-XX:Tier0InvokeNotifyFreqLog=2",
    "-XX:Tier3InvocationThreshold=8",
    "-XX:Tier3MinInvocationThreshold=4",
];

/// Gives the top-level test classes that the test uses and that have `assert` statements.
pub fn asserting_test_classes<'a>(index: &'a ClassIndex, test: &TracedTest) -> BTreeSet<&'a str> {
    let asserting = index.test_classes_among(test.module, &test.reach).filter(|class| class.has_assert_statements());
    asserting.map(|class| top_level(&class.name)).collect()
}

/// Gives the options that keep a JVM from inlining the production methods that the test's own code calls. A test's
/// inputs are literals, and folding them in can make a method several times faster than any caller sees it, until a
/// harmless edit prevents the folding.
pub fn dont_inline_options(index: &ClassIndex, test: &TracedTest) -> BTreeSet<String> {
    let own: Vec<_> = index.test_classes_among(test.module, &test.reach).flat_map(|class| &class.methods).collect();
    let name = test.id.method().unwrap_or(&test.id);
    let (mut called, mut next) = (HashSet::new(), Vec::from_iter(own.iter().filter(|method| method.name == name)));
    while let Some(method) = next.pop() {
        let new: HashSet<_> = method.calls.iter().copied().filter(|callee| called.insert(*callee)).collect();
        next.extend(own.iter().filter(|other| new.contains(&checksum(format!("{}{}", other.name, other.descriptor)))));
    }
    let ran = test.outcome.profile().into_iter().flat_map(|run| &run.counts).map(|(method, ..)| index.method(*method));
    let names = ran.filter(|id| called.contains(&checksum(id.signature())));
    let names = names.map(|id| format!("{}.{}", id.class().replace('.', "/"), id.name()));
    // The JVM refuses a pattern that is not plain ASCII, or is too long.
    let is_plain =
        |name: &String| name.len() < 200 && name.chars().all(|c| c.is_ascii_alphanumeric() || "./_$<>".contains(c));
    let option = |name: String| format!("-XX:CompileCommand=dontinline,{name}");
    names.filter(is_plain).map(option).collect()
}
