//! The groups of C5 coordinates, which an ablation can leave out one at a time.

use super::plain::{Impact, StaticVector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Coordinates 1 and 2. Without them the worst reply is the worst for the field.
    ReplyMaterial,
    /// Coordinates 3 to 5.
    ReplyField,
    /// Coordinates 6 and 7.
    Capture,
    /// Coordinates 8 to 10.
    Target,
    /// Coordinates 11, 12 and 14.
    Flips,
    /// Coordinate 13.
    Replies,
}

impl StaticVector {
    #[inline]
    pub fn without(self, group: Option<Group>) -> Self {
        match group {
            Some(Group::ReplyMaterial) => Self { terminal: 0, material: 0, ..self },
            Some(Group::ReplyField) => Self { pressure: 0, control: 0, mobility: 0, ..self },
            _ => self,
        }
    }
}

impl Impact {
    pub fn without(self, group: Option<Group>) -> Self {
        match group {
            Some(Group::Capture) => Self { mate: false, captured: 0, ..self },
            Some(Group::Target) => Self { entry: false, release: 0, surplus: 0, ..self },
            Some(Group::Flips) => Self { enemy_flips: 0, resolved: 0, flips: 0, ..self },
            Some(Group::Replies) => Self { replies_eliminated: 0, ..self },
            _ => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::super::LazyC5;
    use super::super::plain::text_order;
    use super::*;
    use crate::chess::{Move, Position};
    use crate::field::{Field, Rays};
    use crate::ordering::Node;
    use crate::testing::for_random_positions;
    use crate::work::Meter;

    fn plain_order(position: &Position, group: Option<Group>) -> Vec<Move> {
        let field = Field::new(position, Rays::Geometric);
        let vector = |of: &Position| StaticVector::new(of, position.turn()).without(group);
        let mut moves = position.legal_moves();
        moves.sort_by_cached_key(|&mv| {
            let next = position.after(mv);
            let worst =
                next.legal_moves().into_iter().map(|reply| vector(&next.after(reply))).min();
            let impact = Impact::new(position, &field, mv).without(group);
            (Reverse((worst.unwrap_or_else(|| vector(&next)), impact)), text_order(position, mv))
        });
        moves
    }

    #[test]
    fn the_lazy_key_without_a_group_equals_the_plain_key_without_it() {
        use Group::*;
        for_random_positions(200, |position| {
            for group in [ReplyMaterial, ReplyField, Capture, Target, Flips, Replies] {
                let (mut lazy, node) = (LazyC5::without(group), Node::root(position));
                let next = || lazy.next_best(&node, &mut Meter::unlimited()).unwrap();
                let order: Vec<_> = std::iter::from_fn(next).collect();
                assert_eq!(order, plain_order(position, Some(group)), "{group:?} {position}");
            }
        });
    }
}
