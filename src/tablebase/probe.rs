//! True values from the stored ones. To pack better, tables hold nothing reliable for a position in
//! which a capture is best, and know nothing of en passant, so the reader must try those moves.

use super::{Kind, Tablebases, Unavailable, Wdl};
use crate::chess::{Move, MoveList, Piece, Position};

/// Distances beyond the fifty-move rule are stored less this.
const FIFTY_MOVES: u32 = 100;

fn moves_of(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate(|group| moves.extend(group));
    moves
}

fn is_zeroing(position: &Position, mv: Move) -> bool {
    position.captured(mv).is_some() || position.mover(mv) == Piece::Pawn
}

impl Tablebases {
    pub fn wdl(&self, position: &Position) -> Result<Wdl, Unavailable> {
        if position.has_insufficient_material() {
            return Ok(Wdl::Draw);
        }
        let (mut best, mut needs_table) = (Wdl::Loss, false);
        let moves = moves_of(position);
        for &mv in &moves {
            if position.captured(mv).is_none() {
                needs_table = true;
            } else if best < Wdl::Win {
                best = best.max(-self.wdl(&position.after(mv))?);
            }
        }
        if moves.is_empty() {
            return Ok(if position.in_check() { Wdl::Loss } else { Wdl::Draw });
        }
        if needs_table && best < Wdl::Win {
            let stored = self.consult(position, Kind::Wdl, |it, bytes| it.wdl(bytes, position));
            best = best.max(stored?);
        }
        Ok(best)
    }

    /// The result that each legal move leads to, for the side that makes it.
    pub fn wdl_by_move(&self, position: &Position) -> Result<Vec<(Move, Wdl)>, Unavailable> {
        let judge = |mv| Ok((mv, -self.wdl(&position.after(mv))?));
        let results = moves_of(position).into_iter().map(judge).collect::<Result<Vec<_>, _>>()?;
        let own = self.wdl(position)?;
        // A move can take a position across the limit of fifty, but cannot change who would win.
        let winner = |wdl: Wdl| wdl.cmp(&Wdl::Draw);
        match results.iter().map(|&(_, wdl)| wdl).max() {
            Some(best) if winner(best) != winner(own) => Err(self.condemn(position, Kind::Wdl)),
            _ => Ok(results),
        }
    }

    /// The plies to the next capture, pawn move or mate with best play, counting `mv` itself, which
    /// leads to `wdl`. Some tables round this down by one.
    pub fn dtz_by(&self, position: &Position, mv: Move, wdl: Wdl) -> Result<u32, Unavailable> {
        if is_zeroing(position, mv) {
            return Ok(1 + beyond_fifty(wdl));
        }
        let next = position.after(mv);
        Ok(1 + match self.dtz(&next, -wdl)? {
            Some(plies) => plies,
            None => self.dtz_by_best_move(&next, -wdl)?,
        })
    }

    /// `None` if only the other side to move is stored.
    fn dtz(&self, position: &Position, wdl: Wdl) -> Result<Option<u32>, Unavailable> {
        let moves = moves_of(position);
        if wdl == Wdl::Draw || moves.is_empty() {
            return Ok(Some(0));
        }
        let mut zeroes_now = moves.iter().all(|&mv| is_zeroing(position, mv));
        for &mv in moves.iter().filter(|&&mv| wdl > Wdl::Draw && is_zeroing(position, mv)) {
            zeroes_now = zeroes_now || -self.wdl(&position.after(mv))? == wdl;
        }
        let plies = if zeroes_now {
            Some(1)
        } else {
            self.consult(position, Kind::Dtz, |it, bytes| it.dtz(bytes, position, wdl))?
        };
        Ok(plies.map(|plies| plies + beyond_fifty(wdl)))
    }

    /// Looks one move ahead, to where the other side is to move. The winner hurries and the loser delays.
    fn dtz_by_best_move(&self, position: &Position, wdl: Wdl) -> Result<u32, Unavailable> {
        let mut distances = Vec::new();
        for mv in moves_of(position) {
            let next = position.after(mv);
            let reply = self.wdl(&next)?;
            if is_zeroing(position, mv) {
                distances.extend((wdl < Wdl::Draw).then_some(1 + beyond_fifty(wdl)));
            } else if wdl < Wdl::Draw || reply < Wdl::Draw {
                let stored = self.dtz(&next, reply)?;
                distances.push(1 + stored.ok_or_else(|| self.condemn(position, Kind::Dtz))?);
            }
        }
        let best = if wdl > Wdl::Draw { distances.iter().min() } else { distances.iter().max() };
        best.copied().ok_or_else(|| self.condemn(position, Kind::Wdl))
    }
}

fn beyond_fifty(wdl: Wdl) -> u32 {
    if wdl.is_beyond_fifty_moves() { FIFTY_MOVES } else { 0 }
}
