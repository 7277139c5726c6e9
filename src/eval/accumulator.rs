//! Both sides' hidden units for one position, and the way from them to those of any other.
//!
//! An update compares the two positions' inputs and knows nothing of moves. So castling, promotion
//! and null moves need no cases, and any accumulator with the same views is a correct start.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::Net;
use super::inputs::optional::{MAX_INPUTS, MAX_PAIRS, Pair, king_bucket};
use super::inputs::pieces::{Pieces, View};
use super::layers::{BLOCK, MAX_WIDTH};
use super::simd::{Portable, Simd};
use super::table::Sums;
use crate::chess::{BitBoard, Color, Position, Square};
use crate::field::Field;
use crate::hardware::prefetch;

/// The sums leave the terms out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accumulator {
    pub sums: [[Sums; MAX_WIDTH / BLOCK]; Color::NUM],
    pieces: Pieces,
    views: [View; Color::NUM],
    /// The inputs of each of the net's optional sets.
    optional: Vec<Vec<Pair>>,
    king_buckets: [usize; Color::NUM],
}

impl Accumulator {
    /// Of the empty board.
    pub fn new(net: &Net) -> Self {
        let mut bias = [Sums::zeroed(); _];
        for (sums, weights) in bias.iter_mut().zip(net.bias.row(0)) {
            *sums = Sums(weights.0.map(i16::from));
        }
        let empty = net.optional.iter().map(|(set, _)| vec![Pair::default(); set.pairs]);
        let (pieces, views, king_buckets) = Default::default();
        Self { sums: [bias; _], pieces, views, optional: empty.collect(), king_buckets }
    }

    /// What an update must arrive at, from wherever it starts.
    pub fn from_scratch(net: &Net, position: &Position, field: Option<&Field>) -> Self {
        let (mut stack, pieces) = ([Self::new(net)], Pieces::new(position, field));
        let update = Update::new(net, &stack[0], pieces, View::both(position));
        update.apply(Portable, net, &mut stack, [0, 0]);
        if let Some(field) = field.filter(|_| !net.optional.is_empty()) {
            update_optional(Portable, net, &mut stack, [0, 0], position, field);
        }
        let [accumulator] = stack;
        accumulator
    }

    /// Roughly the work to reach a board from here. A king that has crossed the middle mirrors
    /// every piece, and then there is no way.
    #[inline(always)]
    pub fn distance(&self, occupied: BitBoard, views: [View; Color::NUM]) -> u32 {
        if self.views == views { (self.pieces.occupied ^ occupied).len() } else { u32::MAX }
    }
}

/// What turns one accumulator into that of `pieces`.
pub struct Update {
    pieces: Pieces,
    views: [View; Color::NUM],
    added: ArrayVec<u16, 32>,
    removed: ArrayVec<u16, 32>,
}

impl Update {
    #[inline(always)]
    pub fn new(net: &Net, start: &Accumulator, pieces: Pieces, views: [View; Color::NUM]) -> Self {
        debug_assert!(start.views == views || start.pieces.occupied.is_empty());
        let mut update = Self { pieces, views, added: ArrayVec::new(), removed: ArrayVec::new() };
        let changed = pieces.differences(&start.pieces);
        for (list, pieces) in [(&mut update.added, &pieces), (&mut update.removed, &start.pieces)] {
            for input in pieces.inputs(changed) {
                list.push(input);
                // The CPU follows with the rest of the row. Asking for every line of it is slower.
                for view in views {
                    prefetch(&net.pieces.row(view.of(input))[0]);
                }
            }
        }
        debug_assert_eq!(
            start.pieces.occupied.len() as usize + update.added.len() - update.removed.len(),
            pieces.occupied.len() as usize
        );
        update
    }

    /// Makes `stack[to]` from `stack[from]`, which is the start.
    #[inline(always)]
    pub fn apply(
        &self,
        simd: impl Simd,
        net: &Net,
        stack: &mut [Accumulator],
        [from, to]: [usize; 2],
    ) {
        for (color, view) in self.views.into_iter().enumerate() {
            for block in 0..net.pieces.blocks {
                let (added, removed) = (rows(&self.added, view, 0), rows(&self.removed, view, 0));
                let sums = stack[from].sums[color][block];
                stack[to].sums[color][block] = net.pieces.update(simd, block, sums, added, removed);
            }
        }
        (stack[to].pieces, stack[to].views) = (self.pieces, self.views);
    }
}

/// Follows [`Update::apply`], and does the same for the net's optional input sets.
#[inline(always)]
pub fn update_optional(
    simd: impl Simd,
    net: &Net,
    stack: &mut [Accumulator],
    [from, to]: [usize; 2],
    position: &Position,
    field: &Field,
) {
    let buckets = Color::ALL.map(|color| king_bucket(position, color));
    let (old_buckets, views) = (stack[from].king_buckets, stack[to].views);
    let mut buffer = [Pair::default(); MAX_PAIRS];
    for (place, (set, table)) in net.optional.iter().enumerate() {
        let pairs = &mut buffer[..set.pairs];
        (set.read)(position, field, pairs);
        let (mut changes, mut replacement) = (Changes::default(), Changes::default());
        changes.list::<false>(&stack[from].optional[place], pairs);
        for (color, view) in views.into_iter().enumerate() {
            let [old_first, first] = [old_buckets, buckets].map(|it| set.first_row(it[color]));
            // In another king bucket every input has another row.
            if old_first != first && replacement.added.is_empty() {
                replacement.list::<true>(&stack[from].optional[place], pairs);
            }
            let changes = if old_first == first { &changes } else { &replacement };
            for (block, sums) in stack[to].sums[color][..table.blocks].iter_mut().enumerate() {
                let added = rows(&changes.added, view, first);
                let removed = rows(&changes.removed, view, old_first);
                *sums = table.update(simd, block, *sums, added, removed);
            }
        }
        stack[to].optional[place].copy_from_slice(pairs);
    }
    stack[to].king_buckets = buckets;
}

#[derive(Default)]
struct Changes {
    added: ArrayVec<u16, MAX_INPUTS>,
    removed: ArrayVec<u16, MAX_INPUTS>,
}

impl Changes {
    /// Lists the inputs that differ, or `ALL` of them.
    #[inline(always)]
    fn list<const ALL: bool>(&mut self, old: &[Pair], new: &[Pair]) {
        let chunks = old.as_flattened().chunks(64).zip(new.as_flattened().chunks(64));
        for (chunk, (old, new)) in chunks.enumerate() {
            // Few bitboards change, and a mask of them is found without a branch for each.
            let differ = old.iter().zip(new).map(|(old, new)| u64::from(ALL || old != new));
            let mask = differ.enumerate().fold(0, |mask, (place, bit)| mask | bit << place);
            for place in BitBoard(mask).into_iter().map(|bit| bit as usize) {
                let (old, new) = (old[place], new[place]);
                let kept = if ALL { BitBoard::EMPTY } else { old & new };
                let input = |square| ((64 * chunk + place) * Square::NUM + square as usize) as u16;
                self.added.extend((new - kept).into_iter().map(input));
                self.removed.extend((old - kept).into_iter().map(input));
            }
        }
    }
}

#[inline(always)]
fn rows(inputs: &[u16], view: View, first: usize) -> impl Iterator<Item = usize> {
    inputs.iter().map(move |&input| first + view.of(input))
}
