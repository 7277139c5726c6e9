//! The difference in material between the two lines, and the tactic that makes it.

use super::attack::Attack;
use super::board::{counted, listed, the};
use super::concession::Hidden;
use super::tactics::{self, TACTIC_MOVES};
use super::variation::{Trade, Variation};
use super::{concession, endings, targets};
use crate::chess::{Color, Game, Move, Piece, Position, pawn_value};
use crate::review::reason::{Motif, Reason};
use crate::search::Line;

/// Gains that come later than this say little about the first move.
pub const HORIZON_PLIES: usize = 10;
const PAWN_HORIZON_PLIES: usize = 8;
/// A piece that is won may be won back this much later.
const REVENGE_PLIES: usize = 3;
/// A longer run of moves is hard to follow in a sentence.
pub const SPELLED_PLIES: usize = 7;
/// A fall in the score of this much is explained even by material that is won beyond the horizon.
const LARGE_FALL_CENTIPAWNS: i32 = 200;

/// The trades of `line`, without what the same side wins from the same piece in `other`.
pub fn own_trades(line: &Variation, other: &Variation, plies: usize) -> Vec<Trade> {
    let mut trades = line.trades(plies.saturating_add(REVENGE_PLIES));
    let others = other.trades(plies);
    // A piece that is lost in both lines counts only for as much as it goes more cheaply here.
    for trade in &mut trades {
        let is_shared = |it: &&Trade| {
            it.winner == trade.winner
                && other.spoils(it).any(|a| line.spoils(trade).any(|b| a == b))
        };
        let shared = others.iter().find(is_shared);
        trade.pawns -= shared.map_or(0, |it| it.pawns);
    }
    trades.retain(|trade| trade.pawns > 0);
    trades
}

/// What `attacker` wins in `line` and not in `other`: the pawns, and the trades that matter.
pub fn prizes(attacker: Color, line: &Variation, other: &Variation) -> (i32, Vec<Trade>) {
    let mut trades = own_trades(line, other, HORIZON_PLIES);
    let is_near = |trade: &Trade| {
        trade.ply < if trade.pawns > 1 { HORIZON_PLIES } else { PAWN_HORIZON_PLIES }
    };
    let is_won = |trade: &&Trade| trade.winner == attacker && is_near(trade);
    let last_won = trades.iter().filter(is_won).map(|it| it.ply).max().unwrap_or(0);
    trades.retain(|it| is_near(it) || it.winner != attacker && it.ply <= last_won + REVENGE_PLIES);
    let (mut won, lost): (Vec<_>, Vec<_>) =
        trades.into_iter().partition(|it| it.winner == attacker);
    let total = |trades: &[Trade]| trades.iter().map(|it| it.pawns).sum::<i32>();
    let pawns = total(&won) - total(&lost);
    // Equal losses on different squares are an even trade too.
    for loss in lost {
        let equal = (0..won.len()).filter(|&it| won[it].pawns == loss.pawns);
        if let Some(nearest) = equal.min_by_key(|&it| won[it].ply.abs_diff(loss.ply)) {
            won.remove(nearest);
        }
    }
    let greatest = won.iter().map(|it| it.pawns).max().unwrap_or(0);
    won.retain(|it| pawns > 0 && 2 * it.pawns > greatest);
    (pawns, won)
}

/// How many pawns worse off the line after `mv` is than the best line, both at once and later on.
pub fn thrown_away(position: &Position, mv: Move, best: &Line, reply: &Line) -> i32 {
    let game = Game::new(position.clone());
    let played = Variation::new(&game, [&[mv], &reply.moves[..]].concat(), -reply.score);
    let better = Variation::new(&game, best.moves.clone(), best.score);
    let net = |line: &Variation, plies| line.net_gain(position.turn(), plies);
    let shortfall = |plies| net(&better, plies) - net(&played, plies);
    shortfall(2).min(shortfall(2 * TACTIC_MOVES))
}

/// What the mistake loses and what it fails to win, the greater first.
pub fn explain(mut attacks: [&Attack; 2]) -> Vec<Reason> {
    attacks.sort_by_key(|attack| -attack.pawns);
    let [most, least] = attacks.map(|attack| attack.pawns);
    let matters = |attack: &&Attack| most + least > 0 && 2 * attack.pawns > most;
    let mut found: Vec<_> = attacks.into_iter().filter(matters).filter_map(how_won).collect();
    if least == most {
        found.sort_by_key(|reasons| reasons[0].ply);
    }
    found.concat()
}

/// The nearest tactic that wins one of the prizes.
fn tactic(attack: &Attack) -> Option<Reason> {
    targets::loose_piece(attack).or_else(|| tactics::find(attack, TACTIC_MOVES))
}

/// The first of the greatest.
fn main_prize(trades: &[Trade]) -> Option<&Trade> {
    trades.iter().rev().max_by_key(|prize| prize.pawns)
}

