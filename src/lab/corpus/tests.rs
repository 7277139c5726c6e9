//! The shipped corpus is what it claims to be.

use std::collections::HashSet;

use super::category::Category;
use super::quota::Grade;
use super::*;
use crate::formats::suite::Suite;
use crate::lab::solve::exact::{budget, goal};
use crate::ordering::Ordering;
use crate::search::exact::{Proof, Prover};
use crate::verify::check_certificate;

fn shipped() -> Vec<(Record, Goal)> {
    let records = SHIPPED.iter().flat_map(|(name, text)| Suite::new(name, text.as_bytes()));
    let with_goal = |record: Record| {
        let goal = goal(&record, None).unwrap().unwrap();
        (record, goal)
    };
    records.map(Result::unwrap).map(with_goal).collect()
}

#[test]
fn the_files_are_frozen() {
    let sums = SHIPPED.map(|(name, text)| format!("{}  {name}\n", store::sha256(text.as_bytes())));
    assert_eq!(sums.concat(), include_str!("../../../positions/SHA256SUMS"));
}

#[test]
fn categories_are_full_and_even_and_no_game_comes_twice() {
    let (records, goals): (Vec<_>, Vec<_>) = shipped().into_iter().unzip();
    let census = census(&records);
    for category in Category::ALL {
        let [dev, held_out] = census[category.name()];
        assert!(dev == held_out && dev + held_out >= 100, "{category:?}");
    }
    let (mut games, mut grades) = (HashSet::new(), Vec::new());
    for (record, goal) in records.iter().zip(goals) {
        let game = record.comments[Record::GAME].as_ref().unwrap();
        assert!(games.insert(game) && goal.plies() >= 3, "{}", record.id);
        assert_eq!(store::split_of(record), Some(Split::of(game)));
        let category =
            Category::named(record.comments[Record::CATEGORY].as_ref().unwrap()).unwrap();
        let leads = category.leads(&record.position);
        assert!(category == Category::Mate || record.bm.iter().all(|mv| leads.contains(mv)));
        grades.push(Grade::new(&record.position, goal, &record.bm));
    }
    for (moves, quiet) in (2..=5).flat_map(|moves| [(moves, false), (moves, true)]) {
        assert!(grades.contains(&Grade::Mate { moves, quiet }), "{moves} {quiet}");
    }
}

/// Each position is certified under `standard`, and proved again by one other prover in turn. With
/// `TENSION_THOROUGH` set it meets them all, with no budget.
#[test]
fn every_answer_is_certified_and_no_ordering_or_thread_count_changes_it() {
    let is_thorough = std::env::var_os("TENSION_THOROUGH").is_some();
    let cap = (!is_thorough).then_some(50_000);
    let with = |ordering| [1, 2, 4].map(|threads| Prover::with_threads(ordering, threads).unwrap());
    let start =
        || (Prover::new(Ordering::STANDARD), Ordering::all().flat_map(with).collect::<Vec<_>>());
    let shipped = shipped();
    let compared = shipped.par_iter().enumerate().with_min_len(40).map_init(
        start,
        |(standard, others), (index, (record, goal))| {
            let (Record { position, id, .. }, mut text) = (record, Vec::new());
            let (proof, _) = standard.certify(position, *goal, budget(None), &mut text).unwrap();
            let answer = proof.answer.unwrap();
            assert_eq!(check_certificate(&text[..]).unwrap().claim, answer.to_string(), "{id}");

            let turn = index % others.len();
            let chosen = if is_thorough { &mut others[..] } else { &mut others[turn..=turn] };
            let again = chosen.iter_mut().map(|prover| prover.prove(position, *goal, budget(cap)));
            let finished = again.chain([proof]).filter(|proof| proof.answer.is_some());
            let check = |proof: &Proof| {
                assert_eq!(proof.answer, Some(answer), "{id}");
                assert!(record.bm.contains(&proof.best.unwrap()), "{id}");
            };
            finished.inspect(check).count() - 1
        },
    );
    assert!(compared.sum::<usize>() > shipped.len() / 2);
}
