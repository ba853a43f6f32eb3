//! Reads JMH's text table, alone or at the end of its console log. The log adds full names, forks and the JDK.

use super::limits::{LONGEST_LINE, Limits};
use super::number::{self, ScoreUnit};
use super::{add_measurement, add_secondary, profiler_metric};
use crate::domain::measurement::{self, Measurement};
use regex::Regex;
use std::sync::LazyLock;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(Benchmark)((?: +\(\S+\))*) +Mode +(?:Cnt|Samples) +Score"));
static PARAM: LazyLock<Regex> = LazyLock::new(|| pattern(r"\((\S+)\)"));
static ROW: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\S+)(.*) (thrpt|avgt|sample|ss)(?: (.*))?$"));
static FIGURES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ *(?:(\d+) +)?([≈?\x{FFFD}] *\S+|\S+)(?: +(?:[^\d\s]{1,3} +)?(\S+))? +(\S+)$"));
static LOG_HEADING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"# (VM version|Benchmark|Parameters|Warmup Fork|Fork|Run complete)[:.] *(.*)"));
static ITERATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(Warmup )?Iteration +\d+: (.*)"));
static VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^| )([\d.,]+)(?: \S+%\) +\S+)? (ops/\w+|\w+/op)$"));
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[\d;]*m"));

pub fn parse(text: &str, limits: &mut Limits) -> Result<Vec<Measurement>, String> {
    limits.allow_marks(text, b"\n", 2, "lines")?;
    let text = COLOUR.replace_all(text, "");
    let lines: Vec<_> = text.lines().map(|line| if line.len() > LONGEST_LINE { "" } else { line.trim_end() }).collect();
    let (mut all, mut log, mut table) = (Vec::new(), ConsoleLog::default(), None::<TableLayout>);
    for (index, line) in lines.iter().enumerate() {
        if let Some(header) = TableLayout::from_header(line) {
            (table, log.finished) = (Some(header), true);
        } else if let Some(header) = &table {
            let at = |cause: String| format!("in line {}, {cause}", index + 1);
            if header.is_blank(line) || header.add_row(line, &mut all, &mut log, limits).map_err(at)? {
                continue;
            }
            // JMH ends each row with a line break, and leaves a blank line before anything else.
            if index + 1 == lines.len() && !text.ends_with('\n') && !header.is_blank(lines[index - 1]) {
                return Err(at("the row is cut short".into()));
            }
            (table, log) = (None, ConsoleLog { finished: true, ..Default::default() });
            log.read(line);
        } else {
            log.read(line);
        }
    }
    if !log.finished && !log.cases.is_empty() {
        return Err("the log ends before JMH's closing table".into());
    }
    Ok(all)
}

/// This says where a table's columns are, counted in characters.
struct TableLayout {
    /// The table starts here, since a build tool or a CI server may put a prefix before every line.
    start: usize,
    /// Each parameter comes with the position at which its values end, since they may hold spaces.
    params: Vec<(String, usize)>,
}

impl TableLayout {
    /// Gives the layout of the table that has this line as its header.
    fn from_header(line: &str) -> Option<TableLayout> {
        let start = HEADER.captures(line)?.get(1)?.start();
        let titles = &line[start..];
        let end = |found: regex::Captures| Some((found[1].to_owned(), titles[..found.get(0)?.end()].chars().count()));
        Some(TableLayout {
            start: line[..start].chars().count(),
            params: PARAM.captures_iter(titles).filter_map(end).collect(),
        })
    }

    fn is_blank(&self, line: &str) -> bool {
        line.chars().count() <= self.start
    }

