//! Exact search against plain minimax, and its certificates against the checker.

use std::cell::RefCell;

use super::goal::{MATE, SUCCESS, Score};
use super::*;
use crate::testing::{FIXTURE, for_random_positions, position};
use crate::verify::check_certificate;
use crate::work::Control;

pub fn unlimited() -> Budget {
    Budget::new(None, Control::default())
}

/// The definition itself, with no pruning at all. It gives up once `fuel` is spent.
fn minimax(position: &Position, goal: Goal, ply: usize, fuel: &mut u32) -> Option<Score> {
    *fuel = fuel.checked_sub(1)?;
    let (mut moves, in_check) = (position.legal_moves(), position.in_check());
    let mut best = Score::MIN;
    match goal {
        Goal::Mate(_) if moves.is_empty() => {
            return Some(if ply % 2 == 1 && !in_check { SUCCESS } else { -SUCCESS });
        }
        Goal::Mate(length) if ply + 1 == 2 * length as usize => return Some(SUCCESS),
        Goal::Depth(_) if moves.is_empty() => {
            return Some(if in_check { ply as Score - MATE } else { 0 });
        }
        Goal::Depth(depth) if ply >= depth as usize => {
            best = position.material(position.turn());
            moves.retain(|&mv| !position.is_quiet(mv));
        }
        _ => {}
    }
    for mv in moves {
        best = best.max(-minimax(&position.after(mv), goal, ply + 1, fuel)?);
    }
    Some(best)
}

/// The true answer, and that of each legal move, unless plain minimax would take too long.
pub fn truth(position: &Position, goal: Goal) -> Option<(Answer, Vec<(Move, Answer)>)> {
    let mut fuel = 40_000;
    let mut score_of = |mv| Some((mv, -minimax(&position.after(mv), goal, 1, &mut fuel)?));
    let scores: Vec<_> =
        position.legal_moves().into_iter().map(&mut score_of).collect::<Option<_>>()?;
    let best = scores.iter().map(|&(_, score)| score).max();
    let best = best.or_else(|| minimax(position, goal, 0, &mut fuel))?;
    Some((goal.answer(best), scores.iter().map(|&(mv, score)| (mv, goal.answer(score))).collect()))
}

pub fn attaining(answer: Answer, moves: &[(Move, Answer)]) -> Vec<Move> {
    let attains = |each: Answer| each == answer && each != Answer::NoMate;
    moves.iter().filter(|&&(_, each)| attains(each)).map(|&(mv, _)| mv).collect()
}

/// Runs `check` on seeded positions and goals with their truth, and makes sure of their variety.
fn for_known_answers(cases: u32, check: impl FnMut(&Position, Goal, Answer, &[(Move, Answer)])) {
    let (check, answers) = (RefCell::new(check), RefCell::new(Vec::new()));
    let visit = |position: &Position| {
        let depths = [1, 2, 3, 4].map(Goal::Depth);
        for goal in depths.into_iter().chain([1, 2, 3].map(Goal::Mate)) {
            if let Some((answer, moves)) = truth(position, goal) {
                check.borrow_mut()(position, goal, answer, &moves);
                answers.borrow_mut().push(answer);
            }
        }
    };
    for_random_positions(cases, visit);
    let seen = |wanted: fn(&Answer) -> bool| answers.borrow().iter().any(wanted);
    assert!(answers.borrow().len() > 2 * cases as usize);
    assert!(seen(|answer| *answer == Answer::Mate) && seen(|answer| *answer == Answer::NoMate));
    assert!(seen(|answer| matches!(answer, Answer::Exact(Value::Mate(1..)))));
    assert!(seen(|answer| matches!(answer, Answer::Exact(Value::Mate(..=0)))));
}

fn every_prover() -> Vec<(String, Prover)> {
    let with = |ordering| {
        [1, 2, 4].map(|threads| {
            (format!("{ordering} on {threads}"), Prover::with_threads(ordering, threads).unwrap())
        })
    };
    Ordering::all().flat_map(with).collect()
}

