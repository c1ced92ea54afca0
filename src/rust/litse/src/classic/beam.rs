//! Branching control: which of a level's nodes are chosen (2.7.2.4.2).

/// Sums of squares that differ by less than this differ by rounding alone, and tie.
pub const TIE: f64 = 1e-14;

/// The best `soft` of the nodes offered and their ties, up to `hard`. Among ties, the first stay.
pub struct Beam<T> {
    soft: usize,
    hard: usize,
    /// By rising error, once there are `soft` of them.
    nodes: Vec<(f64, T)>,
    cutoff: f64,
}

impl<T> Beam<T> {
    pub fn new(soft: usize, hard: usize) -> Self {
        let hard = hard.max(1);
        let soft = soft.clamp(1, hard);
        Self { soft, hard, nodes: Vec::with_capacity(hard.min(64)), cutoff: f64::INFINITY }
    }

    /// The largest error with which a node would still get in.
    pub fn cutoff(&self) -> f64 {
        self.cutoff
    }

    /// Makes and takes the node, if its error is low enough.
    pub fn offer(&mut self, error: f64, node: impl FnOnce() -> T) {
        if error > self.cutoff {
            return;
        }
        if self.nodes.len() >= self.soft {
            let at = self.nodes.partition_point(|&(other, _)| other <= error);
            self.nodes.insert(at, (error, node()));
        } else {
            self.nodes.push((error, node()));
            if self.nodes.len() < self.soft {
                return;
            }
            self.sort();
        }
        self.cutoff = self.nodes[self.soft - 1].0 + TIE;
        let tied = self.nodes[self.soft..].partition_point(|&(other, _)| other <= self.cutoff);
        self.nodes.truncate(self.hard.min(self.soft + tied));
        if self.nodes.len() == self.hard {
            self.cutoff = self.nodes[self.hard - 1].0 - TIE;
        }
    }

    /// The chosen nodes, by rising error.
    pub fn into_chosen(mut self) -> Vec<(f64, T)> {
        self.sort();
        self.nodes
    }

    fn sort(&mut self) {
        self.nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 100 nodes are chosen, if the 30th ties with all up to the `last_tied`.
    fn chosen(soft: usize, hard: usize, last_tied: usize) -> usize {
        let mut beam = Beam::new(soft, hard);
        for rank in (0..100).map(|at| at * 37 % 100 + 1) {
            let error = if (30..=last_tied).contains(&rank) { 30 } else { rank };
            beam.offer(error as f64 / 100.0, || ());
        }
        beam.into_chosen().len()
    }

    #[test]
    fn keeps_the_nodes_of_example_2_24() {
        assert_eq!([chosen(30, 30, 31), chosen(30, 50, 38), chosen(30, 50, 51)], [30, 38, 50]);
        assert_eq!(
            [chosen(30, 50, 30), chosen(100, 100, 30), chosen(500, 500, 40)],
            [30, 100, 100]
        );
    }
}
