//! Formats the cells of a row and of a suspect, which all output formats share.

use super::report::{ComparisonRow, GrownBenchmark, Scope, Suspect};
use crate::domain::cost::{GrownPath, Metric};
use crate::domain::growth::GrowthReport;
use crate::domain::side::PerSide;
use crate::system::text::{figure, format_nanos, one_line};

impl ComparisonRow {
    /// Gives the verdict, or "accepted" for a regression that the user accepts.
    pub fn status(&self) -> String {
        if self.accepted.is_some() { "accepted".into() } else { self.verdict.to_string() }
    }

    /// Gives the label on one line. The argument is a reference because templates pass one.
    pub fn title(&self, with_mode: &bool) -> String {
        let part = match (self.quantity.metric, self.quantity.scope) {
            (Metric::Time, Scope::Test) => String::new(),
            (Metric::Allocation, _) if self.measured_methods.is_empty() => ", in its allocation".into(),
            (Metric::Time | Metric::Allocation, _) => format!(", in {}", self.measured_part()),
            (Metric::FirstCall, _) => format!(", first call of {}", self.measured_part()),
        };
        let scale = self.quantity.scale;
        let grown = if scale > 1 { format!(" with its input grown {scale}×") } else { String::new() };
        one_line(&(if *with_mode { self.label_with_mode() } else { self.label() } + &grown + &part))
    }

    /// Says what a regression has done, ready to follow the title.
    pub fn effect(&self) -> String {
        let comma = if self.quantity.scope == Scope::Method { "," } else { "" };
        match self.quantity.metric {
            Metric::Allocation => format!("{comma} allocates {} as much", self.ratio()),
            Metric::Time | Metric::FirstCall => format!("{comma} takes {} as long", self.ratio()),
        }
    }

    /// Gives sentences on the counted cost: its ratios, and where the new cost went.
    pub fn counted_remarks(&self) -> Vec<String> {
        let Some(counted) = &self.counted else { return Vec::new() };
        let what = if self.quantity.metric == Metric::Allocation { "bytes" } else { "cost" };
        let methods =
            counted.methods_ratio.map(|ratio| format!("{}× in {}, and ", figure(ratio), self.measured_part()));
        let whole = figure(counted.whole_call_ratio);
        let at_size = self.grown.as_ref().map_or(String::new(), |grown| format!(" at n = {}", grown.input.size));
        let mut sentences = self.grown.as_ref().map_or(Vec::new(), GrowthReport::sentences);
        sentences.push(format!("Counted {what}{at_size}: {}{whole}× in the whole call", methods.unwrap_or_default()));
        sentences.extend(counted.explanation.iter().cloned().chain(self.remark_on_grown_benchmark()));
        sentences.iter().map(|sentence| one_line(sentence) + ".").collect()
    }

    /// Gives the call paths that grew most, if the row's test was counted in detail.
    pub fn grown_paths(&self) -> &[GrownPath] {
        self.counted.as_ref().map_or(&[], |counted| &counted.paths)
    }

    fn remark_on_grown_benchmark(&self) -> Option<String> {
        Some(match (self.grown_benchmark.as_ref()?, &self.grown_benchmark_file) {
            (GrownBenchmark::Impossible(why), _) => format!("This input has no JMH benchmark to keep, since {why}"),
            (_, Some(file)) => format!("To keep this input as a JMH benchmark, copy {file} with the helpers beside it"),
            (_, None) => "The JSON has this input as a JMH benchmark to keep".into(),
        })
    }

    fn measured_part(&self) -> String {
        match &self.measured_methods[..] {
            [method] => method.short_name(),
            methods => format!("{} methods", methods.len()),
        }
    }

    /// Gives the slowdown, such as "1.69×".
    pub fn ratio(&self) -> String {
        self.slowdown.map_or(String::new(), |slowdown| format!("{}×", figure(slowdown)))
    }

    /// Gives the slowdown's interval, such as "1.18 to 2.42".
    pub fn range(&self) -> String {
        self.interval.map_or(String::new(), |[low, high]| format!("{} to {}", figure(low), figure(high)))
    }

    /// Gives the times before and after, such as "501 ns → 854 ns".
    pub fn times(&self) -> String {
        let [before, after] = [&self.before, &self.after].map(|side| side.as_ref()?.time_ns.map(format_nanos));
        before_and_after(before, after).unwrap_or_default()
    }

    /// Gives the bytes that an operation allocates before and after, if either is known.
    pub fn allocation(&self) -> Option<String> {
        let [before, after] =
            [&self.before, &self.after].map(|side| Some(format!("{:.0} B", side.as_ref()?.allocated_bytes?)));
        before_and_after(before, after)
    }

    /// Gives the reason for accepting the row, or else its note, cut to one short line.
    pub fn remark(&self) -> Option<String> {
        self.accepted.as_ref().or(self.note.as_ref()).map(|text| format!("{:.300}", one_line(text)))
    }
}

impl Suspect {
    /// Gives the file, with the line if that is known.
    pub fn location(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or(file.clone(), |line| format!("{file}:{line}")))
    }

    /// Says how the method changed, and gives its calls and instructions on both sides.
    pub fn counts(&self) -> String {
        let pair = |PerSide { base, head }: PerSide<f64>| format!("{base:.0} → {head:.0}");
        let how = self.change.as_deref().unwrap_or("not changed itself");
        let cost = self.cost.map_or(String::new(), |cost| format!(", cost with callees {}", pair(cost)));
        format!("{how}; calls {}, instructions {}{cost}", pair(self.calls), pair(self.instructions))
    }
}

fn before_and_after(before: Option<String>, after: Option<String>) -> Option<String> {
    let known = before.is_some() || after.is_some();
    known.then(|| format!("{} → {}", before.as_deref().unwrap_or("?"), after.as_deref().unwrap_or("?")))
}
