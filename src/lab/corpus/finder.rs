//! Finding the one position of a game that the corpus most needs.

use std::cmp::Reverse;

use super::category::Category;
use super::provers::{Provers, deepest, pawns};
use super::quota::{Grade, Quota};
use crate::chess::{Game, Move, Outcome, Position};
use crate::lab::split::Split;
use crate::search::exact::Goal;

/// A position with more best moves than this asks too little.
const MOST_BEST_MOVES: usize = 2;
/// A tactic must gain, and every other move be worse by, this many pawns.
const MARGIN: i32 = 2;
/// A zugzwang or an overloaded guard seldom wins more than a pawn at once.
const SLIM_MARGIN: i32 = 1;
/// With a greater lead than this, the game is decided whatever is played.
const MAX_LEAD: i32 = 3;
/// The same for material as it stands, which may be in the middle of an exchange.
const MAX_IMBALANCE: i32 = 9;
/// Anything more is a mate, which has a category of its own.
const MAX_VALUE: i32 = 100;
/// Exact search ignores the fifty-move rule, so positions near it are passed over.
const MAX_CLOCK: u32 = 30;
/// A threat is what the opponent would win at this depth, given the move.
const THREAT_DEPTH: u32 = 3;
/// The share of positions that are screened for a gain at their full depth.
const THOROUGH_ONE_IN: u64 = 32;
/// Mates are sought among the winner's last moves.
const MATE_LOOKBACK_PLIES: usize = 9;

/// A position that meets a category's rule, with its proved answer.
pub struct Find {
    pub position: Position,
    pub ply: usize,
    pub category: Category,
    pub goal: Goal,
    pub best: Vec<Move>,
}

impl Find {
    pub fn grade(&self) -> Grade {
        Grade::new(&self.position, self.goal, &self.best)
    }
}

pub struct Finder<'a> {
    pub provers: &'a mut Provers,
    pub quota: &'a Quota,
    pub split: Split,
}

