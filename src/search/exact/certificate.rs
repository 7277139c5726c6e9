//! Writes the tree of a search as it runs, in the format that `verify/certificate.rs` describes.

use std::io::{self, BufWriter, Seek, Write};

use arrayvec::ArrayVec;
use cozy_chess::PieceMoves;
use tempfile::SpooledTempFile;

use super::Proof;
use super::goal::{Answer, Goal, MAX_PLY, Score};
use super::observer::{Exit, Observer};
use crate::chess::{Move, Position};
use crate::work::Halt;

const VERSION: u32 = 1;
const MAX_GIBIBYTES: u64 = 4;
/// Another thread's tree waits in memory up to this size, and beyond it in a temporary file.
const SPOOL_BYTES: usize = 1 << 20;

/// What the last pass of a search left out. Beyond the horizon, only the captures and promotions
/// are moves of the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Pruning {
    pub unsearched: u64,
    /// The legal moves at the root and at every node visited, searched or not.
    pub legal: u64,
}

impl Pruning {
    fn add(&mut self, legal: u64, searched: u64) {
        self.legal += legal;
        self.unsearched += legal - searched;
    }
}

/// Fails rather than let a certificate pass its size limit.
struct SizeLimited<W> {
    out: W,
    bytes_left: u64,
}

impl<W: Write> Write for SizeLimited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() as u64 > self.bytes_left {
            let cause = format!("a certificate may not be larger than {MAX_GIBIBYTES} GiB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        self.out.write(bytes).inspect(|&written| self.bytes_left -= written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub struct CertificateWriter<W: Write> {
    out: BufWriter<SizeLimited<W>>,
    /// The first failure to write, after which nothing more is tried.
    status: io::Result<()>,
    goal: Goal,
    /// The beta of each position on the current line, from the root.
    betas: ArrayVec<Score, { MAX_PLY + 1 }>,
    just_left: bool,
    root_moves: Vec<Move>,
    pruning: Pruning,
}

impl<W: Write> CertificateWriter<W> {
    fn new(goal: Goal, out: W) -> Self {
        Self {
            out: BufWriter::new(SizeLimited { out, bytes_left: MAX_GIBIBYTES << 30 }),
            status: Ok(()),
            goal,
            betas: ArrayVec::from_iter([goal.ceiling()]),
            just_left: false,
            root_moves: Vec::new(),
            pruning: Pruning::default(),
        }
    }

    pub fn begin(position: &Position, goal: Goal, out: W) -> Self {
        let mut writer = Self::new(goal, out);
        writer.write(|out| {
            writeln!(out, "tension-certificate {VERSION}\nposition {position}\ngoal {goal}")
        });
        writer
    }

    /// Writes the deleted root moves and the claim, if there is a claim to make.
    pub fn finish(mut self, position: &Position, proof: &Proof) -> io::Result<Pruning> {
        let Self { out, status, goal, root_moves, pruning, .. } = &mut self;
        std::mem::replace(status, Ok(()))?;
        if let Some(answer) = proof.answer {
            let best = proof.best.map_or("none".into(), |mv| mv.to_string());
            for mv in position.legal_moves().into_iter().filter(|mv| !root_moves.contains(mv)) {
                let (upper, by) = if goal.checks_only(0) && !position.after(mv).in_check() {
                    (Answer::NoMate, "no-check")
                } else {
                    (Answer::Mate, best.as_str())
                };
                writeln!(out, "deleted {mv} interval {} {upper} by {by}", Answer::NoMate)?;
            }
            writeln!(out, "claim {answer} best {best}\nend")?;
        }
        pruning.add(position.count_moves() as u64, root_moves.len() as u64);
        out.flush().map(|()| *pruning)
    }

    #[inline]
    fn write(&mut self, write: impl FnOnce(&mut BufWriter<SizeLimited<W>>) -> io::Result<()>) {
        if self.status.is_ok() {
            self.status = write(&mut self.out);
        }
    }

    /// The ply whose best alternative so far justifies a cutoff at `ply`.
    fn dominating_ply(&self, mut ply: usize) -> usize {
        // With a mate goal, nothing could improve on the move that caused the cutoff.
        if let Goal::Mate(_) = self.goal {
            return ply;
        }
        while ply >= 3 && self.betas[ply - 2] == self.betas[ply] {
            ply -= 2;
        }
        ply - 1
    }

    fn moves_in_tree(&self, position: &Position, ply: usize) -> usize {
        let mut count = 0;
        if ply < self.goal.plies() {
            count = position.count_moves();
        } else if let Goal::Depth(_) = self.goal {
            position.generate(|group| {
                let to = group.to & position.noisy_targets(group.piece);
                count += PieceMoves { to, ..group }.len();
            });
        }
        count
    }
}

impl<W: Write> Observer for CertificateWriter<W> {
    type Branch = CertificateWriter<SpooledTempFile>;

    fn branch(goal: Goal) -> Self::Branch {
        CertificateWriter::new(goal, SpooledTempFile::new(SPOOL_BYTES))
    }

    fn join(&mut self, branch: Self::Branch, whole: bool) {
        self.write(|_| branch.status);
        if whole {
            self.write(|out| {
                let mut spool = branch.out.into_inner()?.out;
                spool.rewind()?;
                io::copy(&mut spool, out).map(drop)
            });
            self.root_moves.extend(branch.root_moves);
            self.pruning.legal += branch.pruning.legal;
            self.pruning.unsearched += branch.pruning.unsearched;
        }
    }

    fn enter(&mut self, mv: Move, beta: Score) {
        let lead_in: &[u8] = match (self.betas.len(), self.just_left) {
            (1, _) => {
                self.root_moves.push(mv);
                b"move "
            }
            (_, true) => b"\n",
            (_, false) => b" ",
        };
        self.write(|out| out.write_all(lead_in).and_then(|()| out.write_all(&spell(mv))));
        self.betas.push(beta);
        self.just_left = false;
    }

    fn leave(&mut self, position: &Position, exit: Exit) -> Result<(), Halt> {
        let ply = self.betas.len() - 1;
        let by = exit.cutoff.then(|| self.dominating_ply(ply));
        self.write(|out| match by {
            Some(by) => write!(out, " ^{by}"),
            None => out.write_all(b" ."),
        });
        self.pruning.add(self.moves_in_tree(position, ply) as u64, exit.searched as u64);
        self.betas.pop();
        self.just_left = true;
        if self.status.is_ok() { Ok(()) } else { Err(Halt) }
    }

    fn root_move_scored(&mut self, score: Score, alpha: Score) {
        let upper = self.goal.answer(score);
        if score > alpha || score == -self.goal.ceiling() {
            self.write(|out| writeln!(out, "\ninterval {upper} {upper}"));
        } else {
            self.write(|out| writeln!(out, "\ninterval -inf {upper}"));
        }
    }
}

/// The move's text, without the cost of the formatting machinery.
fn spell(mv: Move) -> ArrayVec<u8, 5> {
    let squares = [mv.from, mv.to].map(|at| [b'a' + at.file() as u8, b'1' + at.rank() as u8]);
    squares.into_iter().flatten().chain(mv.promotion.map(|piece| char::from(piece) as u8)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_written_past_the_size_limit() {
        let mut limited = SizeLimited { out: Vec::new(), bytes_left: 5 };
        limited.write_all(b"e2e4").unwrap();
        assert_eq!(limited.write_all(b" .").unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        assert_eq!(limited.out, b"e2e4");
    }
}
