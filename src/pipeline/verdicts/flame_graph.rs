//! Writes a tree of calls as folded stacks, and has inferno draw those as differential flame graphs.

use crate::domain::cost::{CallTree, Metric};
use crate::domain::side::PerSide;
use crate::system::files;
use crate::system::text::one_line;
use anyhow::Result;
use inferno::flamegraph::color::BackgroundColor;
use inferno::flamegraph::{self, Direction, Options};
use std::path::Path;

/// Describes one of the graphs that a regression gets.
#[derive(Clone, Copy)]
pub struct FlameGraph {
    metric: Metric,
    /// This names the graph's files.
    pub name: &'static str,
    pub title: &'static str,
    unit: &'static str,
}

pub const FLAME_GRAPHS: [FlameGraph; 2] = [
    FlameGraph { metric: Metric::Time, name: "cost", title: "Counted cost", unit: "instructions" },
    FlameGraph { metric: Metric::Allocation, name: "allocation", title: "Allocation", unit: "bytes" },
];

impl FlameGraph {
    /// Gives the graph as SVG, unless the head has nothing of this count.
    pub fn svg(self, tree: &CallTree) -> Result<Option<String>> {
        if tree.stacks(self.metric).all(|(_, count)| count.head == 0) {
            return Ok(None);
        }
        let mut options = Options::default();
        (options.title, options.count_name) = (self.title.into(), self.unit.into());
        (options.direction, options.name_type) = (Direction::Inverted, "Method:".into());
        options.bgcolors = Some(BackgroundColor::Grey);
        let (folded, mut svg) = (self.folded(tree, |count| vec![count.base, count.head]), Vec::new());
        flamegraph::from_lines(&mut options, folded.lines(), &mut svg)?;
        Ok(Some(String::from_utf8(svg)?))
    }

    /// Writes the graph into a folder, with the stacks of each side and of both.
    pub fn write(self, tree: &CallTree, folder: &Path) -> Result<()> {
        let write = |ending: &str, text: String| files::write(&folder.join(format!("{}{ending}", self.name)), text);
        write("-before.folded", self.folded(tree, |count| vec![count.base]))?;
        write("-after.folded", self.folded(tree, |count| vec![count.head]))?;
        write("-diff.folded", self.folded(tree, |count| vec![count.base, count.head]))?;
        self.svg(tree)?.map_or(Ok(()), |svg| write(".svg", svg))
    }

    /// Gives a line for each stack, with these of its counts.
    fn folded(self, tree: &CallTree, columns: impl Fn(PerSide<u64>) -> Vec<u64>) -> String {
        let line = |(names, count): (Vec<&str>, _)| {
            // Kotlin allows spaces in a name, and a number after one would pass for a count.
            let names = Vec::from_iter(names.iter().map(|name| one_line(name).replace([' ', ';'], "_")));
            let counts = Some(columns(count)).filter(|counts| counts.iter().any(|count| *count > 0))?;
            Some(format!("{} {}\n", names.join(";"), Vec::from_iter(counts.iter().map(u64::to_string)).join(" ")))
        };
        tree.stacks(self.metric).filter_map(line).collect()
    }
}
