//! Draws the map of packages, classes and methods, shaded by the smallest slowdown that would be caught.

use super::area::{Area, HEADING_HEIGHT};
use super::{Section, percent};
use crate::domain::ids::{parameter_types, top_level};
use crate::domain::selector::SLOWDOWNS;
use crate::pipeline::selection::watched::{WatchedFile, WatchedMethod};
use crate::system::text::counted;
use anyhow::Result;
use askama::Template;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The levels go from the best watched to the worst. The first five are the slowdowns.
const LEVELS: [&str; 9] =
    ["100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "only called", "unwatched", "not timeable", "no test"];
/// This is the level of a method that a pick calls, but in which no slowdown would be caught.
const ONLY_CALLED: usize = SLOWDOWNS.len();

const WHOLE: Area = Area { x: 0.0, y: 0.0, width: 1100.0, height: 440.0 };
const SHORTEST_LABEL: usize = 9;

#[derive(Template)]
#[template(path = "report/map.html")]
struct MapTemplate<'a> {
    all: LevelCounts,
    packages: Vec<PackageTile<'a>>,
}

struct PackageTile<'a> {
    name: &'a str,
    levels: LevelCounts,
    area: Area,
    classes: Vec<ClassTile<'a>>,
}

struct ClassTile<'a> {
    name: &'a str,
    levels: LevelCounts,
    area: Area,
    methods: Vec<&'a WatchedMethod>,
}

/// Counts the methods at each level.
#[derive(Default)]
struct LevelCounts([usize; LEVELS.len()]);

pub fn section(watched: &WatchedFile, partial: bool) -> Result<Section> {
    let mut sorted: BTreeMap<&str, BTreeMap<&str, Vec<&WatchedMethod>>> = BTreeMap::new();
    for method in &watched.methods {
        let class = top_level(&method.id);
        let (package, class) = class.rsplit_once('.').unwrap_or(("(default package)", class));
        sorted.entry(package).or_default().entry(class).or_default().push(method);
    }
    let mut packages: Vec<_> = sorted.into_iter().map(|(name, classes)| PackageTile::new(name, classes)).collect();
    packages.sort_by_key(|package| Reverse(package.levels.total()));
    let areas = WHOLE.divided(&packages.iter().map(|package| package.levels.total()).collect::<Vec<_>>());
    packages.iter_mut().zip(areas).for_each(|(package, area)| package.lay_out(area));
    let mut about = vec![
        "Each tile is a class, as large as its number of methods. The shades show the smallest slowdown in each call that the \
         suite is predicted to catch. “Unwatched” methods are reached by a usable test, so a larger suite would watch them. \
         Those that are “not timeable” run only once, as for a static field or a fixture, or only in rejected tests."
            .to_owned(),
    ];
    about.extend(partial.then(|| "Only the top-ranked tests ran, so others may reach what has “no test”.".into()));
    let map = MapTemplate { all: LevelCounts::new(watched.methods.iter()), packages };
    Ok(Section { id: "map", title: "Map", about, parts: vec![map.render()?] })
}

impl<'a> PackageTile<'a> {
    fn new(name: &'a str, classes: BTreeMap<&'a str, Vec<&'a WatchedMethod>>) -> PackageTile<'a> {
        let levels = LevelCounts::new(classes.values().flatten().copied());
        let class = |(name, mut methods): (_, Vec<&'a WatchedMethod>)| {
            methods.sort_by_key(|method| (level(method), &method.id));
            ClassTile { name, levels: LevelCounts::new(methods.iter().copied()), area: Area::default(), methods }
        };
        let mut classes: Vec<_> = classes.into_iter().map(class).collect();
        classes.sort_by_key(|class| Reverse(class.methods.len()));
        PackageTile { name, levels, area: Area::default(), classes }
    }

    /// Gives the package this area, and divides it among the classes.
    fn lay_out(&mut self, area: Area) {
        self.area = area.inset(3.0);
        let top = if self.label().is_some() { HEADING_HEIGHT } else { 0.0 };
        let below = Area { y: self.area.y + top, height: self.area.height - top, ..self.area };
        let areas = below.divided(&self.classes.iter().map(|class| class.methods.len()).collect::<Vec<_>>());
        self.classes.iter_mut().zip(areas).for_each(|(class, area)| class.area = area.inset(1.0));
    }

    /// Gives as many of the last parts of the package's name as fit.
    fn label(&self) -> Option<&str> {
        let mut endings = [0].into_iter().chain(self.name.match_indices('.').map(|(dot, _)| dot + 1));
        let fitting = endings.find(|start| self.area.fits(&self.name[*start..]))?;
        (self.area.height > 2.5 * HEADING_HEIGHT).then(|| &self.name[fitting..])
    }
}

impl ClassTile<'_> {
    /// Gives the class's name, or as much of it as fits and still says something.
    fn label(&self) -> Option<String> {
        let cuts = self.name.char_indices().skip(SHORTEST_LABEL).map(|(end, _)| format!("{}…", &self.name[..end]));
        let whole = self.area.fits(self.name).then(|| self.name.to_owned());
        whole.or_else(|| cuts.take_while(|cut| self.area.fits(cut)).last())
    }

    /// Gives each level's part of the tile, from the bottom up.
    fn stripes(&self) -> Vec<(usize, Area)> {
        let mut bottom = self.area.y + self.area.height;
        let stripe = |(level, count): (usize, usize)| {
            let height = self.area.height * count as f64 / self.methods.len() as f64;
            bottom -= height;
            (level, Area { y: bottom, height, ..self.area })
        };
        self.levels.counts().into_iter().map(stripe).collect()
    }

    /// Writes a method's signature within its top-level class, such as `Entry.put(String, int[])`.
    fn signature(&self, method: &WatchedMethod) -> String {
        let nested = method.id.class()[top_level(&method.id).len()..].trim_start_matches('$');
        let (name, dot) = (method.id.name(), if nested.is_empty() { "" } else { "." });
        format!("{nested}{dot}{name}({})", parameter_types(method.id.descriptor()).join(", "))
    }
}

/// Gives a method's index in `LEVELS`.
fn level(method: &WatchedMethod) -> usize {
    match method.slowdown_ns {
        Some(nanos) => SLOWDOWNS.partition_point(|slowdown| *slowdown < nanos),
        None if method.by.is_some() => ONLY_CALLED,
        None if method.reachable => ONLY_CALLED + 1,
        None => ONLY_CALLED + if method.has_run { 2 } else { 3 },
    }
}

impl LevelCounts {
    fn new<'a>(methods: impl Iterator<Item = &'a WatchedMethod>) -> LevelCounts {
        let mut levels = LevelCounts::default();
        methods.for_each(|method| levels.0[level(method)] += 1);
        levels
    }

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// Gives each level that has methods, with their number.
    fn counts(&self) -> Vec<(usize, usize)> {
        self.0.into_iter().enumerate().filter(|(_, count)| *count > 0).collect()
    }

    /// Says what share of the methods is watched.
    fn watched_share(&self) -> String {
        let watched: usize = self.0[..=ONLY_CALLED].iter().sum();
        format!("{} of {}", percent(watched as f64 / self.total() as f64), counted(self.total(), "method"))
    }
}