    /// Reads a row into the measurements, and gives false if the line is no row.
    fn add_row(
        &self,
        line: &str,
        all: &mut Vec<Measurement>,
        log: &mut ConsoleLog,
        limits: &mut Limits,
    ) -> Result<bool, String> {
        let line: String = line.chars().skip(self.start).collect();
        let Some(row) = ROW.captures(&line) else { return Ok(false) };
        let figures = row.get(4).and_then(|figures| FIGURES.captures(figures.as_str()));
        let figures = figures.ok_or("the row has no score with a unit")?;
        if let Some(metric) = profiler_metric(&row[1]) {
            return add_secondary(all, metric, &figures[2]).map(|()| true);
        }
        // Two spaces part the columns, even where someone has edited a value. A value that is empty, or that holds
        // two spaces itself, can only be found by its position.
        let mut values: Vec<_> =
            row[2].split("  ").filter(|value| !value.trim().is_empty()).map(String::from).collect();
        if values.len() != self.params.len() {
            let mut from = row[1].chars().count();
            let up_to =
                |(_, end): &(String, usize)| line.chars().take(*end).skip(std::mem::replace(&mut from, *end)).collect();
            values = self.params.iter().map(up_to).collect();
        }
        let params = self.params.iter().zip(values).map(|((name, _), value)| (name.clone(), value.trim().to_owned()));
        let params = params.filter(|(_, value)| value != "N/A" && !value.is_empty()).collect();
        let mut measurement = Measurement {
            name: row[1].into(),
            params,
            mode: row[3].into(),
            samples: figures.get(1).and_then(|count| count.as_str().parse().ok()).unwrap_or(1),
            ..Default::default()
        };
        let error = number::parse(figures.get(3).map_or("", |error| error.as_str()))?;
        measurement.set_score(ScoreUnit::parse(&figures[4])?, number::parse(&figures[2])?, error, 1e-3);
        log.complete(&mut measurement);
        limits.keep(&measurement)?;
        add_measurement(all, measurement);
        Ok(true)
    }
}

/// This collects what the console log says before its closing table.
#[derive(Default)]
struct ConsoleLog {
    jdk: Option<String>,
    cases: Vec<LoggedCase>,
    in_warm_up_fork: bool,
    /// This is set once an iteration has begun. What the benchmark prints may come before the iteration's value.
    awaits_value: bool,
    finished: bool,
}

#[derive(Default)]
struct LoggedCase {
    name: String,
    params: String,
    forks: Vec<Vec<f64>>,
}

impl ConsoleLog {
    fn read(&mut self, mut line: &str) {
        if let Some(heading) = LOG_HEADING.captures(line) {
            match (&heading[1], self.cases.last_mut()) {
                ("VM version", _) => self.jdk = Some(heading[2].into()),
                ("Benchmark", _) => {
                    self.cases.push(LoggedCase { name: heading[2].into(), ..Default::default() });
                    self.finished = false;
                }
                ("Parameters", Some(case)) => case.params = heading[2].into(),
                ("Fork", Some(case)) => case.forks.push(Vec::new()),
                _ => {}
            }
            (self.in_warm_up_fork, self.awaits_value) = (&heading[1] == "Warmup Fork", false);
        } else if let Some(iteration) = ITERATION.captures(line) {
            self.awaits_value = iteration.get(1).is_none() && !self.in_warm_up_fork;
            line = iteration.get(2).map_or("", |rest| rest.as_str());
        }
        if let Some(value) = VALUE.captures(line).filter(|_| self.awaits_value) {
            self.awaits_value = false;
            let nanos = ScoreUnit::parse(&value[2]).ok().zip(number::parse(&value[1]).ok());
            let fork = self.cases.last_mut().and_then(|case| case.forks.last_mut());
            fork.into_iter().for_each(|fork| fork.extend(nanos.and_then(|(unit, score)| unit.nanos(score))));
        }
    }

    /// Adds the full name, the forks and the JDK to a row of the table, which shortens names. The table lists the cases
    /// in the order in which they ran, mode by mode.
    fn complete(&mut self, measurement: &mut Measurement) {
        let has = |case: &LoggedCase, (name, value): (&String, &String)| {
            ["(", " "]
                .iter()
                .any(|a| [",", ")"].iter().any(|z| case.params.contains(&format!("{a}{name} = {value}{z}"))))
        };
        let fits = |case: &LoggedCase| {
            measurement::is_short_name_for(&measurement.name, &case.name)
                && measurement.params.iter().all(|param| has(case, param))
        };
        if let Some(index) = self.cases.iter().position(fits) {
            let LoggedCase { name, mut forks, .. } = self.cases.remove(index);
            forks.retain(|fork| !fork.is_empty());
            (measurement.name, measurement.forks) = (name, forks);
        }
        measurement.jdk = self.jdk.clone();
    }
}
