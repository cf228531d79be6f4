//! All mine arrangements of one region, as the paths through a layered graph (a decision diagram). Partial
//! arrangements that leave the same `Needs` share a node, so a long frontier does not cost exponential time.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::frontier::{Cells, Needs, Region};
use super::weight::Weight;
use super::{Position, Unsolved};
use crate::{Budget, TooHard};

/// Bounds the memory of one diagram to some tens of megabytes.
const MAX_EDGES: usize = 1 << 20;
const MAX_WEIGHTS: usize = 1 << 21;

/// The decision diagram of one region. Each path from source to sink is a valid way to place its mines.
pub(super) struct Diagram {
    /// One layer per group of cells, with its range in `edges`.
    layers: Vec<(Cells, Range<usize>)>,
    /// The first is the source, and the last the sink.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

/// A node. The paths to it have placed `least` to `most` mines, and it has one weight for each count.
#[derive(Clone, Copy)]
struct Node {
    least: u16,
    most: u16,
    first_weight: u32,
}

/// The choice to place `mines` mines in one layer's group of cells.
struct Edge {
    from: u32,
    to: u32,
    mines: u8,
}

impl Node {
    fn counts(self) -> usize {
        usize::from(self.most - self.least) + 1
    }
}

impl Diagram {
    pub(super) fn of(region: Region, budget: &mut Budget) -> Result<Self, Unsolved> {
        if region.is_too_wide {
            return Err(TooHard.into());
        }
        let groups = region.groups.len();
        let mut layers = Vec::with_capacity(groups);
        let mut nodes = Vec::with_capacity(4 * groups);
        let mut edges = Vec::with_capacity(6 * groups);
        nodes.push(Node { least: 0, most: 0, first_weight: 0 });
        let (mut layer, mut next_layer): (Vec<Needs>, Vec<Needs>) = (vec![0], Vec::new());
        let mut node_of: FxHashMap<Needs, usize> = FxHashMap::default();
        for group in &region.groups {
            let first_edge = edges.len();
            for (needs, from) in
                layer.iter().map(|needs| needs + group.begins).zip(nodes.len() - layer.len()..)
            {
                for mines in group.choices(needs) {
                    let least = nodes[from].least + u16::from(mines);
                    let most = nodes[from].most + u16::from(mines);
                    let left = needs - group.one_mine * Needs::from(mines);
                    let to = *node_of.entry(left).or_insert_with(|| {
                        next_layer.push(left);
                        nodes.push(Node { least, most, first_weight: 0 });
                        nodes.len() - 1
                    });
                    nodes[to].least = nodes[to].least.min(least);
                    nodes[to].most = nodes[to].most.max(most);
                    edges.push(Edge { from: from as u32, to: to as u32, mines });
                }
            }
            // A large layer costs more per edge, because it does not fit in the CPU cache.
            let cost = if node_of.len() > 1000 { 8 } else { 3 };
            budget.spend(cost * (edges.len() - first_edge) + node_of.capacity() / 256)?;
            match edges.len() {
                MAX_EDGES.. => return Err(TooHard.into()),
                length if length == first_edge => return Err(Unsolved::Impossible),
                length => layers.push((group.cells, first_edge..length)),
            }
            std::mem::swap(&mut layer, &mut next_layer);
            next_layer.clear();
            node_of.clear();
        }
        Ok(Self { layers, nodes, edges })
    }

    pub(super) fn cells(&self) -> usize {
        self.layers.iter().map(|(cells, _)| usize::from(cells.count())).sum()
    }

    /// The fewest mines that the region holds, and how many more it may.
    pub(super) fn mine_span(&self) -> (usize, usize) {
        let sink = self.nodes[self.nodes.len() - 1];
        (sink.least.into(), sink.counts() - 1)
    }

    /// The spots that are the same on every path, and whether they are mines.
    pub(super) fn certainties(&self, position: &Position) -> Vec<(usize, bool)> {
        let mut leads_on = vec![false; self.nodes.len()];
        leads_on[self.nodes.len() - 1] = true;
        let mut certain = Vec::new();
        for (cells, edges) in self.layers.iter().rev() {
            let mut counts_seen = 0u16;
            for edge in &self.edges[edges.clone()] {
                if leads_on[edge.to as usize] {
                    leads_on[edge.from as usize] = true;
                    counts_seen |= 1 << edge.mines;
                }
            }
            if counts_seen == 1 || counts_seen == 1 << cells.count() {
                certain.extend(cells.spots(position).map(|spot| (spot, counts_seen != 1)));
            }
        }
        certain
    }

    /// The number of ways to reach each node with each count of mines. The sink's come last.
    pub(super) fn count_ways<W: Weight>(&mut self, budget: &mut Budget) -> Result<Vec<W>, TooHard> {
        let mut weights = 0;
        for node in &mut self.nodes {
            node.first_weight = weights as u32;
            weights += node.counts();
            if weights > MAX_WEIGHTS {
                return Err(TooHard);
            }
        }
        budget.spend(W::COST * (weights + self.edges.len()))?;
        let mut ways = vec![W::ZERO; weights];
        ways[0] = W::of(1.0);
        for (cells, edges) in &self.layers {
            for edge in &self.edges[edges.clone()] {
                let choices = W::of(choose(cells.count(), edge.mines));
                for (from, to) in self.weights_along(edge) {
                    ways[to] = ways[to] + ways[from] * choices;
                }
            }
        }
        Ok(ways)
    }

    /// Appends each group's mine probability per cell to `risks`. `rest` holds the weight of the rest of the
    /// board for each mine count of this region.
    pub(super) fn risks<W: Weight>(&self, ways: &[W], rest: &[W], risks: &mut Vec<(Cells, f64)>) {
        let mut onward = vec![W::ZERO; ways.len() - rest.len()];
        onward.extend(rest);
        for (cells, edges) in self.layers.iter().rev() {
            let mut mined = W::ZERO;
            let mut clear = W::ZERO;
            for edge in &self.edges[edges.clone()] {
                let choices = W::of(choose(cells.count(), edge.mines));
                let mut through = W::ZERO;
                for (from, to) in self.weights_along(edge) {
                    let weight = onward[to] * choices;
                    onward[from] = onward[from] + weight;
                    through = through + ways[from] * weight;
                }
                mined = mined + through * W::of(edge.mines.into());
                clear = clear + through * W::of((cells.count() - edge.mines).into());
            }
            risks.push((*cells, W::risk(mined, clear)));
        }
    }

    /// For each mine count at the edge's source node: the index of its weight there, and at the target node.
    fn weights_along(&self, edge: &Edge) -> impl Iterator<Item = (usize, usize)> + use<> {
        let from = self.nodes[edge.from as usize];
        let to = self.nodes[edge.to as usize];
        let first_to = to.first_weight as usize + usize::from(from.least + u16::from(edge.mines) - to.least);
        (from.first_weight as usize..).zip(first_to..first_to + from.counts())
    }
}

fn choose(cells: u8, mines: u8) -> f64 {
    const FACTORIAL: [u16; 9] = [1, 1, 2, 6, 24, 120, 720, 5040, 40320];
    let [all, some, others] =
        [cells, mines, cells - mines].map(|count| f64::from(FACTORIAL[usize::from(count)]));
    all / (some * others)
}
