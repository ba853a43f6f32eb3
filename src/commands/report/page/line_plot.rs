//! Draws lines over a logarithmic scale, for the growth of a cost and for a history.

use askama::Template;

/// These four are the edges of the plot within the drawing.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 236.0;

/// Labels are at least this far apart, across and down. A narrow screen shows them larger.
const LABEL_DISTANCE: (f64, f64) = (150.0, 28.0);

/// A place across the plot is a number from 0 to 1.
#[derive(Default, Template)]
#[template(path = "report/line_plot.html")]
pub struct LinePlot {
    pub title: &'static str,
    /// This follows each number of the vertical scale.
    pub unit: &'static str,
    pub lines: Vec<PlotLine>,
    /// Each of these places gets a tick, and its label if there is room.
    pub ticks: Vec<(f64, String)>,
    pub marks: Vec<PlotMark>,
    pub has_dots: bool,
}

pub struct PlotLine {
    pub name_html: String,
    /// Each point is a place and a positive value.
    pub points: Vec<(f64, f64)>,
}

/// A mark points a place out, and links to more about it.
pub struct PlotMark {
    pub place: f64,
    pub is_up: bool,
    pub title: String,
    pub target: String,
}

impl LinePlot {
    fn x(&self, place: &f64) -> f64 {
        (10.0 * (LEFT + (RIGHT - LEFT) * place)).round() / 10.0
    }

    /// Gives the height of a value on the scale that runs between these two.
    fn y(&self, [low, high]: &[f64; 2], value: &f64) -> f64 {
        (10.0 * (BOTTOM - (BOTTOM - TOP) * (value / low).log(high / low))).round() / 10.0
    }

    fn scale(&self) -> [f64; 2] {
        let mut values = self.lines.iter().flat_map(|line| &line.points).map(|(_, value)| *value).peekable();
        let first = values.peek().copied().unwrap_or(1.0);
        let [low, high] = values.fold([first; 2], |[low, high], value| [low.min(value), high.max(value)]);
        let margin = (high / low).powf(0.05).max(1.05);
        [low / margin, high * margin]
    }

    /// Gives the heights and the labels of the vertical scale. Rounder numbers are placed first.
    fn levels(&self, scale: &[f64; 2]) -> Vec<(f64, String)> {
        let mut levels: Vec<(f64, String)> = Vec::new();
        for (digits, power) in [10, 20, 50, 30, 15, 80, 12, 90, 11]
            .into_iter()
            .flat_map(|digits| (-4..15).map(move |power| (digits, power)))
        {
            let value: f64 = format!("{digits}e{}", power - 1).parse().expect("it is a number");
            let y = self.y(scale, &value);
            if (TOP..=BOTTOM).contains(&y) && levels.iter().all(|(other, _)| (other - y).abs() >= LABEL_DISTANCE.1) {
                let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
                let (size, prefix) = prefixes.into_iter().find(|(size, _)| value >= *size).unwrap_or((1.0, ""));
                levels.push((y, format!("{}{prefix}{}", value / size, self.unit)));
            }
        }
        levels
    }

    /// Gives the labels that have room, each with its position and its anchor, starting from the right.
    fn labels(&self) -> Vec<(f64, &str, &str)> {
        let mut labels: Vec<(f64, &str, &str)> = Vec::new();
        for (place, label) in self.ticks.iter().rev() {
            let x = self.x(place);
            // The last label lies wholly to the left of its tick.
            let distance = LABEL_DISTANCE.0 * if labels.len() == 1 { 1.3 } else { 1.0 };
            if labels.last().is_none_or(|(right, ..)| right - x >= distance) {
                labels.push((x, if labels.is_empty() { "end" } else { "middle" }, label));
            }
        }
        labels
    }
}
