//! Lists all that a change consists of. Each item has the reason that is reported if no benchmark gives it a verdict.

use super::causes::Cause;
use super::growing::GrownTests;
use super::large_inputs::LargeInputs;
use super::rises::{MemberRise, RisesByCause, is_past_threshold};
use super::test_group::{ComparableTest, TestGroup};
use crate::domain::cost::{Metric, Region, Rise};
use crate::domain::ids::MethodId;
use crate::domain::outcomes::{ChangedItem, CountedOutcome, ItemKind, NoVerdictReason, WatchedBy};
use crate::jvm::classes::ClassIndex;
use crate::jvm::project::Project;
use crate::jvm::trace::{RejectionReason, TestOutcome, Trace, TracedTest};
use crate::pipeline::change::{Change, ChangeKind};
use crate::pipeline::checking::plan::Purpose;
use crate::pipeline::test_filter::TestFilter;
use crate::settings::CheckOptions;
use crate::system::files;
use crate::system::text::figure;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

/// A reason names at most this many tests.
const MOST_TESTS: usize = 10;

/// Holds a reason for no verdict, with the tests that it is about. The most telling reason sorts first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ReasonWithTests {
    reason: NoVerdictReason,
    tests: BTreeSet<String>,
}

impl ReasonWithTests {
    fn without_tests(reason: NoVerdictReason) -> ReasonWithTests {
        ReasonWithTests { reason, tests: BTreeSet::new() }
    }

    fn into_item(self, kind: ItemKind, id: String, watched_by: WatchedBy) -> ChangedItem {
        let tests = self.tests.into_iter().collect();
        ChangedItem {
            kind,
            id,
            watched_by,
            no_verdict_reason: self.reason,
            tests,
            doubt: None,
            size_limit: None,
            counted: None,
        }
    }
}

/// Collects what the tests show about each affected method, and then lists the changed items.
pub struct ChangedItems<'a> {
    change: &'a Change,
    /// Each affected method that tests reach has its most telling reason here.
    reasons: HashMap<MethodId, ReasonWithTests>,
    /// Each affected method that a counted test runs has here whether it needs timing all the same.
    counted: HashMap<MethodId, bool>,
    /// Each cause of a rise past a threshold has the figures here. An indirect change has no method.
    more_work: HashMap<Option<MethodId>, String>,
    large_inputs: LargeInputs,
}

