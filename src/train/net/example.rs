//! A labelled position as the net sees it.

use crate::chess::{BitBoard, Color};
use crate::eval::inputs::gauges::Gauges;
use crate::eval::inputs::pieces::{Pieces, View};
use crate::eval::layers::CENTIPAWNS;
use crate::field::{Field, Rays};
use crate::train::sample::Sample;

/// How far the result is taken to lie beyond a game's last position, and beyond a position whose
/// place in its game is unknown. Both are even, as the result is for the side to move.
const PLIES_TO_END: i32 = 2;
const UNNUMBERED_PLIES_TO_END: i32 = 10;

/// What comes in twos has the side to move first.
#[derive(Clone, Copy)]
pub struct Example {
    pieces: [u16; 32],
    pub men: u8,
    views: [View; 2],
    gauges: Option<[Gauges; 2]>,
    ply: u16,
    /// The points that the game brought,
    pub result: f32,
    /// and those that the net should expect.
    pub label: f32,
}

pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Example {
    pub fn new(sample: &Sample, sees_field: bool) -> Self {
        let &Sample { ref position, centipawns, half_points, ply } = sample;
        let field = sees_field.then(|| Field::new(position, Rays::Geometric));
        let pieces = Pieces::new(position, field.as_ref());
        let mut inputs = pieces.inputs(BitBoard::FULL);
        let (views, gauges) = (View::both(position), field.map(|it| Gauges::both(position, &it)));
        let sides: [Color; 2] = [position.turn(), !position.turn()];
        Self {
            pieces: std::array::from_fn(|_| inputs.next().unwrap_or(0)),
            men: pieces.occupied.len() as u8,
            views: sides.map(|color| views[color as usize]),
            gauges: gauges.map(|gauges| sides.map(|color| gauges[color as usize])),
            ply,
            result: f32::from(half_points) / 2.0,
            label: logistic(f32::from(centipawns) / CENTIPAWNS as f32),
        }
    }

    #[inline]
    pub fn piece_inputs(&self, side: usize) -> impl Iterator<Item = usize> {
        let view = self.views[side];
        self.pieces[..self.men.into()].iter().map(move |&input| view.of(input))
    }

    #[inline]
    pub fn for_gauge_inputs(&self, side: usize, mut visit: impl FnMut(usize)) {
        if let Some(gauges) = self.gauges {
            gauges[side].inputs(false).for_each(&mut visit);
            gauges[1 - side].inputs(true).for_each(visit);
        }
    }
}

/// Blends each label with those later in its game, and at last with the result, as TD(λ) does. The
/// scores of the next few plies know more than a shallow search, and are far less noisy than the result.
/// `plies` is how far ahead the blend looks on average.
pub fn add_hindsight(examples: &mut [Example], plies: u16) {
    let kept_per_ply = f32::from(plies) / (f32::from(plies) + 1.0);
    for game in examples.chunk_by_mut(|earlier, later| earlier.ply < later.ply) {
        let Some(last) = game.last() else { continue };
        let to_end = if last.ply == 0 { UNNUMBERED_PLIES_TO_END } else { PLIES_TO_END };
        let (mut later, mut later_ply) = (last.result, i32::from(last.ply) + to_end);
        for example in game.iter_mut().rev() {
            let gap = later_ply - i32::from(example.ply);
            let outlook = if gap % 2 == 0 { later } else { 1.0 - later };
            example.label += kept_per_ply.powi(gap) * (outlook - example.label);
            (later, later_ply) = (example.label, example.ply.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn hindsight_changes_sides_with_the_turn_and_stays_within_a_game() {
        // Level scores in a game that the side to move at ply 8 wins, then in one that is drawn.
        let labels = |plies| {
            let mut examples = [(8, 2), (9, 0), (11, 0), (9, 1)].map(|(ply, half_points)| {
                let position = Position::default();
                Example::new(&Sample { position, centipawns: 0, half_points, ply }, false)
            });
            add_hindsight(&mut examples, plies);
            examples.map(|example| (example.label * 64.0).round() as i32)
        };
        assert_eq!([labels(0), labels(1)], [[32; 4], [33, 30, 24, 32]]);
    }
}