/// How the prizes are won, with enough of the line to show that they are, and then why the defender
/// did not keep them.
fn how_won(attack: &Attack) -> Option<Vec<Reason>> {
    let prize = main_prize(&attack.prizes)?;
    let promotion = || endings::promotion(attack, prize);
    let is_quiet = attack.line.victim(prize.ply).is_none();
    let named = is_quiet.then(promotion).flatten().or_else(|| tactic(attack));
    let named = named.or_else(promotion);
    let end = named.as_ref().map_or(prize.ply + 2, |it| it.ply + attack.first());
    let hidden = concession::hidden_tactic(attack, end);
    // A pawn often falls only because the line happens to run that way.
    let is_by_chance = || {
        let is_late_pawn = attack.pawns == 1 && end > attack.first();
        is_late_pawn && !attack.confirms(|second_best| second_best.pawns > 0)
    };
    let reasons = match hidden {
        Some(Hidden::OnTheLine(reason)) => vec![reason],
        Some(Hidden::InSideLine(reason)) if named.is_none() => {
            vec![balance(attack, prize)?, reason]
        }
        _ if is_by_chance() => return None,
        _ => vec![named.or_else(|| balance(attack, prize))?],
    };
    let plies = prize.plies.last()? + 1;
    Some(reasons.into_iter().map(|it| it.shown_to(attack, plies)).collect())
}

/// The most that the attacker wins in this line alone, however far down it.
pub fn won_late(attack: &Attack) -> Option<Reason> {
    let total = |line: &Variation| line.net_gain(attack.attacker, usize::MAX);
    let gain = total(attack.line);
    let is_worth_telling = attack.pawns > 0 || attack.fall() >= LARGE_FALL_CENTIPAWNS;
    if !is_worth_telling || gain <= total(attack.other).max(0) {
        return None;
    }
    let mut trades = own_trades(attack.line, attack.other, usize::MAX);
    trades.retain(|it| it.winner == attack.attacker && it.ply >= attack.first());
    let prize = main_prize(&trades)?;
    endings::promotion(attack, prize).or_else(|| balance(attack, prize))
}

/// What is won and what is given for it, from the start of the line until the captures stop.
fn balance(attack: &Attack, prize: &Trade) -> Option<Reason> {
    let square = attack.line.victim(prize.ply)?;
    let goes_on = |&ply: &usize| attack.line.victim(ply).is_some();
    let end = (prize.plies.last()? + 1..=attack.line.moves.len()).find(|ply| !goes_on(ply))?;
    // A piece that the move played takes too is not missed, and a count without it would not add up.
    let also_taken = attack.other.victim(0).filter(|_| attack.first() == 0);
    if attack.plies(end.div_ceil(2)).any(|ply| {
        attack.line.victim(ply).is_some() && Some(attack.line.prize_at(ply)) == also_taken
    }) {
        return None;
    }
    let taken_by = |color| -> Vec<Piece> {
        let own = (0..end).filter(|&ply| attack.position(ply).turn() == color);
        own.filter_map(|ply| attack.position(ply).captured(attack.line.moves[ply])).collect()
    };
    let (mut won, mut given) = (taken_by(attack.attacker), taken_by(!attack.attacker));
    given.retain(|&piece| {
        let equal = won.iter().position(|&it| pawn_value(it) == pawn_value(piece));
        equal.map(|at| won.remove(at)).is_none()
    });
    let [gain, cost] = [&won, &given].map(|it| it.iter().copied().map(pawn_value).sum::<i32>());
    // A pawn that falls far down the line, or that the defender offers, is only how play goes on.
    let is_offered =
        prize.ply > 1 && attack.line.moves[prize.ply - 1].to == square && prize.plies.len() == 1;
    let is_late = prize.plies[0] >= attack.first() + 2 * TACTIC_MOVES;
    if gain <= cost || gain - cost == 1 && prize.pawns == 1 && (is_late || is_offered) {
        return None;
    }
    let in_return =
        if given.is_empty() { String::new() } else { format!(" for {}", listed(counted(&given))) };
    let position = attack.position(prize.ply);
    let reason = if won == [position.kind_on(square)] && end <= prize.ply + 2 {
        attack.finding(
            Motif::Material,
            prize.ply,
            &format!("wins {}{in_return}", the(position, square)),
        )
    } else {
        let (first, won) = (attack.first(), listed(counted(&won)));
        let sentence = if end > first + SPELLED_PLIES {
            let (start, rest) = (attack.san(first), attack.spell(first + 1..end));
            format!("{} {start}, which wins {won}{in_return} after {rest}", attack.verb())
        } else {
            format!("{} {}, which wins {won}{in_return}", attack.verb(), attack.spell(first..end))
        };
        let mv = attack.line.moves[prize.ply];
        attack.statement(Motif::Material, prize.ply, sentence).attacks([(mv.from, mv.to)])
    };
    Some(reason.on([square]).shown_to(attack, end))
}
