//! Sizes and places for nodes that were added without them.

use crate::{Driver, Error, Geometry, Node, NodeSettings, Result};

const GAP: f64 = 96.0;
const ROW_WIDTH: f64 = 2_400.0;
const MAX_COORDINATE: f64 = 1e7;
const MAX_SIZE: f64 = 20_000.0;

pub(crate) fn default_size(settings: &NodeSettings) -> (f64, f64) {
    match settings {
        NodeSettings::Terminal(_) => (640.0, 400.0),
        NodeSettings::Agent(agent) if agent.driver == Driver::External => (400.0, 320.0),
        NodeSettings::Agent(agent) if matches!(agent.driver, Driver::Builtin | Driver::Acp | Driver::PiRpc) => {
            (640.0, 600.0)
        }
        NodeSettings::Agent(_) => (640.0, 480.0),
        NodeSettings::File { .. } | NodeSettings::Schedule { .. } => (400.0, 320.0),
        NodeSettings::Specification { .. } => (480.0, 480.0),
        NodeSettings::Note { .. } | NodeSettings::Monitor { .. } => (320.0, 200.0),
    }
}

/// Fills rows: right of everything that reaches down to the lowest row, or on a new row below it all.
pub(crate) fn free_place(nodes: &[Node], width: f64) -> (f64, f64) {
    let boxes = || nodes.iter().map(|node| node.geometry);
    let Some(row) = boxes().map(|it| it.y).reduce(f64::max) else { return (0.0, 0.0) };
    let left = boxes().map(|it| it.x).fold(f64::INFINITY, f64::min);
    let right = boxes().filter(|it| it.y + it.height >= row).map(|it| it.x + it.width).fold(left, f64::max);
    if right + GAP + width - left <= ROW_WIDTH {
        return (right + GAP, row);
    }
    (left, boxes().map(|it| it.y + it.height).fold(row, f64::max) + GAP)
}

pub(crate) fn contains(outer: &Geometry, inner: &Geometry) -> bool {
    (outer.x <= inner.x && inner.x + inner.width <= outer.x + outer.width)
        && (outer.y <= inner.y && inner.y + inner.height <= outer.y + outer.height)
}

impl crate::Canvas {
    /// A new node in the nearest free place beside `anchor`.
    pub fn new_beside(&self, anchor: &Node, settings: NodeSettings) -> crate::NewNode {
        let (width, height) = default_size(&settings);
        let frames = self.groups.iter().map(|it| it.geometry).filter(|it| !contains(it, &anchor.geometry));
        let mut room = Room::among(self.nodes.iter().map(|node| node.geometry).chain(frames));
        let Geometry { x, y, .. } = room.take_beside(&anchor.geometry, Geometry { width, height, ..anchor.geometry });
        crate::NewNode { x: Some(x), y: Some(y), ..settings.into() }
    }
}

/// The boxes that are taken, from the top down.
pub(crate) struct Room(Vec<Geometry>);

impl Room {
    pub fn among(taken: impl Iterator<Item = Geometry>) -> Self {
        let mut taken: Vec<_> = taken.collect();
        taken.sort_by(|a, b| a.y.total_cmp(&b.y));
        Self(taken)
    }

    /// Moves a box to the nearest free place in the columns to the right and to the left of `anchor`.
    pub fn take_beside(&mut self, anchor: &Geometry, size: Geometry) -> Geometry {
        let (mut best, mut least, mut away) = (size, f64::INFINITY, GAP);
        while away < least {
            for x in [anchor.x + anchor.width + away, anchor.x - away - size.width] {
                let place = self.first_below(Geometry { x, y: anchor.y, ..size });
                let distance = away + place.y - anchor.y;
                if distance < least {
                    (best, least) = (place, distance);
                }
            }
            away += size.width + GAP;
        }
        self.0.insert(self.0.partition_point(|it| it.y < best.y), best);
        best
    }

    fn first_below(&self, mut place: Geometry) -> Geometry {
        const CLEARANCE: f64 = GAP / 2.0;
        for taken in &self.0 {
            if taken.y >= place.y + place.height + CLEARANCE {
                break;
            }
            if taken.x < place.x + place.width + CLEARANCE && place.x < taken.x + taken.width + CLEARANCE {
                place.y = place.y.max(taken.y + taken.height + CLEARANCE);
            }
        }
        place
    }
}

pub(crate) fn check(geometry: &Geometry) -> Result<()> {
    if ![geometry.x, geometry.y].iter().all(|value| value.abs() <= MAX_COORDINATE) {
        return Err(Error::invalid(format!("`x` and `y` must be within ±{MAX_COORDINATE}.")));
    }
    if ![geometry.width, geometry.height].iter().all(|value| (1.0..=MAX_SIZE).contains(value)) {
        return Err(Error::invalid(format!("`width` and `height` must be between 1 and {MAX_SIZE}.")));
    }
    Ok(())
}
