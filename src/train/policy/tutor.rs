//! Turning games into lessons: set a problem, watch the search, and try every move that it noted.

use super::lesson::{Attempt, Lesson};
use super::notebook::{Note, Notebook};
use super::problems::Record;
use super::{Course, TrainError};
use crate::chess::{Move, Position};
use crate::lab::solve::exact::budget;
use crate::ordering::tension::policy::{Policies, Role};
use crate::ordering::tension::{Parts, Tension};
use crate::ordering::{Aim, MovePicker, Ordering};
use crate::search::exact::{Answer, Goal, Prover};
use crate::search::{Engine, Limits, Settings};
use crate::self_play::draw;

/// The chance that a position of a game becomes a problem.
const PLAY_SHARE: f64 = 0.5;
const DEPTH_SHARE: f64 = 0.08;
/// For a search in play, and for finding the best move of a batch from it.
const PLAY_NODES: u64 = 2_500;
const LABEL_NODES: u64 = 500;
const DEPTHS: [u32; 6] = [3, 3, 3, 4, 4, 5];
/// For a whole proof, and for one move of a note from it.
const PROOF_NODES: u64 = 100_000;
const ATTEMPT_NODES: u64 = 12_000;
const MATE_NODES: u64 = 20_000;
const MATE_ATTEMPT_NODES: u64 = 3_000;
/// The lengths of the mates by checks that are sought beside each game, and how many of each are kept.
const COMBINATIONS: [u32; 3] = [2, 3, 4];
const COMBINATIONS_OF_A_LENGTH: usize = 2;
const LONGEST_FINISH: usize = 4;

pub struct Tutor {
    random: fastrand::Rng,
    notebook: Notebook,
    lessons: Vec<Lesson>,
    /// These two write in the notebook.
    watched_engine: Engine,
    watched_prover: Prover,
    engine: Engine,
    prover: Prover,
}

impl Tutor {
    pub fn new(policies: &'static Policies, seed: u64) -> Result<Self, TrainError> {
        let mut random = fastrand::Rng::with_seed(seed);
        let notebook = Notebook::new(random.fork());
        let watched =
            || -> Box<dyn MovePicker> { Box::new(Tension::new(policies, &notebook, Parts::ALL)) };
        let settings = Settings { hash_mb: 1, ordering: Ordering::STANDARD, ..Settings::default() };
        Ok(Self {
            watched_engine: Engine::new(settings.clone())?.with_pickers(watched),
            watched_prover: Prover::with_pickers(watched),
            engine: Engine::new(settings)?,
            prover: Prover::with_pickers(|| Box::new(Tension::new(policies, &(), Parts::ALL))),
            random,
            notebook,
            lessons: Vec::new(),
        })
    }

    pub fn study(mut self, course: Course, games: u64) -> Vec<Lesson> {
        for _ in 0..games {
            let game = Record::play(&mut self.engine, &mut self.random);
            match course {
                Course::Play => self.study_play(&game),
                Course::Depth => self.study_depth(&game),
                Course::Mate => self.study_mates(&game),
            }
        }
        self.lessons
    }

    fn study_play(&mut self, game: &Record) {
        for position in game.contests() {
            if self.random.f64() < PLAY_SHARE {
                self.watched_engine.analyse(position, &Limits::nodes(PLAY_NODES));
                self.take_lessons();
            }
        }
    }

    fn study_depth(&mut self, game: &Record) {
        for position in game.contests() {
            if self.random.f64() < DEPTH_SHARE
                && let Some(&depth) = draw(&DEPTHS, &mut self.random)
            {
                self.watched_prover.prove(position, Goal::Depth(depth), budget(Some(PROOF_NODES)));
                self.take_lessons();
            }
        }
    }

    fn study_mates(&mut self, game: &Record) {
        for moves in COMBINATIONS {
            let combinations = game.combinations(moves);
            for _ in 0..combinations.len().min(COMBINATIONS_OF_A_LENGTH) {
                if let Some(position) = draw(&combinations, &mut self.random) {
                    self.study_mate(position, moves);
                }
            }
        }
        for (position, moves) in game.finish().take(LONGEST_FINISH).skip(1) {
            if !self.study_mate(position, moves) {
                break;
            }
        }
    }

    /// Returns whether there is a mate. A search that finds none is unlike a proof, and is dropped.
    fn study_mate(&mut self, position: &Position, moves: u32) -> bool {
        let proof =
            self.watched_prover.prove(position, Goal::Mate(moves), budget(Some(MATE_NODES)));
        let is_mate = proof.answer == Some(Answer::Mate);
        if is_mate {
            self.take_lessons();
        } else {
            self.notebook.tear_out();
        }
        is_mate
    }

    fn take_lessons(&mut self) {
        for note in self.notebook.tear_out() {
            let (role, attempts) = (Role::of(note.aim), self.attempts(&note));
            self.lessons.extend(Lesson::new(role, &note.node_rows, &note.move_rows, &attempts));
        }
    }

    fn attempts(&mut self, note: &Note) -> Vec<Attempt> {
        if note.aim == Aim::Value {
            let limits = Limits { root_moves: note.moves.clone(), ..Limits::nodes(LABEL_NODES) };
            let best = self.engine.analyse(&note.position, &limits).best_move();
            return note
                .moves
                .iter()
                .map(|&mv| Attempt { works: Some(mv) == best, nodes: 1.0 })
                .collect();
        }
        let limit =
            if Role::of(note.aim) == Role::Depth { ATTEMPT_NODES } else { MATE_ATTEMPT_NODES };
        let mut attempts = self.try_moves(note, (note.aim, note.depth), &note.moves, limit);
        // A move that works now is the hash move of the last pass, and must work there too.
        if let Aim::Material { needed, enough, passes_left: passes @ 1.. } = note.aim {
            let last = (Aim::Material { needed, enough, passes_left: 0 }, note.depth + passes);
            let working = note.moves.iter().zip(&attempts).filter(|(_, it)| it.works);
            let moves: Vec<Move> = working.map(|(&mv, _)| mv).collect();
            let later = self.try_moves(note, last, &moves, limit);
            for (attempt, later) in attempts.iter_mut().filter(|it| it.works).zip(later) {
                *attempt = Attempt { works: later.works, nodes: attempt.nodes + later.nodes };
            }
        }
        attempts
    }

    fn try_moves(
        &mut self,
        note: &Note,
        (aim, depth): (Aim, i32),
        moves: &[Move],
        limit: u64,
    ) -> Vec<Attempt> {
        let tried = self.prover.try_moves(&note.position, (aim, note.ply, depth), moves, limit);
        let best = tried.iter().filter_map(|&(score, _)| score).max();
        let attempt = |(score, nodes): (Option<i32>, u64)| Attempt {
            works: score.is_some() && score == best,
            nodes: nodes as f32,
        };
        tried.into_iter().map(attempt).collect()
    }
}
