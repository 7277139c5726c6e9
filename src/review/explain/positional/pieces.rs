//! Pieces that gain or lose their squares.

use super::{Cause, HORIZON_PLIES};
use crate::chess::{Piece, Position, Square, ahead_of, distance, piece_name};
use crate::field::exchange::Exchange;
use crate::review::explain::attack::Attack;
use crate::review::explain::board::{at_stake, piece_count, reach, the, worth};
use crate::review::explain::threat::dropped_post;
use crate::review::explain::{lines, targets};
use crate::review::reason::{Branch, Motif};

/// In a pawn ending, the attacker's king faces the other, which then has to give way.
pub fn opposition(attack: &Attack) -> Option<Cause> {
    let ply = attack.first();
    let (mv, reply, position) = (attack.mv(ply)?, attack.mv(ply + 1)?, attack.position(ply + 1));
    let [ours, theirs] = [attack.attacker, !attack.attacker].map(|it| position.king(it));
    let faces = distance(ours, theirs) == 2
        && (ours.file() == theirs.file() || ours.rank() == theirs.rank());
    (piece_count(position) == 0 && mv.to == ours && faces && reply.from == theirs).then(|| {
        let does = format!("takes the opposition from {}", the(position, theirs));
        (100, attack.finding(Motif::Activity, ply, &does).on([theirs]))
    })
}

/// A piece settles in the enemy's half, on a square that it does not reach in the other line.
pub fn invasion(attack: &Attack) -> Option<Cause> {
    let (attacker, others) = (attack.attacker, attack.other.at(HORIZON_PLIES));
    let settles = |ply: usize| {
        let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
        let piece = attack.position(ply).mover(mv);
        let [from, rank] = [mv.from, mv.to].map(|it| it.rank().relative_to(attacker) as usize);
        let pawns = position.pieces_of(!attacker, Piece::Pawn);
        let is_outpost = (ahead_of(mv.to.bitboard(), attacker).iter())
            .all(|it| (it.file().adjacent() & it.rank().bitboard() & pawns).is_empty());
        let loose =
            (reach(position, mv.to) & position.side(!attacker)) - position.pieces(Piece::King);
        let target = loose
            .iter()
            .filter(|&it| at_stake(position, it) > 0)
            .max_by_key(|&it| worth(position, it));
        let aimed = target.map(|it| format!("{}, where it attacks {}", mv.to, the(position, it)));
        let (weight, place) = match piece {
            Piece::Rook if rank == 6 && from != 6 => {
                (55, format!("the seventh rank, at {}", mv.to))
            }
            Piece::Knight if rank >= 5 => (55, aimed.unwrap_or(mv.to.to_string())),
            Piece::Knight if rank == 4 && is_outpost => {
                (50, format!("{}, where no pawn can attack it", mv.to))
            }
            Piece::Knight if rank == 4 => (42, aimed?),
            Piece::Queen | Piece::Rook | Piece::Bishop if rank >= 5 && from < 5 => (42, aimed?),
            Piece::King if rank >= 3 && rank > from && piece_count(position) <= 2 => {
                (if piece_count(position) == 0 { 80 } else { 50 }, mv.to.to_string())
            }
            _ => return None,
        };
        let is_new = !attack.is_in_other(mv, 4) && others.piece_on(mv.to) != Some(piece);
        let lasts = attack.line.survives(mv.to, ply + 1, ply + 5)
            && attack.mv(ply + 2).is_none_or(|it| it.to != mv.from);
        let does = format!("brings the {} to {place}", piece_name(piece));
        let delay = (ply - attack.first()) as i32;
        (is_new && lasts && attack.position(ply).is_quiet(mv))
            .then(|| (weight - 3 * delay, attack.finding(Motif::Activity, ply, &does).on([mv.to])))
    };
    attack.plies(3).filter_map(settles).max_by_key(|&(weight, _)| weight)
}

