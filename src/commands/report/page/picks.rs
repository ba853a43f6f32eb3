//! Shows why each benchmark was picked, and why each rejected test was not.

use super::Section;
use super::table::{HtmlCell, HtmlTable, collapsible, escape_html, id_html};
use crate::domain::benchmark::Benchmark;
use crate::pipeline::selection::json::{RejectedTest, Selection};
use crate::pipeline::selection::watched::{PickGain, WatchedFile};
use crate::system::text::{counted, rough_duration};
use anyhow::Result;
use clap::ValueEnum;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub fn section(selection: &Selection, watched: Option<&WatchedFile>) -> Result<Section> {
    let row = |(index, benchmark): (usize, &Benchmark)| {
        let (number, gain) = (index + 1, watched.and_then(|watched| watched.picks.get(index)));
        vec![
            HtmlCell::markup(format!("<span id=\"pick-{number}\">{number}</span>")),
            HtmlCell::markup(tests(benchmark)),
            HtmlCell::markup(describe_gain(benchmark, gain)).sorted_by(gain.map(|gain| gain.new as f64)),
            HtmlCell::count(benchmark.covers.len()),
            HtmlCell::figure(benchmark.seconds.short, rough_duration(benchmark.seconds.short)),
        ]
    };
    let rows = selection.benchmarks.iter().enumerate().map(row);
    let rule = selection.strategy.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
    let about = format!("{}: this is the strategy “{}”.", rule.unwrap_or_default(), selection.strategy);
    let table =
        HtmlTable::new("The benchmarks, in the order of picking", "Pick|Tests|What it adds|Methods|Run time", rows);
    let others = watched.iter().flat_map(|watched| &watched.not_picked).map(|test| vec![HtmlCell::name(test)]);
    let others = HtmlTable::new("Usable tests that were not picked", "Test", others).with_full_file("watched.json");
    let tables = [table, others].into_iter().filter(|table| !table.rows.is_empty()).collect();
    Section::with_tables("picks", "Picks", vec![about], tables)
}

/// Names the tests that a benchmark calls, as HTML.
fn tests(benchmark: &Benchmark) -> String {
    let in_jmh = format!("JMH lists it as {}", id_html(&benchmark.case()));
    match &benchmark.tests[..] {
        [] => format!("{} (hand-written)", id_html(&benchmark.case())),
        all @ [first, rest @ ..] => {
            let more = if rest.is_empty() {
                String::new()
            } else {
                format!(" <small>and&nbsp;{}&nbsp;more</small>", rest.len())
            };
            collapsible(&(id_html(first) + &more), all.iter().map(|test| id_html(test)).chain([in_jmh]))
        }
    }
}

/// Says what a pick adds to the suite, and anything unusual about it, as HTML.
fn describe_gain(benchmark: &Benchmark, gain: Option<&PickGain>) -> String {
    let mut reasons = Vec::new();
    if let Some(PickGain { new, sharper, top_class, .. }) = gain {
        let class = top_class.as_ref().and_then(|class| class.rsplit('.').next());
        let (count, share) = (counted(*new, "new method"), if *new > 1 { ", led by" } else { " in" });
        reasons.extend(class.map(|class| format!("{count}{share} <code>{}</code>", escape_html(class))));
        reasons.extend((*sharper > 0).then(|| format!("smaller slowdowns in {}", counted(*sharper, "method"))));
        reasons.extend((new + sharper == 0).then(|| "nothing, at its traced time".into()));
    }
    reasons.extend(benchmark.engine.iter().map(|why| format!("it needs the engine, as {}", escape_html(why))));
    reasons.extend(benchmark.screened.map(|noise| format!("measured at {noise}")));
    reasons.join("; ")
}

pub fn rejected(selection: &Selection) -> Result<Section> {
    let mut counts = BTreeMap::new();
    selection.rejected.iter().for_each(|rejected| *counts.entry(rejected.reason).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let counts: Vec<_> = counts.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    let about =
        format!("Of {}, these can't be benchmarks: {}.", counted(selection.tests.total, "test"), counts.join(", "));
    let row = |RejectedTest { test, reason, detail, .. }: &RejectedTest| {
        vec![
            HtmlCell::name(test),
            HtmlCell::markup(format!("<b class=\"tag\">{reason}</b>")),
            HtmlCell::text(format!("{detail:.300}")),
        ]
    };
    let table = HtmlTable::new("Why each test was rejected", "Test|Reason|Detail", selection.rejected.iter().map(row));
    Section::with_tables("rejected", "Rejected", vec![about], vec![table.with_full_file("selection.json")])
}