impl<'a> ChangedItems<'a> {
    pub fn new(change: &'a Change) -> ChangedItems<'a> {
        ChangedItems {
            change,
            reasons: HashMap::new(),
            counted: HashMap::new(),
            more_work: HashMap::new(),
            large_inputs: LargeInputs::default(),
        }
    }

    /// Notes why a test may give no verdict on the methods that it reaches. A method that it does not call each time
    /// gets a reason of its own. The classes are those of the side that traced the test.
    pub fn add_test(&mut self, classes: &ClassIndex, test: &TracedTest, reason: NoVerdictReason) {
        let counts = test.outcome.profile().map(|run| &run.counts);
        let called_each_time: HashSet<_> = counts.into_iter().flatten().map(|(method, ..)| *method).collect();
        let could_be_timed = counts.is_some() && reason != NoVerdictReason::OnlyOnHead;
        for (symbol, id) in classes.methods_among(&test.reach) {
            let id = self.change.id_in_head(id);
            let is_first_call_only = could_be_timed && !called_each_time.contains(&symbol);
            let reason = if is_first_call_only { NoVerdictReason::FirstCallOnly } else { reason };
            let inlined = self.change.inlining.by_method(id).iter();
            inlined.chain([id]).for_each(|id| self.add_reason(id, reason, test));
        }
        self.change.inlining.by_test(&test.id).iter().for_each(|id| self.add_reason(id, reason, test));
    }

    /// Notes the reasons and the counts from all tests of a group, once its benchmarks are picked.
    pub fn add_group(&mut self, group: &TestGroup, rises: &RisesByCause, options: &CheckOptions) {
        for (member, ComparableTest { traces, counts, .. }) in group.members.iter().enumerate() {
            let reason = group.reason_not_to_time(member).unwrap_or(NoVerdictReason::NotPicked);
            // Only the base shows which tests called a method that is gone.
            let is_gone = |(id, _): (&MethodId, u64)| self.change.methods[id].kind == ChangeKind::OverrideRemoved;
            if group.targets.calls(member).any(is_gone) {
                self.add_test(group.sides.base.index, traces.base, reason);
            }
            self.add_test(group.sides.head.index, traces.head, reason);
            let Ok(counts) = counts else { continue };
            let reached = group.sides.head.index.methods_among(&traces.head.reach).map(|(_, id)| id);
            let indirect =
                reached.filter(|id| self.change.indirect.includes(id) && !self.change.methods.contains_key(*id));
            for method in counts.methods().into_iter().chain(indirect).filter(|id| group.is_in_scope(Some(id))) {
                self.counted.entry(method.clone()).or_default();
            }
            let is_required = |id: &&MethodId| group.need_for_timing(member, id) == Some(Purpose::Required);
            self.counted.extend(group.targets.all_calls(member).filter(is_required).map(|id| (id.clone(), true)));
        }
        for ((cause, _), rises) in rises.iter().filter(|(_, all)| is_past_threshold(&all[0].rise, options)) {
            let MemberRise { member, rise } = &rises[0];
            let path = if rise.only_wraps_exceptions { " on a path that already threw" } else { "" };
            self.more_work
                .entry(cause.cloned())
                .or_insert_with(|| describe_rise(&group.pool.test(*member).id, *cause, rise) + path);
        }
    }

    /// Notes how far a group's inputs were grown, and the rises on them. Those replace any on the tests' own inputs.
    pub fn add_growth(&mut self, group: &TestGroup, grown: &GrownTests, options: &CheckOptions) {
        self.large_inputs.add_group(group, grown, options);
        for found in &grown.rises {
            let test =
                format!("{} with its input grown {}×", group.pool.test(found.member).id, found.report.input.size);
            let order = found.report.change_of_order().map(|change| format!("it {change}"));
            let figures = order.iter().cloned().chain([describe_rise(&test, found.cause, &found.rise)]);
            self.more_work.insert(found.cause.cloned(), figures.collect::<Vec<_>>().join(": "));
        }
    }

    /// Gives the changed methods whose outcome does not depend on a benchmark.
    pub fn judged_by_counts(&self) -> HashSet<&MethodId> {
        let settled = self.counted.iter().filter(|(_, needs_time)| !**needs_time).map(|(id, _)| id);
        settled.chain(self.more_work.keys().flatten()).collect()
    }

    /// Lists the changed methods, then the indirect changes, and then the changed files. The trace is the head's.
    pub fn list(&self, test_filter: &TestFilter, project: &Project, trace: &Trace) -> Vec<ChangedItem> {
        let unknown_reach = classes_of_unknown_reach(test_filter.index, trace);
        let unreached =
            if test_filter.chosen.has_all() { NoVerdictReason::NoTest } else { NoVerdictReason::NoChosenTest };
        let reason_for = |id: &MethodId| match (self.reasons.get(id), unknown_reach.get(id.class())) {
            _ if !test_filter.is_in_packages(id) => ReasonWithTests::without_tests(NoVerdictReason::OutOfScope),
            _ if trace.lacks_probes(id) => ReasonWithTests::without_tests(NoVerdictReason::Untraced),
            (Some(known), _) => known.clone(),
            (None, Some(test)) => {
                ReasonWithTests { reason: NoVerdictReason::UnknownReach, tests: [test.to_string()].into() }
            }
            (None, None) => ReasonWithTests::without_tests(unreached),
        };
        let methods = self.change.methods.keys().map(|id| ChangedItem {
            doubt: self.large_inputs.doubt(self.change, id),
            size_limit: self.large_inputs.size_limit(self.change, id),
            counted: self.counted_outcome(Some(id), self.counted.get(id).copied()),
            ..reason_for(id).into_item(ItemKind::Method, id.to_string(), WatchedBy::Itself)
        });
        let indirect = self.change.indirect.causes.iter().map(|cause| {
            let (watched_by, most_telling) = if cause.methods.is_empty() {
                (WatchedBy::Any, self.reasons.keys().map(&reason_for).min())
            } else {
                (WatchedBy::Methods(cause.methods.clone()), cause.methods.iter().map(&reason_for).min())
            };
            let mut found = most_telling.unwrap_or(ReasonWithTests::without_tests(unreached));
            // A new method that it affects does not make the dependency or resource new.
            if found.reason == NoVerdictReason::New {
                found.reason = NoVerdictReason::OnlyOnHead;
            }
            let affected = self.counted.iter().filter(|(id, _)| cause.may_affect(id));
            ChangedItem {
                counted: self.counted_outcome(None, affected.map(|(_, needs_time)| *needs_time).max()),
                ..found.into_item(ItemKind::Indirect(cause.kind.into()), cause.name.clone(), watched_by)
            }
        });
        let unwatchable = self.change.unwatchable.iter().map(|file| {
            let found = ReasonWithTests::without_tests(NoVerdictReason::NoTest);
            found.into_item(ItemKind::File, file.name.clone(), WatchedBy::Nothing(file.reason.into()))
        });
        methods.chain(indirect).chain(unwatchable).chain(self.files_that_tests_read(project, trace)).collect()
    }

    fn add_reason(&mut self, id: &MethodId, reason: NoVerdictReason, test: &TracedTest) {
        let kind = self.change.methods.get(id).map(|changed| &changed.kind);
        if kind.is_none() && !self.change.indirect.includes(id) {
            return;
        }
        let reason = match reason {
            NoVerdictReason::OnlyOnHead if kind == Some(&ChangeKind::Added) => NoVerdictReason::New,
            NoVerdictReason::OnlyOnHead if kind == Some(&ChangeKind::OverrideRemoved) => NoVerdictReason::Removed,
            _ if id.is_static_initialiser() => NoVerdictReason::Initialiser,
            reason => reason,
        };
        let known = self.reasons.entry(id.clone()).or_insert(ReasonWithTests::without_tests(reason));
        if reason < known.reason {
            *known = ReasonWithTests::without_tests(reason);
        }
        // Any test that uses a class reaches its initialiser, so naming some would say nothing.
        if reason == known.reason && reason != NoVerdictReason::Initialiser && known.tests.len() < MOST_TESTS {
            known.tests.insert(test.id.to_string());
        }
    }

    /// Gives what the counts show for a cause, from those of the methods that it affects.
    fn counted_outcome(&self, cause: Cause, needs_time: Option<bool>) -> Option<CountedOutcome> {
        Some(match (self.more_work.get(&cause.cloned()), needs_time?) {
            (Some(figures), _) => CountedOutcome::MoreWork(figures.clone()),
            (None, true) => CountedOutcome::NeedsTime,
            (None, false) => CountedOutcome::NoRise,
        })
    }

    /// Lists the changed files that tests read. A file that is added or removed also counts if a test lists its folder.
    fn files_that_tests_read(&self, project: &Project, trace: &Trace) -> Vec<ChangedItem> {
        let items = self.change.possible_data(project).filter_map(|path| {
            let name = files::relative(path, &project.root);
            let changes_a_listing = !(path.exists() && self.change.base_root().join(&name).exists());
            let is_read = |read: &PathBuf| read == path || changes_a_listing && Some(read.as_path()) == path.parent();
            let readers = trace.tests.iter().filter(|test| test.files.iter().any(is_read));
            let tests: Vec<_> = readers.map(|test| test.id.to_string()).collect();
            (!tests.is_empty()).then(|| ChangedItem {
                kind: ItemKind::File,
                id: name,
                watched_by: WatchedBy::Nothing(NoVerdictReason::Data.explanation().into()),
                no_verdict_reason: NoVerdictReason::Data,
                tests,
                doubt: None,
                size_limit: None,
                counted: None,
            })
        });
        items.collect()
    }
}

/// Gives the figures of a rise in words.
fn describe_rise(test: &str, cause: Cause, rise: &Rise) -> String {
    let what = match rise.metric {
        Metric::Time => "the counted cost",
        Metric::Allocation => "the count of bytes",
        Metric::FirstCall => "the first call's counted cost",
    };
    let part = match &rise.region {
        Region::Method(id) if Some(id) == cause => String::new(),
        Region::Method(id) | Region::Entry(id) => format!(" of {}", id.short_name()),
        Region::ChangedMethods => " of the changed methods".into(),
        Region::WholeCall => " of the whole call".into(),
    };
    let ratio = figure(rise.ratio);
    format!("in {test}, {what}{part} rose {ratio}× ({:.0} → {:.0})", rise.counts.base, rise.counts.head)
}

/// Gives the classes that a test refers to if the test died without leaving a trace. Each class has one such test.
fn classes_of_unknown_reach<'a>(classes: &'a ClassIndex, trace: &'a Trace) -> BTreeMap<&'a str, &'a str> {
    let died = |test: &&TracedTest| match &test.outcome {
        TestOutcome::Passed(_) => false,
        TestOutcome::Rejected(rejection) => {
            matches!(rejection.reason, RejectionReason::Hangs | RejectionReason::Exits | RejectionReason::Fails)
        }
    };
    let without_trace = trace.tests.iter().filter(|test| test.reach.is_empty()).filter(died);
    let referred_to = |test: &'a TracedTest| {
        let referred = classes.referred_to(test.module, std::slice::from_ref(&test.unit));
        referred.into_iter().map(|class| (classes.name(class), &*test.id))
    };
    without_trace.flat_map(referred_to).collect()
}
