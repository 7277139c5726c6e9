//! The positions of an experiment: read, sorted into categories and splits, and sampled.

use std::collections::{BTreeMap, HashSet};

use sha2::{Digest, Sha256};

use super::plan::Plan;
use crate::formats::suite::{Record, Suite, SuiteError};
use crate::lab::solve::{exact, require_answer};
use crate::lab::split::Split;
use crate::search::exact::Goal;

/// Many suites use `c0` for a remark on each position, which would drown the tables.
const MAX_CATEGORIES: usize = 20;
const UNCATEGORISED: &str = "uncategorised";

#[derive(Clone, Debug)]
pub struct Case {
    pub record: Record,
    /// Without one, only the measures that need no exact search are taken.
    pub goal: Option<Goal>,
    pub category: String,
    pub split: Split,
    /// Its turn in the seeded draw. A sample of n is the first n drawn.
    pub draw: usize,
}

pub struct Selection {
    /// In file order.
    pub cases: Vec<Case>,
    /// How many there were before sampling.
    pub available: usize,
    pub invalid: u64,
}

impl Selection {
    pub fn read(suites: Vec<Suite>, plan: &Plan) -> Result<Self, SuiteError> {
        let (mut cases, mut invalid) = (Vec::new(), 0);
        for mut suite in suites {
            let place = format!("{}:", suite.name());
            while let Some(case) = suite.next_admitted(|record| admit(record, &place, plan))? {
                cases.push(case);
            }
            invalid += suite.invalid();
        }
        warn_of_repeats(&cases);
        fold_rare_categories(&mut cases);
        cases.retain(|case| plan.split.is_none_or(|split| split == case.split));
        draw(&mut cases, plan.seed);
        let available = cases.len();
        cases.retain(|case| plan.sample.holds(case.draw));
        Ok(Self { cases, available, invalid })
    }
}

/// An id that starts with `place` was made up by the reader.
fn admit(record: Record, place: &str, plan: &Plan) -> Result<Case, String> {
    let goal = exact::goal(&record, plan.depth)?;
    // Without an answer there is still the cost of an exact value to measure.
    if record.has_answer() || goal.is_none() || !record.position.has_legal_move() {
        require_answer(&record)?;
    }
    let comment = |index: usize| record.comments[index].as_deref().unwrap_or_default().trim();
    let category = Some(comment(Record::CATEGORY)).filter(|name| !name.is_empty());
    let split = comment(Record::SPLIT).parse().unwrap_or_else(|_| {
        // Moving or editing a file must not carry its positions across the split.
        let is_made_up = record.id.starts_with(place);
        Split::of_record(&if is_made_up { record.position.epd() } else { record.id.clone() })
    });
    Ok(Case { goal, category: category.unwrap_or(UNCATEGORISED).into(), split, draw: 0, record })
}

fn warn_of_repeats(cases: &[Case]) {
    let mut seen = HashSet::new();
    let mut repeats = cases.iter().filter(|case| !seen.insert(case.record.position.key()));
    if let Some(first) = repeats.next() {
        log::warn!(
            "positions that repeat an earlier one make the intervals too narrow: {}, from {:?} on",
            1 + repeats.count(),
            first.record.id
        );
    }
}

fn fold_rare_categories(cases: &mut [Case]) {
    let mut sizes = BTreeMap::<String, usize>::new();
    for case in &*cases {
        *sizes.entry(case.category.clone()).or_default() += 1;
    }
    if sizes.len() <= MAX_CATEGORIES {
        return;
    }
    let mut kept: Vec<_> = sizes.into_iter().filter(|&(_, size)| size > 1).collect();
    kept.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    kept.truncate(MAX_CATEGORIES);
    for case in cases.iter_mut().filter(|case| kept.iter().all(|(name, _)| *name != case.category))
    {
        case.category = UNCATEGORISED.into();
    }
}

/// Draws one position from each category in turn, alternating between the splits. It looks at
/// nothing but the seed and the positions, so it cannot favour an ordering.
fn draw(cases: &mut [Case], seed: u64) {
    let lot = |case: &Case| Sha256::digest(format!("{seed} {}", case.record.position.epd()));
    let mut cells = BTreeMap::<&str, [Vec<_>; Split::ALL.len()]>::new();
    for (index, case) in cases.iter().enumerate() {
        cells.entry(&case.category).or_default()[case.split as usize].push((lot(case), index));
    }
    let mut turns = Vec::new();
    for (category, splits) in cells.into_values().enumerate() {
        for (split, mut lots) in splits.into_iter().enumerate() {
            lots.sort_unstable();
            let half = (category + split) % Split::ALL.len();
            turns.extend(lots.into_iter().enumerate().map(|(round, lot)| (round, half, lot)));
        }
    }
    turns.sort_unstable();
    for (turn, (_, _, (_, index))) in turns.into_iter().enumerate() {
        cases[index].draw = turn;
    }
}

#[cfg(test)]
mod tests {
    use super::super::plan::{Effort, Sample};
    use super::*;
    use crate::chess::Position;

    /// Distinct positions, each with the operations that `operations` gives for its number.
    fn suite(count: usize, operations: impl Fn(usize) -> String) -> String {
        let after = |from: Position| from.legal_moves().into_iter().map(move |mv| from.after(mv));
        let positions = after(Position::default()).flat_map(after).take(count).enumerate();
        let lines = positions.map(|(at, it)| format!("{} dm 2; {}", it.epd(), operations(at)));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn read(name: &str, text: &str, seed: u64, sample: Option<usize>) -> Vec<Case> {
        let plan = Plan { sample: Sample(sample), ..Plan::new(Effort::Full, Vec::new(), seed) };
        Selection::read(vec![Suite::new(name, text.as_bytes())], &plan).unwrap().cases
    }

    #[test]
    fn a_sample_is_seeded_and_even_over_categories_and_splits() {
        let text = suite(200, |at| format!("c0 {}; c2 {}", at.min(39) / 10, Split::ALL[at % 2]));
        let ids = |seed| -> Vec<_> {
            read("a", &text, seed, Some(16)).into_iter().map(|case| case.record.id).collect()
        };
        assert_eq!(ids(1), ids(1));
        assert_ne!(ids(1), ids(2));
        let mut cells = BTreeMap::new();
        for case in read("a", &text, 1, Some(16)) {
            *cells.entry((case.category, case.split.name())).or_insert(0) += 1;
        }
        assert_eq!(cells.into_values().collect::<Vec<_>>(), [2; 8]);
    }

    #[test]
    fn the_split_comes_from_c2_or_the_id_and_never_from_the_place() {
        let splits = |name, text: &str| -> Vec<_> {
            read(name, text, 0, None).iter().map(|case| case.split).collect()
        };
        assert_eq!(splits("a", &suite(9, |_| "id abc; c2 held-out".into())), [Split::HeldOut; 9]);
        assert_eq!(splits("a", &suite(9, |_| "id abc; c2 dev".into())), [Split::Dev; 9]);
        assert_eq!(
            splits("a", &suite(9, |_| "id abc; c2 remark".into())),
            [Split::of_record("abc"); 9]
        );
        let bare = suite(30, |_| String::new());
        assert_eq!(splits("a", &bare), splits("b", &format!("\n{bare}")));
    }

    #[test]
    fn remarks_in_c0_do_not_become_categories() {
        let text = suite(40, |at| format!("c0 game {}", at.max(4)));
        let names: Vec<_> = read("a", &text, 0, None).into_iter().map(|it| it.category).collect();
        assert_eq!(names, [&["game 4"; 5][..], &[UNCATEGORISED; 35]].concat());
    }
}
