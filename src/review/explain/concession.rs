//! Material that the defender gives up by choice. The best line then hides the real threat, which
//! shows in a side line where the defender holds on to it.

use super::attack::Attack;
use super::board::at_stake;
use super::tactics::{self, TACTIC_MOVES};
use crate::chess::{Move, Position};
use crate::review::reason::Reason;

/// A tactic that the best line does not play out.
pub enum Hidden {
    OnTheLine(Reason),
    InSideLine(Reason),
}

/// What would follow if the defender did not concede, at the first ply before `end` where they do.
pub fn hidden_tactic(attack: &Attack, end: usize) -> Option<Hidden> {
    let (ply, natural) = first_concession(attack, end)?;
    let line = attack.line.deviation(ply, natural, attack.search)?;
    let side = attack.in_side_line(&line, ply);
    let reason = if let Some(moves) = side.mate_moves().filter(|_| side.mv(ply + 1).is_some()) {
        let does = if moves == 1 { "is mate".into() } else { format!("forces mate in {moves}") };
        side.finding(side.mate_motif(), ply + 1, &does)
    } else {
        tactics::find(&side, (ply - attack.first()) / 2 + TACTIC_MOVES)?
    };
    if reason.ply + attack.first() < ply {
        return Some(Hidden::OnTheLine(Reason { proof_plies: 0, ..reason }));
    }
    // The side line is not shown, so it is drawn where it leaves the best one.
    let arrows = line.moves[ply..].iter().take(2).map(|mv| (mv.from, mv.to));
    Some(Hidden::InSideLine(attack.statement(reason.motif, ply, reason.sentence).attacks(arrows)))
}

/// The first of the defender's plies before `end` that gives up material for no visible reason, and
/// the moves that would keep it.
fn first_concession(attack: &Attack, end: usize) -> Option<(usize, Vec<Move>)> {
    (attack.first() + 1..end).step_by(2).find_map(|ply| {
        let (position, played) = (attack.position(ply), attack.mv(ply)?);
        let (moves, offered) = (position.legal_moves(), attack.line.moves[ply - 1].to);
        let takes_it = |mv: &Move| mv.to == offered && position.see_ge(*mv, 1);
        let mut natural: Vec<_> = moves.iter().copied().filter(takes_it).collect();
        if natural.is_empty() || played.to == offered {
            let most = moves.iter().map(|&mv| net_gain(position, mv)).max()?;
            natural = moves.into_iter().filter(|&mv| net_gain(position, mv) == most).collect();
        }
        (!natural.contains(&played)).then_some((ply, natural))
    })
}

/// What `mv` takes, less the most that the opponent then wins by an exchange.
fn net_gain(position: &Position, mv: Move) -> i32 {
    let next = position.after(mv);
    let pieces = next.side(position.turn()) - next.king(position.turn()).bitboard();
    position.gain(mv) - pieces.iter().map(|square| at_stake(&next, square)).max().unwrap_or(0)
}
