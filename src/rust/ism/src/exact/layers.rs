//! The states of one part of a cut tree, grouped by how many events they have left.

use monitor::{Monitor, Stopped};
use rustc_hash::FxHashMap;

use crate::shape::{ShapeId, Shapes};

/// A move from a state of one layer to a state of the layer before it.
pub struct Link {
    pub from: u32,
    pub to: u32,
    pub rate: f64,
}

#[derive(Default)]
pub struct Layer {
    pub shapes: Vec<ShapeId>,
    pub lineages: Vec<u32>,
    pub links: Vec<Link>,
    /// Where each state's links end.
    ends: Vec<usize>,
}

impl Layer {
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn links_of(&self, state: usize) -> &[Link] {
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.links[start..self.ends[state]]
    }
}

/// Lists the states that `start` reaches with any stump still in place, the oldest layer first.
pub fn list(shapes: &mut Shapes, start: ShapeId, monitor: &Monitor) -> Result<Vec<Layer>, Stopped> {
    let has_stump = shapes[start].has_stump;
    let (mut layers, mut next) = (Vec::new(), vec![start]);
    while !next.is_empty() {
        let mut layer = Layer { shapes: std::mem::take(&mut next), ..Layer::default() };
        let mut places = FxHashMap::default();
        for (from, &shape) in (0..).zip(&layer.shapes) {
            monitor.check()?;
            for index in 0..shapes.moves(shape).len() {
                let step = shapes.moves(shape)[index];
                if shapes[step.to].has_stump == has_stump {
                    let to = *places.entry(step.to).or_insert_with(|| {
                        next.push(step.to);
                        next.len() as u32 - 1
                    });
                    layer.links.push(Link { from, to, rate: step.rate });
                }
            }
            layer.lineages.push(shapes[shape].lineages);
            layer.ends.push(layer.links.len());
        }
        layers.push(layer);
    }
    layers.reverse();
    Ok(layers)
}
