//! Configurations without their labels. The likelihood depends on shape alone, so a star of 40
//! like tips has hundreds of shapes where it has 2^40 configurations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::configuration::Configuration;
use crate::tree::count_states;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(u32);

impl ShapeId {
    /// One lineage with one mutation, whose removal joins it to its parent.
    pub const TIP: Self = Self(0);
    /// A tip that keeps the place of a subtree that was cut off.
    pub const STUMP: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A branch and all that descends from it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Form {
    pub stem: u32,
    pub count: u32,
    /// Each kind of child and its number of copies, in order of id.
    pub children: Vec<(ShapeId, u32)>,
}

impl Form {
    fn add(&mut self, child: ShapeId) {
        match self.children.binary_search_by_key(&child, |&(id, _)| id) {
            Ok(at) => self.children[at].1 += 1,
            Err(at) => self.children.insert(at, (child, 1)),
        }
    }

    fn without(&self, at: usize) -> Self {
        let mut form = self.clone();
        form.children[at].1 -= 1;
        form.children.retain(|&(_, copies)| copies > 0);
        form
    }

    /// The form with one copy of its child number `at` exchanged for `child`.
    pub fn replacing(&self, at: usize, child: ShapeId) -> Self {
        let mut form = self.without(at);
        form.add(child);
        form
    }
}

pub struct Shape {
    pub form: Form,
    pub lineages: u32,
    pub has_stump: bool,
    moves: Option<Range<u32>>,
}

/// An event back in time. Its rate is the factor of (1) or (2), summed over like children.
#[derive(Debug, Clone, Copy)]
pub struct Move {
    pub to: ShapeId,
    pub rate: f64,
}

/// Upper bounds on the work that lies behind a shape.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    /// The shapes that it passes through.
    pub states: f64,
    /// Those, and the ones that its subtrees pass through.
    pub stored: f64,
    /// The events to its last lineage and mutation.
    pub events: f64,
}

/// Every shape met so far, each stored once and after its children.
pub struct Shapes {
    shapes: Vec<Shape>,
    ids: FxHashMap<Form, ShapeId>,
    moves: Vec<Move>,
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.index()]
    }
}

impl Shapes {
    pub fn new() -> Self {
        let form = Form { stem: 1, count: 1, children: Vec::new() };
        let tip = |has_stump| Shape { form: form.clone(), lineages: 1, has_stump, moves: None };
        let shapes = vec![tip(false), tip(true)];
        Self { shapes, ids: [(form, ShapeId::TIP)].into_iter().collect(), moves: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter()
    }

    pub fn intern(&mut self, form: Form) -> ShapeId {
        if let Some(&id) = self.ids.get(&form) {
            return id;
        }
        let id = ShapeId(self.shapes.len() as u32);
        let below: u32 = form.children.iter().map(|&(c, copies)| self[c].lineages * copies).sum();
        let has_stump = form.children.iter().any(|&(child, _)| self[child].has_stump);
        self.ids.insert(form.clone(), id);
        self.shapes.push(Shape { lineages: form.count + below, has_stump, form, moves: None });
        id
    }

    pub fn of(&mut self, configuration: &Configuration) -> ShapeId {
        let branches = &configuration.branches;
        let mut forms: Vec<_> = branches
            .iter()
            .map(|b| Form { stem: b.stem, count: b.count, children: vec![] })
            .collect();
        loop {
            let form = forms.pop().expect("the root comes last");
            if forms.is_empty() {
                return self.intern(form);
            }
            if form.stem > 0 {
                let parent = branches[forms.len()].parent;
                forms[parent].add(self.intern(form));
            }
        }
    }

    /// Extends `known`, which is indexed by shape, to every shape.
    pub fn measure(&self, known: &mut Vec<Reach>) {
        for Shape { form, .. } in &self.shapes[known.len()..] {
            let children = || form.children.iter().map(|&(id, copies)| (known[id.index()], copies));
            let states =
                count_states(form.stem, form.count, children().map(|(c, n)| (c.states, n)));
            let stored = states + children().map(|(child, _)| child.stored).sum::<f64>();
            let below: f64 = children().map(|(child, n)| (child.events + 2.0) * f64::from(n)).sum();
            let events = below + f64::from(form.count + form.stem.max(1)) - 2.0;
            known.push(Reach { states, stored, events });
        }
    }

    /// Every event that can have been a shape's latest, short of joining its own parent.
    pub fn moves(&mut self, id: ShapeId) -> &[Move] {
        let range = self[id].moves.clone().unwrap_or_else(|| {
            let moves = self.find_moves(id);
            let start = self.moves.len() as u32;
            self.moves.extend(moves);
            start..self.moves.len() as u32
        });
        self.shapes[id.index()].moves = Some(range.clone());
        &self.moves[range.start as usize..range.end as usize]
    }

    fn find_moves(&mut self, id: ShapeId) -> Vec<Move> {
        let form = self[id].form.clone();
        let mut moves = Vec::new();
        if form.count > 1 {
            let to = self.intern(Form { count: form.count - 1, ..form.clone() });
            moves.push(Move { to, rate: f64::from(form.count - 1) });
        } else if self[id].lineages == 1 && form.stem > 1 {
            let to = self.intern(Form { stem: form.stem - 1, ..form.clone() });
            moves.push(Move { to, rate: 1.0 });
        }
        for (at, &(child, copies)) in form.children.iter().enumerate() {
            let copies = f64::from(copies);
            if child == ShapeId::TIP || child == ShapeId::STUMP {
                let to = self.intern(Form { count: form.count + 1, ..form.without(at) });
                moves.push(Move { to, rate: copies * f64::from(form.count + 1) });
            }
            for index in 0..self.moves(child).len() {
                let Move { to, rate } = self.moves(child)[index];
                moves.push(Move { to: self.intern(form.replacing(at, to)), rate: copies * rate });
            }
        }
        moves
    }
}