impl Finder<'_> {
    /// The categories that are not full, the emptiest first.
    pub fn lacking(&self) -> Vec<Category> {
        let mut lacking = Category::ALL.to_vec();
        lacking.retain(|&category| self.quota.lacks(category, self.split) > 0);
        lacking.sort_by_key(|&category| Reverse(self.quota.lacks(category, self.split)));
        lacking
    }

    /// The wanted positions of `category` in a game, each sought only when it is asked for.
    pub fn finds(&mut self, sites: &[Site], category: Category) -> impl Iterator<Item = Find> {
        let sites =
            sites.iter().filter(move |site| category != Category::Mate || site.precedes_mate);
        sites.filter_map(move |site| match category {
            Category::Mate => self.mate(site),
            _ => self.tactic(site, category),
        })
    }

    fn mate(&mut self, Site { position, ply, .. }: &Site) -> Option<Find> {
        let wants = |grade| self.quota.wants(Category::Mate, self.split, grade);
        let moves = self.provers.shortest_mate(position).filter(|&moves| moves >= 2)?;
        [false, true].into_iter().any(|quiet| wants(Grade::Mate { moves, quiet })).then_some(())?;
        let goal = Goal::Mate(moves);
        let best =
            self.provers.best_moves(position, goal).filter(|it| it.len() <= MOST_BEST_MOVES)?;
        let find =
            Find { position: position.clone(), ply: *ply, category: Category::Mate, goal, best };
        wants(find.grade()).then_some(find)
    }

    /// The tests run from cheap to dear, and most positions fail an early one.
    fn tactic(&mut self, Site { position, ply, .. }: &Site, category: Category) -> Option<Find> {
        (position.material(position.turn()).abs() <= MAX_IMBALANCE).then_some(())?;
        let leads = Some(category.leads(position)).filter(|leads| !leads.is_empty())?;
        let shallow = self.provers.value(position, 1).filter(|value| value.abs() <= MAX_LEAD)?;
        self.is_promising(position, category, &leads, shallow).then_some(())?;

        let depth = deepest(position);
        let (answer, first) = self.provers.prove(position, Goal::Depth(depth))?;
        let value = Some(pawns(answer)).filter(|value| (-MAX_LEAD..=MAX_VALUE).contains(value))?;
        let facts = Facts { position, depth, value, gain: value - shallow };
        self.meets(category, &facts, &[first?]).then_some(())?;

        let best = self.provers.best_moves(position, Goal::Depth(depth))?;
        let is_obvious = self.provers.best_moves(position, Goal::Depth(1))? == best;
        (best.len() <= MOST_BEST_MOVES && !is_obvious).then_some(())?;
        let first_met = Category::ALL.into_iter().find(|&each| self.meets(each, &facts, &best));
        (first_met == Some(category)).then_some(())?;
        let depth = self.provers.proof_depth(position, |mv| best.contains(&mv))?;
        let goal = Goal::Depth(depth);
        let find = Find { position: position.clone(), ply: *ply, category, goal, best };
        let wanted = self.quota.wants(category, self.split, find.grade());
        (wanted && self.stands_out(&find, depth)?).then_some(find)
    }

    /// A cheap test that spares most positions the deepest search: there is a threat to parry, or one
    /// of the `leads` gains the margin.
    fn is_promising(
        &mut self,
        position: &Position,
        category: Category,
        leads: &[Move],
        shallow: i32,
    ) -> bool {
        if matches!(category, Category::QuietDefence | Category::HotDecoy) {
            let is_threatened =
                self.value_of_passing(position).is_none_or(|it| it <= shallow - MARGIN);
            if is_threatened || category == Category::QuietDefence {
                return is_threatened;
            }
        }
        // A gain is many times cheaper to refute when the opponent has the last ply.
        let (full, is_thorough) =
            (deepest(position), position.key().is_multiple_of(THOROUGH_ONE_IN));
        let depth = if is_thorough { full } else { full - full % 2 };
        let target = shallow + margin(category);
        leads.iter().any(|&mv| self.provers.reaches(position, mv, depth, target) == Some(true))
    }

    fn value_of_passing(&mut self, position: &Position) -> Option<i32> {
        self.provers.value(&position.after_pass()?, THREAT_DEPTH).map(|theirs| -theirs)
    }

    /// Whether the whole rule of `category` holds for each of the `best` moves.
    fn meets(&mut self, category: Category, facts: &Facts, best: &[Move]) -> bool {
        let Facts { position, depth, value, gain } = *facts;
        let leads = category.leads(position);
        if !best.iter().all(|mv| leads.contains(mv)) {
            return false;
        }
        let would_rather_pass = |mv: &Move| {
            let passed = position.after(*mv).after_pass();
            passed
                .and_then(|it| self.provers.value(&it, depth - 2))
                .is_some_and(|ours| ours < value)
        };
        match category {
            Category::QuietDefence => {
                gain <= 0 && self.value_of_passing(position).is_some_and(|it| it <= value - MARGIN)
            }
            Category::HotDecoy => true,
            _ if gain < margin(category) => false,
            Category::Zugzwang => best.iter().all(would_rather_pass),
            _ => true,
        }
    }

    /// Whether every other move is worse by the margin at the proof depth.
    fn stands_out(&mut self, find: &Find, depth: u32) -> Option<bool> {
        let Find { position, best, .. } = find;
        let too_close = self.provers.value(position, depth)? - margin(find.category) + 1;
        let mut others = position.legal_moves().into_iter().filter(|mv| !best.contains(mv));
        Some(others.all(|mv| self.provers.reaches(position, mv, depth, too_close) == Some(false)))
    }
}

fn margin(category: Category) -> i32 {
    if matches!(category, Category::Zugzwang | Category::Overload) { SLIM_MARGIN } else { MARGIN }
}

/// A position of a game that is worth examining.
pub struct Site {
    position: Position,
    ply: usize,
    /// Whether the side to move went on to mate soon.
    precedes_mate: bool,
}

/// The positions of `game` that offer a choice, the last first.
pub fn sites(game: &Game) -> Vec<Site> {
    let ends_in_mate = matches!(game.outcome(), Some(Outcome::Checkmate { .. }));
    let mut position = game.start().clone();
    let mut sites = Vec::new();
    for (ply, &played) in game.moves().iter().enumerate() {
        let plies_left = game.moves().len() - ply;
        let precedes_mate =
            ends_in_mate && plies_left % 2 == 1 && plies_left <= MATE_LOOKBACK_PLIES;
        if position.halfmove_clock() <= MAX_CLOCK && position.count_moves() > MOST_BEST_MOVES {
            sites.push(Site { position: position.clone(), ply, precedes_mate });
        }
        position = position.after(played);
    }
    sites.reverse();
    sites
}

/// What the deepest search says of a position.
#[derive(Clone, Copy)]
struct Facts<'a> {
    position: &'a Position,
    depth: u32,
    value: i32,
    /// How much more that is than the value at one ply.
    gain: i32,
}
