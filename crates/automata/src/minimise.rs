//! Moore's minimisation, one layer at a time.
//!
//! Each round reclassifies the layers from the last to the first, so it tells apart suffixes one whole letter longer.
//! Automata that read the most significant digit first need few rounds: about the logarithm of their size.

use crate::relation::{DEAD, Draft, Node};
use crate::{Limits, Relation, Result};

impl Draft {
    pub fn minimise(self, limits: &Limits) -> Result<Relation> {
        let mut members = vec![Vec::new(); self.vars.len()];
        for node in 1..self.layer.len() {
            members[usize::from(self.layer[node])].push(node as Node);
        }
        // A class is named by its first member; class 0 holds what is not yet known to differ from the dead node.
        let mut class: Vec<Node> = self.accepting.iter().map(|&accepting| Node::from(accepting)).collect();
        let (mut table, mut fresh) = (Vec::new(), Vec::new());
        let mut known = usize::MAX;
        loop {
            let mut classes = 0;
            for layer in members.iter().rev() {
                limits.spend(50 + layer.len() * (8 + 3 * self.digits))?;
                classes = self.classify(layer, &class, &mut table, &mut fresh);
                layer.iter().zip(&fresh).for_each(|(&node, &new)| class[node as usize] = new);
            }
            if classes == std::mem::replace(&mut known, classes) {
                return Ok(self.quotient(&class));
            }
        }
    }

    fn row(&self, node: Node) -> &[Node] {
        &self.next[node as usize * self.digits..][..self.digits]
    }

    /// Puts the new class of each node of the layer in `fresh`, and counts the classes other than 0.
    fn classify(&self, layer: &[Node], class: &[Node], table: &mut Vec<Node>, fresh: &mut Vec<Node>) -> usize {
        let bits = (2 * layer.len()).next_power_of_two().trailing_zeros().max(1);
        table.clear();
        table.resize(1 << bits, DEAD);
        fresh.clear();
        let mut classes = 0;
        for &node in layer {
            let (row, accepting) = (self.row(node), self.accepting[node as usize]);
            let (mut hash, mut alive) = (u64::from(accepting), Node::from(accepting));
            for &target in row {
                alive |= class[target as usize];
                hash = (hash.rotate_left(23) ^ u64::from(class[target as usize])).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
            if alive == 0 {
                fresh.push(DEAD);
                continue;
            }
            let alike = |other: Node| {
                self.accepting[other as usize] == accepting
                    && row.iter().zip(self.row(other)).all(|(&a, &b)| class[a as usize] == class[b as usize])
            };
            let mut slot = (hash >> (64 - bits)) as usize;
            while table[slot] != DEAD && !alike(table[slot]) {
                slot = (slot + 1) & (table.len() - 1);
            }
            if table[slot] == DEAD {
                table[slot] = node;
                classes += 1;
            }
            fresh.push(table[slot]);
        }
        classes
    }

    /// One node for each class, numbered by layer and then in breadth-first order.
    fn quotient(self, class: &[Node]) -> Relation {
        let mut order: Vec<Node> = vec![DEAD];
        let mut seen = vec![false; class.len()];
        seen[0] = true;
        let mut visit = |node: Node, order: &mut Vec<Node>| {
            let class = class[node as usize];
            if !std::mem::replace(&mut seen[class as usize], true) {
                order.push(class);
            }
        };
        visit(1, &mut order);
        let mut done = 1;
        while let Some(&node) = order.get(done) {
            self.row(node).iter().for_each(|&target| visit(target, &mut order));
            done += 1;
        }
        order.sort_by_key(|&node| self.layer[node as usize]);
        let mut number = vec![DEAD; class.len()];
        order.iter().zip(0..).for_each(|(&node, index)| number[node as usize] = index);
        let below = |layer| order.partition_point(|&node| usize::from(self.layer[node as usize]) < layer).max(1);
        let layers: Vec<Node> = (0..=self.vars.len()).map(|layer| below(layer) as Node).collect();
        let rows = order.iter().flat_map(|&node| self.row(node));
        Relation {
            next: rows.map(|&target| number[class[target as usize] as usize]).collect(),
            accepting: order[..layers[1] as usize].iter().map(|&node| self.accepting[node as usize]).collect(),
            layers,
            vars: self.vars,
            digits: self.digits,
        }
    }
}