#[test]
fn every_ordering_and_thread_count_agrees_with_minimax_and_is_certified() {
    let mut provers = every_prover();
    for_known_answers(60, |position, goal, answer, moves| {
        let best = attaining(answer, moves);
        let (_, first) = &mut provers[0];
        assert_eq!(first.best_moves(position, goal, unlimited()), Some((answer, best.clone())));
        for &(mv, answer) in moves.iter().step_by(5) {
            assert_eq!(first.answer_for(position, mv, goal, unlimited()), Some(answer), "{mv}");
        }
        for (name, prover) in &mut provers {
            let mut certificate = Vec::new();
            let certified =
                prover.certify(position, goal, unlimited(), &mut certificate).unwrap().0;
            for proof in [prover.prove(position, goal, unlimited()), certified] {
                assert_eq!(proof.answer, Some(answer), "{name}, {goal}");
                assert!(proof.best.map_or(best.is_empty(), |mv| best.contains(&mv)), "{name}");
            }
            let proved = check_certificate(certificate.as_slice()).unwrap();
            assert_eq!(proved.claim, answer.to_string(), "{name}, {goal}");
        }
    });
}

#[test]
fn counts_repeat_and_a_certificate_does_not_change_them() {
    let (position, goal) = (position(FIXTURE), Goal::Depth(3));
    for ordering in Ordering::all() {
        let mut prover = Prover::new(ordering);
        let work = prover.prove(&position, goal, unlimited()).work;
        prover.prove(&Position::default(), Goal::Depth(4), unlimited());
        assert_eq!(prover.prove(&position, goal, unlimited()).work, work, "{ordering}");
        assert_eq!(prover.certify(&position, goal, unlimited(), io::sink()).unwrap().0.work, work);
    }
}

#[test]
fn a_budget_is_never_exceeded_and_just_enough_is_enough() {
    let (start, goal) = (Position::default(), Goal::Depth(4));
    let within = |nodes| Budget::new(Some(nodes), Control::default());
    let mut prover = Prover::new(Ordering::FORCING);
    let needed = prover.prove(&start, goal, unlimited()).work.nodes;
    assert!(prover.prove(&start, goal, within(needed)).answer.is_some());
    assert!(prover.prove(&start, goal, within(needed - 1)).answer.is_none());
    assert_eq!(prover.best_moves(&start, goal, within(needed)), None);
    for (name, mut prover) in every_prover() {
        for nodes in [0, 1, 700, 3000] {
            let proof = prover.prove(&start, Goal::Depth(6), within(nodes));
            assert!(proof.answer.is_none() && proof.best.is_none(), "{name}");
            assert!(proof.work.nodes <= nodes, "{name}: {}", proof.work.nodes);
        }
    }
}

#[test]
fn the_last_move_tries_checks_only_and_the_rest_count_as_unsearched() {
    // Of fifteen moves only Ra8+ is a check, and it does not mate.
    let position = position("4k3/8/8/8/8/8/8/R3K3 w - -");
    for ordering in Ordering::all() {
        let mut prover = Prover::new(ordering);
        let (proof, pruning) =
            prover.certify(&position, Goal::Mate(1), unlimited(), io::sink()).unwrap();
        assert_eq!((proof.answer, proof.work.nodes), (Some(Answer::NoMate), 1));
        assert_eq!(pruning, Pruning { unsearched: 14, legal: 15 });
    }
}

#[test]
fn the_moves_searched_are_the_nodes_that_the_checker_replays() {
    for (name, mut prover) in every_prover() {
        let mut certificate = Vec::new();
        let certified =
            prover.certify(&position(FIXTURE), Goal::Depth(2), unlimited(), &mut certificate);
        let Pruning { unsearched, legal } = certified.unwrap().1;
        assert!(unsearched > 0);
        assert_eq!(
            check_certificate(&certificate[..]).unwrap().nodes,
            legal - unsearched,
            "{name}"
        );
    }
}

#[test]
fn a_full_disk_is_an_error_and_no_answer() {
    for threads in [1, 2] {
        let mut prover = Prover::with_threads(Ordering::FORCING, threads).unwrap();
        let disk = &mut [0; 10_000][..];
        let failure = prover.certify(&Position::default(), Goal::Depth(5), unlimited(), disk);
        assert_eq!(failure.unwrap_err().kind(), io::ErrorKind::WriteZero);
    }
}

#[test]
fn a_goal_beyond_its_limits_is_not_proved() {
    let mut prover = Prover::new(Ordering::FORCING);
    for goal in [Goal::Mate(0), Goal::Depth(0), Goal::Mate(u32::MAX), Goal::Depth(65)] {
        assert_eq!(prover.prove(&Position::default(), goal, unlimited()).answer, None);
    }
}
