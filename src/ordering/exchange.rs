//! `exchange`: the hash move, then what the exchange graph says each move wins, saves and risks.
//!
//! The histories are added to that, and decide among the many moves that it finds equal.

use super::scored::{ScoreOnce, describe_gain};
use super::{Aim, History, Node, Picker};
use crate::chess::{Checks, Move, Piece};
use crate::field::exchange::{Capture, Effects, Exchange, ExchangeGraph, Stake};
use crate::work::{Halt, Meter};

/// In a mate proof the attacker's checks come before all else.
const MATING_CHECK: i32 = 2_000_000;
/// For a capture or a promotion that loses nothing.
const SOUND_CAPTURE: i32 = 150_000;
/// For a killer or the counter move.
const REFUTATION: i32 = 60_000;
/// For a check that loses nothing.
const TEMPO: i32 = 12_000;

// For each pawn at stake.
const VICTIM: i32 = 8_000;
const OUTCOME: i32 = 6_000;
const RESCUE: i32 = 4_000;
const ABANDON: i32 = -3_000;
const DEFLECT: i32 = 4_000;
const UNCOVER: i32 = 2_000;
const THREAT: i32 = 1_500;

#[derive(Default)]
pub struct ByExchange {
    started: bool,
    rest: ScoreOnce,
}

impl Picker for ByExchange {
    fn reset(&mut self) {
        self.started = false;
        self.rest.reset();
    }

    fn next(
        &mut self,
        node: &Node,
        history: &History,
        _: &mut Meter,
    ) -> Result<Option<Move>, Halt> {
        if !std::mem::replace(&mut self.started, true)
            && let Some(mv) = node.playable_hash_move()
        {
            return Ok(Some(mv));
        }
        Ok(self.rest.next(|moves| {
            let graph = ExchangeGraph::new(node.position, node.field.get());
            let checks = Checks::new(node.position);
            node.for_each_move(|piece, mv| {
                if Some(mv) != node.hash_move {
                    let read = score(node, mv, &graph.effects(mv), checks.gives_check(piece, mv));
                    moves.push(piece, mv, read + learned(node, history, piece, mv));
                }
            });
        }))
    }

    fn reason(&self, node: &Node, mv: Move) -> String {
        let position = node.position;
        let effects = ExchangeGraph::new(position, node.field.get()).effects(mv);
        let mut remarks = vec![describe_gain(position, mv)];
        let exchange = Exchange::after(position, mv).captures();
        let replies: Vec<String> =
            Capture::played(&exchange).iter().map(ToString::to_string).collect();
        if !replies.is_empty() {
            remarks.push(format!("nets {} after {}", effects.outcome, replies.join(" ")));
        }
        remarks.extend(position.after(mv).in_check().then(|| "check".into()));
        let remark = |(verb, stake, _): (&str, Option<Stake>, i32)| {
            stake.map(|Stake { pawns, square }| format!("{verb} {square} ({pawns})"))
        };
        remarks.extend(stakes(&effects).into_iter().filter_map(remark));
        remarks.join(", ")
    }
}

#[inline]
fn score(node: &Node, mv: Move, effects: &Effects, gives_check: bool) -> i32 {
    let (gain, is_sound) = (node.position.gain(mv), effects.outcome >= 0);
    let is_sound_capture = is_sound && gain > 0 && mv.promotion.is_none_or(|it| it == Piece::Queen);
    let capture = if is_sound_capture { SOUND_CAPTURE + VICTIM * gain } else { 0 };
    let check = match node.aim {
        Aim::Mate | Aim::MateNow if gives_check => MATING_CHECK,
        _ if gives_check && is_sound => TEMPO,
        _ => 0,
    };
    let weighed = stakes(effects).map(|(_, stake, weight)| stake.map_or(0, |it| it.pawns * weight));
    capture + check + OUTCOME * effects.outcome + weighed.iter().sum::<i32>()
}

#[inline]
fn stakes(effects: &Effects) -> [(&'static str, Option<Stake>, i32); 5] {
    [
        ("rescues", effects.rescues, RESCUE),
        ("abandons", effects.abandons, ABANDON),
        ("deflects the guard of", effects.deflects, DEFLECT),
        ("uncovers an attack on", effects.uncovers, UNCOVER),
        ("threatens", effects.threatens, THREAT),
    ]
}

#[inline]
fn learned(node: &Node, history: &History, piece: Piece, mv: Move) -> i32 {
    if !node.position.is_quiet(mv) {
        return history.capture_score(node.position, piece, mv);
    }
    let refutes = history.refutations(node).contains(&Some(mv));
    history.quiet_score(node, piece, mv) + if refutes { REFUTATION } else { 0 }
}
