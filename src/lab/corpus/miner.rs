//! Mining a corpus from games, a batch at a time, with a draft on disk to resume from.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::CorpusError;
use super::category::Category;
use super::draft::{Draft, Progress};
use super::finder::{Find, Finder, sites};
use super::provers::Provers;
use super::quota::{Grade, Quota};
use super::referee::Referee;
use super::store;
use super::weak_games::WeakGames;
use crate::chess::{Game, Position};
use crate::formats::suite::Record;
use crate::lab::matches::Side;
use crate::lab::solve::exact;
use crate::lab::split::Split;
use crate::search::exact::Goal;

/// The games of a batch all see the same quota, so the result does not depend on the threads.
const BATCH: usize = 32;
const GAME_ID_DIGITS: usize = 12;

/// A game to mine.
pub enum Source {
    Played(Box<Game>),
    /// The seed of a game that the engine is to play against itself.
    Seed(u64),
}

impl Source {
    fn identity(&self) -> String {
        match self {
            Self::Played(game) => {
                game.moves()
                    .iter()
                    .fold(game.start().to_string(), |text, mv| text + &mv.to_string())
                    + "\n"
            }
            Self::Seed(seed) => format!("{seed}\n"),
        }
    }
}

/// What one thread mines with.
struct Tools<'a> {
    provers: Provers,
    weak_games: WeakGames,
    referee: Option<Referee<'a>>,
}

pub struct Miner<'a> {
    draft: Draft,
    referee: Option<&'a Side>,
    idle_tools: Mutex<Vec<Tools<'a>>>,
    /// Game ids and positions, so that neither comes twice.
    seen: HashSet<String>,
    pub quota: Quota,
    pub records: Vec<Record>,
    pub games_examined: usize,
    /// The digest of those games that a draft gave. Older drafts have none.
    resumed_digest: Option<String>,
}

impl<'a> Miner<'a> {
    /// Starts in `folder`, or takes up the draft there if it was made by the same `recipe`.
    pub fn new(
        folder: &Path,
        recipe: &str,
        per_category: usize,
        referee: Option<&'a Side>,
    ) -> Result<Self, CorpusError> {
        let (draft, progress, records) = Draft::open(folder, recipe)?;
        let mut miner = Self {
            draft,
            referee,
            idle_tools: Mutex::default(),
            seen: HashSet::new(),
            quota: Quota::new(per_category),
            records: Vec::new(),
            games_examined: progress.games,
            resumed_digest: progress.digest,
        };
        for record in records {
            miner.admit(record).ok_or_else(|| miner.draft.refusal())?;
        }
        Ok(miner)
    }

    /// Mines `games` until the quota is met or they run out. `on_batch` hears of the progress.
    pub fn mine(
        &mut self,
        mut games: impl Iterator<Item = Result<Source, CorpusError>>,
        mut on_batch: impl FnMut(&Self),
    ) -> Result<(), CorpusError> {
        let mut digest = Sha256::new();
        for source in games.by_ref().take(self.games_examined) {
            digest.update(source?.identity());
        }
        let hex = |digest: &Sha256| hex::encode(digest.clone().finalize());
        if self.resumed_digest.as_ref().is_some_and(|resumed| *resumed != hex(&digest)) {
            return Err(self.draft.refusal());
        }
        while !self.quota.shortfalls().is_empty() {
            let batch = games.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?;
            if batch.is_empty() {
                break;
            }
            self.games_examined += batch.len();
            for source in &batch {
                digest.update(source.identity());
            }
            let found = batch.into_par_iter().with_max_len(1).map(|source| self.examine(source));
            let (found, known) = (found.collect::<Result<Vec<_>, _>>()?, self.records.len());
            for record in found.into_iter().flatten() {
                self.admit(record);
            }
            let progress = Progress { games: self.games_examined, digest: Some(hex(&digest)) };
            self.draft.add(&self.records[known..], &progress)?;
            on_batch(self);
        }
        Ok(())
    }

    /// Call once the records are safely frozen.
    pub fn discard_draft(self) {
        self.draft.discard();
    }

    fn examine(&self, source: Source) -> Result<Option<Record>, CorpusError> {
        let idle = self.idle_tools.lock().ok().and_then(|mut idle| idle.pop());
        let mut tools = match idle {
            Some(tools) => tools,
            None => Tools {
                provers: Provers::default(),
                weak_games: WeakGames::new()?,
                referee: self.referee.map(Referee::new),
            },
        };
        let record = tools.best_record(source, &self.quota);
        if let Ok(mut idle) = self.idle_tools.lock() {
            idle.push(tools);
        }
        record
    }

    /// Adds the record if it is still wanted and new.
    fn admit(&mut self, record: Record) -> Option<()> {
        let category = Category::named(record.comments[Record::CATEGORY].as_ref()?)?;
        let goal = exact::goal(&record, None).ok()??;
        let (split, grade) =
            (store::split_of(&record)?, Grade::new(&record.position, goal, &record.bm));
        let marks = [record.comments[Record::GAME].clone()?, record.position.epd()];
        let is_new = marks.iter().all(|mark| !self.seen.contains(mark));
        (is_new && self.quota.wants(category, split, grade)).then(|| {
            self.seen.extend(marks);
            self.quota.add(category, split, grade);
            self.records.push(record);
        })
    }
}

impl Tools<'_> {
    fn best_record(
        &mut self,
        source: Source,
        quota: &Quota,
    ) -> Result<Option<Record>, CorpusError> {
        let game = match source {
            Source::Played(game) => *game,
            Source::Seed(seed) => self.weak_games.play(seed),
        };
        let id = game_id(&game);
        let split = Split::of(&id);
        let sites = sites(&game);
        let mut finder = Finder { provers: &mut self.provers, quota, split };
        for category in finder.lacking() {
            for find in finder.finds(&sites, category) {
                if self.referee.as_mut().map_or(Ok(true), |referee| referee.agrees(&find))? {
                    return Ok(Some(record(find, id, split)));
                }
            }
        }
        Ok(None)
    }
}

/// A hash of the moves, so that a game has one id and one split wherever it turns up.
fn game_id(game: &Game) -> String {
    let moves = game.start().spell(game.moves(), Position::uci).join(" ");
    store::sha256(format!("{} {moves}", game.start().epd()).as_bytes())[..GAME_ID_DIGITS].into()
}

fn record(find: Find, game_id: String, split: Split) -> Record {
    let mut record = Record::new(format!("{game_id}-{}", find.ply), find.position);
    record.bm = find.best;
    match find.goal {
        Goal::Mate(moves) => record.dm = Some(moves),
        Goal::Depth(plies) => record.acd = Some(plies),
    }
    record.comments[Record::CATEGORY] = Some(find.category.name().into());
    record.comments[Record::SPLIT] = Some(split.to_string());
    record.comments[Record::GAME] = Some(game_id);
    record
}
