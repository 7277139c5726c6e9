//! A labelled position as the net sees it.

use crate::chess::{BitBoard, Color};
use crate::eval::inputs::pieces::{Pieces, View};
use crate::eval::inputs::terms::Terms;
use crate::field::{Field, Rays};
use crate::train::data::Sample;

/// What comes in twos has the side to move first.
#[derive(Clone, Copy)]
pub struct Example {
    pieces: [u16; 32],
    pub men: u8,
    views: [View; 2],
    terms: Option<[Terms; 2]>,
    /// The points that the game brought,
    pub result: f32,
    /// and those that the net should expect.
    pub label: f32,
}

pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Example {
    pub fn new(sample: &Sample, label: f32, sees_field: bool) -> Self {
        let position = &sample.position;
        let field = sees_field.then(|| Field::new(position, Rays::Geometric));
        let pieces = Pieces::new(position, field.as_ref());
        let mut inputs = pieces.inputs(BitBoard::FULL);
        let (views, terms) = (View::both(position), field.map(|it| Terms::both(position, &it)));
        let sides: [Color; 2] = [position.turn(), !position.turn()];
        Self {
            pieces: std::array::from_fn(|_| inputs.next().unwrap_or(0)),
            men: pieces.occupied.len() as u8,
            views: sides.map(|color| views[color as usize]),
            terms: terms.map(|terms| sides.map(|color| terms[color as usize])),
            result: f32::from(sample.half_points) / 2.0,
            label,
        }
    }

    #[inline]
    pub fn piece_inputs(&self, side: usize) -> impl Iterator<Item = usize> {
        let view = self.views[side];
        self.pieces[..self.men.into()].iter().map(move |&input| view.of(input))
    }

    #[inline]
    pub fn for_term_inputs(&self, side: usize, mut visit: impl FnMut(usize)) {
        if let Some(terms) = self.terms {
            terms[side].inputs(false).for_each(&mut visit);
            terms[1 - side].inputs(true).for_each(visit);
        }
    }
}
