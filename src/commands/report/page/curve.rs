//! Draws the predicted detection against the size of the suite.

use super::table::{HtmlCell, HtmlTable, command_html, escape_html};
use super::{Section, percent};
use crate::pipeline::selection::watched::{CurvePoint, WatchedFile};
use crate::system::text::{counted, rough_duration};
use anyhow::Result;
use askama::Template;

/// These four are the edges of the plot within the drawing.
const LEFT: f64 = 48.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 290.0;

const ROUND_MINUTES: [u32; 11] = [1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 1440];

/// Draws the plot.
#[derive(Template)]
#[template(path = "report/curve.html")]
struct CurvePlot<'a> {
    points: &'a [CurvePoint],
    /// The selection has this many picks.
    chosen: usize,
    /// The horizontal axis has ticks at these numbers of benchmarks.
    sizes: Vec<usize>,
    /// The vertical axis has ticks at these whole per cents.
    shares: Vec<usize>,
}

pub fn section(watched: &WatchedFile) -> Result<Section> {
    let (points, chosen) = (&watched.curve[..], watched.picks.len());
    let highest = points.iter().flat_map(|point| [point.detection, point.random.map_or(0.0, |band| band[2])]);
    let highest = (100.0 * highest.fold(0.01, f64::max).min(1.0)).ceil() as usize;
    let shares = (0..=highest.next_multiple_of(step(highest))).step_by(step(highest)).collect();
    let sizes: Vec<_> = (1..=points.len()).filter(|size| size % step(points.len()) == 0).collect();
    let row = |(label, command): (String, Option<String>), size: usize| {
        let point = &points[size - 1];
        vec![
            HtmlCell::markup(escape_html(&label)).sorted_by(Some(point.seconds)),
            HtmlCell::count(size),
            HtmlCell::share(point.detection),
            HtmlCell::markup(command.as_deref().map(command_html).unwrap_or_default()),
        ]
    };
    let mut rows = Vec::from_iter(budgets(points).into_iter().map(|(minutes, size)| {
        let (count, unit, flag) = if minutes < 60 { (minutes, "min", "m") } else { (minutes / 60, "h", "h") };
        (size, row((format!("{count} {unit}"), Some(format!("jmhmin select --budget {count}{flag}"))), size))
    }));
    if let Some(point) = points.get(chosen.wrapping_sub(1)) {
        rows.push((chosen, row((format!("{}, as chosen", rough_duration(point.seconds)), None), chosen)));
    }
    rows.sort_by_key(|(size, _)| *size);
    let rows = rows.into_iter().map(|(_, row)| row);
    let table = HtmlTable::new("Predicted, for some budgets", "Budget|Benchmarks|Caught|Command", rows).html()?;
    let about = "The share of slowdowns that a suite is predicted to catch, for 1 µs to 1 ms in each call of any one method. \
                 Sizes past the chosen one were not tried, and a suite that is picked for a budget may differ a little.";
    let parts = vec![CurvePlot { points, chosen, sizes, shares }.render()?, table];
    Ok(Section { id: "curve", title: "Budget", about: vec![about.into()], parts })
}

/// Gives round budgets in minutes, each with the number of benchmarks that fit into it, until all do.
fn budgets(points: &[CurvePoint]) -> Vec<(u32, usize)> {
    let fitting = |minutes: u32| (minutes, points.partition_point(|point| point.seconds <= 60.0 * f64::from(minutes)));
    let mut all = Vec::from_iter(ROUND_MINUTES.map(fitting).into_iter().filter(|(_, size)| *size > 0));
    all.dedup_by_key(|(_, size)| *size);
    all
}

/// Gives a round step that makes at most eight ticks.
fn step(most: usize) -> usize {
    let round = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    round.into_iter().find(|step| most <= 8 * step).unwrap_or(most)
}

impl CurvePlot<'_> {
    fn x(&self, size: &usize) -> f64 {
        (LEFT + (RIGHT - LEFT) * *size as f64 / self.points.len().max(1) as f64).round()
    }

    fn y(&self, share: f64) -> f64 {
        let top = self.shares.last().map_or(1.0, |per_cent| *per_cent as f64 / 100.0);
        (10.0 * (BOTTOM - (BOTTOM - TOP) * share / top)).round() / 10.0
    }

    /// Gives the point for a suite of this size. The empty suite has none.
    fn at(&self, size: &usize) -> Option<&CurvePoint> {
        self.points.get(size.checked_sub(1)?)
    }

    /// Gives the corners of a line through these sizes, as SVG lists them. The empty suite has a share of 0.
    fn corners(&self, sizes: impl Iterator<Item = usize>, share: impl Fn(&CurvePoint) -> Option<f64>) -> String {
        let corner = |size| Some(format!("{},{} ", self.x(&size), self.y(self.at(&size).map_or(Some(0.0), &share)?)));
        sizes.filter_map(corner).collect()
    }

    fn picks(&self) -> String {
        self.corners(0..=self.chosen, |point| Some(point.detection))
    }

    fn further(&self) -> String {
        self.corners(self.chosen..=self.points.len(), |point| Some(point.detection))
    }

    fn random(&self) -> String {
        self.corners(0..=self.points.len(), |point| Some(point.random?[1]))
    }

    /// Gives the outline of the band in which most random suites lie.
    fn band(&self) -> String {
        let all = || 0..=self.points.len();
        self.corners(all(), |point| Some(point.random?[2])) + &self.corners(all().rev(), |point| Some(point.random?[0]))
    }
}
