//! Explains each regression: where it is, how large, why, and how to measure it again.

use super::line_plot::{LinePlot, PlotLine};
use super::table::{command_html, id_html};
use crate::domain::comparison::{Comparison, Suspect};
use crate::domain::growth::{CostAtSize, GrowthReport, Order};
use crate::pipeline::verdicts::flame_graph::FLAME_GRAPHS;
use crate::pipeline::verdicts::slowed_methods::{SlowedMethod, slowed_methods};
use crate::system::text::capitalised;
use anyhow::Result;
use askama::Template;
use regex::Regex;
use std::sync::LazyLock;

/// Only this many regressions get flame graphs, which take about 200 kB each.
const MOST_WITH_FLAME_GRAPHS: usize = 10;

/// A graph's script stores its state in the address, which a frame without one may not do.
const FRAME_START: &str = "<!DOCTYPE html><style>body{margin:0}svg{display:block;width:100%}#search#search{opacity:1}</style>\
                           <script>history.replaceState=()=>{}</script>";

static HEIGHT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" height="(\d+)""#).expect("the pattern is valid"));

#[derive(Template)]
#[template(path = "report/regression.html")]
struct RegressionCard<'a> {
    method: &'a SlowedMethod<'a>,
    growth_plot: Option<String>,
    flame_graphs: Vec<FramedGraph>,
    is_first: bool,
}

/// Holds a flame graph as a page of its own, since its script expects to be alone.
struct FramedGraph {
    title: &'static str,
    page: String,
    height: String,
}

/// Gives a card for each method that is the first suspect of a regression, as HTML.
pub fn cards(comparison: &Comparison) -> Result<Vec<String>> {
    let card = |(index, method): (usize, &SlowedMethod)| {
        let tree = method.row.counted.as_ref().and_then(|counted| counted.call_tree.as_ref());
        let mut flame_graphs = Vec::new();
        for (tree, graph) in tree
            .filter(|_| index < MOST_WITH_FLAME_GRAPHS)
            .iter()
            .flat_map(|tree| FLAME_GRAPHS.map(|graph| (*tree, graph)))
        {
            flame_graphs.extend(graph.svg(tree)?.and_then(|svg| FramedGraph::new(graph.title, &svg)));
        }
        if method.allocates() {
            flame_graphs.reverse();
        }
        let growth_plot =
            method.row.grown.as_ref().filter(|grown| grown.sizes.len() > 1).map(growth_plot).transpose()?;
        Ok(RegressionCard { method, growth_plot, flame_graphs, is_first: index == 0 }.render()?)
    };
    slowed_methods(comparison).iter().enumerate().map(card).collect()
}

impl FramedGraph {
    fn new(title: &'static str, svg: &str) -> Option<FramedGraph> {
        let svg = &svg[svg.find("<svg")?..];
        Some(FramedGraph { title, page: format!("{FRAME_START}{svg}"), height: HEIGHT.captures(svg)?[1].into() })
    }
}

/// Plots both sides' cost against the size of the input. Both scales are logarithmic, so the slope is the order.
fn growth_plot(grown: &GrowthReport) -> Result<String> {
    let largest = grown.sizes.iter().map(|at| at.scale).fold(2, u32::max);
    let across = |at: &CostAtSize| f64::from(at.scale.max(1)).log(largest.into());
    let line = |name: &str, order: Option<Order>, cost: fn(&CostAtSize) -> u64| PlotLine {
        name_html: order.map_or(name.into(), |order| format!("{name}: {order}")),
        points: grown.sizes.iter().map(|at| (across(at), cost(at).max(1) as f64)).collect(),
    };
    let plot = LinePlot {
        title: "Counted cost against the size of the input",
        lines: vec![
            line("before", grown.order_before, |at| at.before),
            line("after", grown.order_after, |at| at.after),
        ],
        ticks: grown.sizes.iter().map(|at| (across(at), format!("n = {}", at.scale))).collect(),
        has_dots: true,
        ..Default::default()
    };
    Ok(plot.render()?)
}
