//! Describes how the cost of some code grows with its input, for `check.json` and in words.

use super::{GrownInput, Order, Series};
use crate::domain::cost::Region;
use crate::domain::side::Side;
use crate::system::text::figure;
use serde::{Deserialize, Serialize};

/// An order has changed only if the ratio of the two sides still rose by this factor in the last step.
const LEAST_TREND: f64 = 1.1;

/// Holds the counted cost of some methods at each size of a grown input. Other programs rely on these fields.
#[derive(Clone, Serialize, Deserialize)]
pub struct GrowthReport {
    /// `--grown-input` takes this text.
    pub input: GrownInput,
    /// This says in words how the input is made at the size `n`.
    pub description: String,
    pub sizes: Vec<CostAtSize>,
    /// A fit takes three sizes.
    pub order_before: Option<Order>,
    pub order_after: Option<Order>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CostAtSize {
    pub scale: u32,
    pub before: u64,
    pub after: u64,
    pub ratio: f64,
}

impl GrowthReport {
    /// Describes a region in a series. The size is the one that `input` names.
    pub fn new(series: &Series, region: &Region, size: u32) -> GrowthReport {
        let at_size = |scale: &u32| {
            let cost = series.cost(*scale, region);
            let ratio = cost.map(|cost| cost.max(1.0)).ratio();
            CostAtSize { scale: *scale, before: cost.base as u64, after: cost.head as u64, ratio }
        };
        GrowthReport {
            input: series.growth.at(size),
            description: series.growth.describe(),
            sizes: series.counts.keys().map(at_size).collect(),
            order_before: series.order(region, Side::Base),
            order_after: series.order(region, Side::Head),
        }
    }

    /// Says how the order has changed, if it is worse now.
    pub fn change_of_order(&self) -> Option<String> {
        let (before, after, [.., smaller, largest]) = (self.order_before?, self.order_after?, &self.sizes[..]) else {
            return None;
        };
        (after > before && largest.ratio >= LEAST_TREND * smaller.ratio)
            .then(|| format!("was {before}, and is now {after}"))
    }

    /// Gives sentences, without their full stops, from which a reviewer can judge whether the input is realistic.
    pub fn sentences(&self) -> Vec<String> {
        let ratios: Vec<_> = self.sizes.iter().map(|at| format!("{}× at n = {}", figure(at.ratio), at.scale)).collect();
        let order = self.change_of_order().map(|change| format!("This {change}"));
        let input = format!("The test's input was grown: {}", self.description);
        order.into_iter().chain([input, format!("Counted cost by size: {}", ratios.join(", "))]).collect()
    }
}