/// The attacker's first move threatens to win a piece, which has to move.
pub fn tempo(attack: &Attack) -> Option<Cause> {
    let ply = attack.first();
    let (mv, reply) = (attack.mv(ply)?, attack.mv(ply + 1)?);
    let (before, position, target) = (attack.position(ply), attack.position(ply + 1), reply.from);
    let is_chased = position.non_pawns(!attack.attacker).has(target)
        && reach(position, mv.to).has(target)
        && at_stake(position, target) > at_stake(before, target)
        && position.is_quiet(reply);
    (is_chased && !attack.is_in_other(mv, 2)).then(|| {
        let rank = |square: Square| square.rank().relative_to(!attack.attacker);
        let retreats = rank(reply.to) < rank(target);
        let has_just_moved = ply == 1 && attack.line.moves[0].to == target;
        let way = if retreats { "back" } else { "away" };
        let does = format!("drives {} {way} to {}", the(position, target), reply.to);
        let weight = 36 + 10 * i32::from(retreats) + 10 * i32::from(has_just_moved);
        (weight, attack.finding(Motif::Tempo, ply, &does).attacks([(mv.to, target)]).on([target]))
    })
}

/// Where the piece on `square` could go without loss, if its side had the move and is not in check.
fn safe_squares(position: &Position, square: Square) -> Option<Vec<Square>> {
    let is_to_move = position.color_on(square)? == position.turn() && !position.in_check();
    let position = if is_to_move { position.clone() } else { position.after_pass()? };
    let mut moves = position.legal_moves();
    moves.retain(|&mv| {
        mv.from == square && Exchange::after(&position, mv).outcome() <= position.gain(mv)
    });
    Some(moves.into_iter().map(|mv| mv.to).collect())
}

/// A piece that had room is left with one safe square or none, and is either hunted or shut in.
pub fn lost_squares(attack: &Attack) -> Option<Cause> {
    let (mv, plies) = (attack.mv(attack.first())?, attack.first() + 1);
    let position = attack.position(plies);
    let cramped = |square: Square| {
        let is_tight = |squares: &Vec<Square>| squares.len() <= 1;
        let left = safe_squares(position, square).filter(is_tight)?;
        let start = attack.line.square_at(square, plies, 0);
        let is_hunted = reach(position, mv.to).has(square)
            && at_stake(position, square) > 0
            && attack.mv(plies).is_some_and(|reply| reply.to != mv.to)
            && !attack.line.survives(square, plies, plies + HORIZON_PLIES);
        let is_shut_in = position.kind_on(square) != Piece::Rook
            && safe_squares(attack.position(0), start).is_some_and(|it| it.len() >= 3)
            && attack.line.at(plies + 4).piece_on(square) == position.piece_on(square)
            && safe_squares(attack.line.at(plies + 4), square).is_some_and(|it| is_tight(&it));
        let room = left
            .first()
            .map_or("no safe square".into(), |it| format!("only one safe square, {it}"));
        let piece = the(position, square);
        if is_hunted {
            let does = format!("attacks {piece} and leaves it {room}");
            let reason =
                attack.finding(Motif::LostSquares, plies - 1, &does).attacks([(mv.to, square)]);
            return Some((85, reason.on([square])));
        }
        let does = format!("leaves {piece} {room}");
        is_shut_in.then(|| (44, attack.result(Motif::LostSquares, plies, &does).on([square])))
    };
    let causes = position.non_pawns(!attack.attacker).iter().filter_map(cramped);
    causes.max_by_key(|&(weight, _)| weight).filter(|_| !attack.is_in_other(mv, 1))
}

