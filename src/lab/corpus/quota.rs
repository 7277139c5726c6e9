//! What a corpus still lacks: equal shares by category and split, each spread from easy to hard.

use std::collections::BTreeMap;

use super::category::Category;
use crate::chess::{Move, Position};
use crate::lab::split::Split;
use crate::search::exact::Goal;

/// The most of a share, in percent, that one grade of difficulty may fill.
const GRADE_PERCENT: usize = 50;
/// The same for mates, which have eight grades.
const MATE_GRADE_PERCENT: usize = 14;

/// How hard a position is, by its depth alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// 3 plies, 4 or 5 plies, and so on.
    Moves(u32),
    Mate {
        moves: u32,
        quiet: bool,
    },
}

impl Grade {
    pub fn new(position: &Position, goal: Goal, best: &[Move]) -> Self {
        match goal {
            Goal::Depth(plies) => Self::Moves(plies / 2 + 1),
            Goal::Mate(moves) => {
                let quiet =
                    best.iter().all(|&mv| position.is_quiet(mv) && !position.after(mv).in_check());
                Self::Mate { moves, quiet }
            }
        }
    }
}

#[derive(Clone)]
pub struct Quota {
    /// The positions wanted in each category of each split.
    share: usize,
    filled: BTreeMap<(Category, bool), BTreeMap<Grade, usize>>,
}

impl Quota {
    pub fn new(per_category: usize) -> Self {
        Self { share: per_category.div_ceil(2), filled: BTreeMap::new() }
    }

    fn grades(&self, category: Category, split: Split) -> impl Iterator<Item = (&Grade, &usize)> {
        self.filled.get(&(category, split == Split::HeldOut)).into_iter().flatten()
    }

    pub fn lacks(&self, category: Category, split: Split) -> usize {
        self.share.saturating_sub(self.grades(category, split).map(|(_, count)| count).sum())
    }

    pub fn wants(&self, category: Category, split: Split, grade: Grade) -> bool {
        let percent = if category == Category::Mate { MATE_GRADE_PERCENT } else { GRADE_PERCENT };
        let mut grades = self.grades(category, split);
        let count = grades.find(|(known, _)| **known == grade).map_or(0, |(_, &count)| count);
        self.lacks(category, split) > 0 && count < (self.share * percent).div_ceil(100)
    }

    pub fn add(&mut self, category: Category, split: Split, grade: Grade) {
        let grades = self.filled.entry((category, split == Split::HeldOut)).or_default();
        *grades.entry(grade).or_default() += 1;
    }

    /// The categories that are not full, with how many positions each lacks.
    pub fn shortfalls(&self) -> Vec<(Category, usize)> {
        let lacking = |category| Split::ALL.map(|split| self.lacks(category, split)).iter().sum();
        Category::ALL.into_iter().map(|c| (c, lacking(c))).filter(|&(_, count)| count > 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_grade_fills_more_than_half_of_a_share() {
        let mut quota = Quota::new(8);
        let mut fill = |grade| {
            let wanted = |quota: &Quota| quota.wants(Category::Pin, Split::Dev, grade);
            let add = || wanted(&quota).then(|| quota.add(Category::Pin, Split::Dev, grade));
            std::iter::from_fn(add).count()
        };
        assert_eq!([2, 3, 4].map(|moves| fill(Grade::Moves(moves))), [2, 2, 0]);
        assert!(quota.shortfalls().contains(&(Category::Pin, 4)));
    }
}
