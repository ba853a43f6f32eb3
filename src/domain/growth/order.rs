//! Fits an order, such as linear or quadratic, to costs at several sizes.

use serde::{Deserialize, Serialize};

/// Says how cost grows with size. A fit never gives a worse order than the costs clearly show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Constant,
    Logarithmic,
    Linear,
    #[serde(rename = "n log n")]
    Linearithmic,
    Quadratic,
    Cubic,
    #[serde(rename = "worse than cubic")]
    WorseThanCubic,
}

/// Each order needs this exponent over the three largest sizes, and this one over the three sizes before the largest.
/// The second keeps a single step in cost, as where a table is resized, from passing for an order.
const LEAST_EXPONENTS: [(Order, f64, f64); 6] = [
    (Order::WorseThanCubic, 3.7, 1.25),
    (Order::Cubic, 2.7, 1.25),
    (Order::Quadratic, 1.7, 1.25),
    (Order::Linearithmic, 1.06, 1.06),
    (Order::Linear, 0.75, 0.25),
    (Order::Logarithmic, -0.3, -0.3),
];

/// A cost that rises by less than this share from one size to the next is constant.
const LEAST_RISE: f64 = 0.02;

impl Order {
    /// Fits an order to pairs of a size and a cost, in order of size. It takes three of them.
    pub fn fit(points: &[(f64, f64)]) -> Option<Order> {
        let mut exponents = points.windows(3).rev().map(|window| exponent(window[0], window[1], window[2]));
        let (last, earlier) = (exponents.next()?, exponents.next());
        // One window can't tell the small difference between n and n log n from a step.
        let holds_earlier = |order, least| earlier.map_or(order != Order::Linearithmic, |earlier| earlier >= least);
        let shown = LEAST_EXPONENTS.iter().find(|(order, now, before)| last >= *now && holds_earlier(*order, *before));
        Some(shown.map_or(Order::Constant, |(order, ..)| *order))
    }
}

/// Gives the `p` for which `a + b * size^p` passes through three points. A logarithm has 0, and a constant has less.
fn exponent(small: (f64, f64), middle: (f64, f64), large: (f64, f64)) -> f64 {
    if large.1 <= (1.0 + LEAST_RISE) * middle.1 {
        return f64::NEG_INFINITY;
    }
    if middle.1 <= (1.0 + LEAST_RISE) * small.1 {
        return (large.1 / middle.1.max(1.0)).ln() / (large.0 / middle.0).ln();
    }
    let wanted = (large.1 - middle.1) / (middle.1 - small.1);
    let steps = |p: f64| (large.0.powf(p) - middle.0.powf(p)) / (middle.0.powf(p) - small.0.powf(p));
    // These bounds keep every midpoint away from 0, where the quotient is undefined.
    let (mut low, mut high) = (-1.1, 8.0);
    for _ in 0..20 {
        let p = f64::midpoint(low, high);
        if steps(p) < wanted { low = p } else { high = p }
    }
    low
}

impl std::fmt::Display for Order {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
