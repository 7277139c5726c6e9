//! True values from the stored ones. To pack better, tables hold nothing reliable for a position in
//! which a capture is best, and know nothing of en passant, so the reader must try those moves.

use super::{Fate, Kind, Tablebases, Unavailable};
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
    pub fn fate(&self, position: &Position) -> Result<Fate, Unavailable> {
        if position.has_insufficient_material() {
            return Ok(Fate::Draw);
        }
        let (mut best, mut needs_table) = (Fate::Loss, false);
        let moves = moves_of(position);
        for &mv in &moves {
            if position.captured(mv).is_none() {
                needs_table = true;
            } else if best < Fate::Win {
                best = best.max(-self.fate(&position.after(mv))?);
            }
        }
        if moves.is_empty() {
            return Ok(if position.in_check() { Fate::Loss } else { Fate::Draw });
        }
        if needs_table && best < Fate::Win {
            let stored = self.consult(position, Kind::Fate, |it, bytes| it.fate(bytes, position));
            best = best.max(stored?);
        }
        Ok(best)
    }

    /// The fate that each legal move leads to, for the side that makes it.
    pub fn fates_by_move(&self, position: &Position) -> Result<Vec<(Move, Fate)>, Unavailable> {
        let judge = |mv| Ok((mv, -self.fate(&position.after(mv))?));
        let fates = moves_of(position).into_iter().map(judge).collect::<Result<Vec<_>, _>>()?;
        let own = self.fate(position)?;
        // A move can take a position across the limit of fifty, but cannot change who would win.
        let winner = |fate: Fate| fate.cmp(&Fate::Draw);
        match fates.iter().map(|&(_, fate)| fate).max() {
            Some(best) if winner(best) != winner(own) => Err(self.condemn(position, Kind::Fate)),
            _ => Ok(fates),
        }
    }

    /// The plies to the next capture, pawn move or mate with best play, counting `mv` itself, which
    /// leads to `fate`. Some tables round this down by one.
    pub fn distance_by(
        &self,
        position: &Position,
        mv: Move,
        fate: Fate,
    ) -> Result<u32, Unavailable> {
        if is_zeroing(position, mv) {
            return Ok(1 + beyond_fifty(fate));
        }
        let next = position.after(mv);
        Ok(1 + match self.distance(&next, -fate)? {
            Some(plies) => plies,
            None => self.distance_by_best_move(&next, -fate)?,
        })
    }

    /// `None` if only the other side to move is stored.
    fn distance(&self, position: &Position, fate: Fate) -> Result<Option<u32>, Unavailable> {
        let moves = moves_of(position);
        if fate == Fate::Draw || moves.is_empty() {
            return Ok(Some(0));
        }
        let mut zeroes_now = moves.iter().all(|&mv| is_zeroing(position, mv));
        for &mv in moves.iter().filter(|&&mv| fate > Fate::Draw && is_zeroing(position, mv)) {
            zeroes_now = zeroes_now || -self.fate(&position.after(mv))? == fate;
        }
        let plies = if zeroes_now {
            Some(1)
        } else {
            self.consult(position, Kind::Distance, |it, bytes| it.distance(bytes, position, fate))?
        };
        Ok(plies.map(|plies| plies + beyond_fifty(fate)))
    }

    /// Looks one move ahead, to where the other side is to move. The winner hurries and the loser delays.
    fn distance_by_best_move(&self, position: &Position, fate: Fate) -> Result<u32, Unavailable> {
        let mut distances = Vec::new();
        for mv in moves_of(position) {
            let next = position.after(mv);
            let reply = self.fate(&next)?;
            if is_zeroing(position, mv) {
                distances.extend((fate < Fate::Draw).then_some(1 + beyond_fifty(fate)));
            } else if fate < Fate::Draw || reply < Fate::Draw {
                let stored = self.distance(&next, reply)?;
                distances.push(1 + stored.ok_or_else(|| self.condemn(position, Kind::Distance))?);
            }
        }
        let best = if fate > Fate::Draw { distances.iter().min() } else { distances.iter().max() };
        best.copied().ok_or_else(|| self.condemn(position, Kind::Fate))
    }
}

fn beyond_fifty(fate: Fate) -> u32 {
    if fate.is_beyond_fifty_moves() { FIFTY_MOVES } else { 0 }
}