/// The opponent's reply goes to a square that the piece which moved was guarding.
pub fn lost_guard(attack: &Attack) -> Option<Cause> {
    let (mistake, reply) = (attack.mv(0)?, attack.mv(1).filter(|_| attack.first() == 1)?);
    let (post, name) = (dropped_post(attack)?, piece_name(attack.position(0).mover(mistake)));
    let passed = attack.position(0).after_pass()?;
    let was_held = !passed.is_legal(reply) || !passed.see_ge(reply, 0);
    (was_held && !attack.is_in_other(reply, 3)).then(|| {
        let sentence = format!("Allows {}, as the {name} no longer guards {post}", attack.san(1));
        let reason = attack.statement(Motif::LostGuard, 1, sentence).attacks([(reply.from, post)]);
        (47, reason.guards([(mistake.from, post)]).on([post]))
    })
}

/// The line starts with a trade of queens, which the other line avoids.
pub fn queen_trade(attack: &Attack) -> Option<Cause> {
    let ply = (0..=attack.first()).find(|&ply| attack.line.is_recaptured(ply))?;
    let (mv, position) = (attack.mv(ply)?, attack.position(ply));
    let squares = [mv.from, mv.to];
    let are_queens = squares.iter().all(|&it| position.piece_on(it) == Some(Piece::Queen));
    let stays = |it| attack.other.survives(attack.line.square_at(it, ply, 0), 0, HORIZON_PLIES);
    (are_queens && squares.into_iter().any(stays)).then(|| {
        let reason = match (attack.branch, ply) {
            (Branch::Refutation, 0) => {
                attack.statement(Motif::Trade, 1, format!("Trades queens on {}", mv.to))
            }
            _ => attack.finding(Motif::Trade, ply, "trades queens"),
        };
        (52, reason.on([mv.to]))
    })
}

/// The attacker traps a piece, though the defender gets something for it or it falls late.
pub fn trapped(attack: &Attack) -> Option<Cause> {
    let mut plies = attack.plies(3).filter(|&ply| !attack.is_in_other(attack.line.moves[ply], 3));
    Some((110, plies.find_map(|ply| targets::trapped(attack, ply))?))
}

/// The attacker gets two minor pieces for a rook and a pawn, which the usual values call even.
pub fn two_for_a_rook(attack: &Attack) -> Option<Cause> {
    let lead = |position: &Position, pieces: &[Piece]| -> i32 {
        let count = |color, piece| position.pieces_of(color, piece).len() as i32;
        pieces.iter().map(|&it| count(attack.attacker, it) - count(!attack.attacker, it)).sum()
    };
    let is_done = |position: &Position| {
        let change = |pieces| lead(position, pieces) - lead(attack.position(0), pieces);
        change(&[Piece::Knight, Piece::Bishop]) == 2 && change(&[Piece::Rook]) == -1
    };
    let stays = is_done(attack.line.at(HORIZON_PLIES)) && !is_done(attack.other.at(HORIZON_PLIES));
    let plies = (1..=HORIZON_PLIES).find(|&it| is_done(attack.line.at(it))).filter(|_| stays)?;
    let reason = attack.result(Motif::Material, plies, "gets two minor pieces for a rook");
    Some((100, reason.on([attack.line.moves[plies - 1].to])))
}

/// The attacker's first move attacks a pinned piece, or makes a pin that lasts.
pub fn pin(attack: &Attack) -> Option<Cause> {
    let ply = attack.first();
    let (mv, position) = (attack.mv(ply)?, attack.position(ply + 1));
    let mut pins = lines::pins(position);
    pins.retain(|it| position.kind_on(it.piece) != Piece::Pawn && !attack.is_in_other(mv, 2));
    let mut older = pins.iter().filter(|it| it.by != mv.to);
    if let Some(reason) = older.find_map(|pin| lines::piling_on(attack, ply, pin)) {
        return Some((90, reason));
    }
    let later = lines::pins(attack.line.at(ply + 3));
    let pin =
        pins.iter().find(|pin| pin.by == mv.to && later.iter().any(|it| it.piece == pin.piece))?;
    let does = format!("pins {} to {}", the(position, pin.piece), the(position, pin.to));
    let reason = attack.finding(Motif::Pin, ply, &does).attacks([(pin.by, pin.to)]).on([pin.piece]);
    Some((58, reason))
}
