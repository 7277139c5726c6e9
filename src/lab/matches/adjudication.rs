//! Ending a game early when both engines agree on how it stands.

use std::str::FromStr;

use super::player::Reply;

/// `CP,MOVES`: a score, and for how many moves in a row both engines must report it.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    centipawns: i32,
    moves: u16,
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<_>, _> = text.split(',').map(|n| n.trim().parse::<u16>()).collect();
        match numbers.as_deref() {
            Ok(&[centipawns, moves]) if moves > 0 => {
                Ok(Self { centipawns: centipawns.into(), moves })
            }
            _ => Err("expected centipawns and a number of moves above 0, as in 600,4"),
        }
    }
}

impl Threshold {
    /// The scores of the last moves, latest first, for the side that has just moved.
    fn window(self, replies: &[Reply]) -> Option<Vec<i32>> {
        let recent = &replies[replies.len().checked_sub(2 * usize::from(self.moves))?..];
        let signed = recent.iter().rev().zip([1, -1].into_iter().cycle());
        signed.map(|(reply, sign)| Some(sign * reply.info.score?.centipawns())).collect()
    }

    /// Whether both engines hold the side that has just moved to be lost.
    pub fn is_lost(self, replies: &[Reply]) -> bool {
        let is_hopeless = |&score: &i32| score < 0 && score <= -self.centipawns;
        self.window(replies).is_some_and(|scores| scores.iter().all(is_hopeless))
    }

    pub fn is_level(self, replies: &[Reply]) -> bool {
        self.window(replies).is_some_and(|scores| scores.iter().all(|s| s.abs() <= self.centipawns))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::player::{Evaluation, SearchInfo};
    use super::*;

    fn judge(scores: &[Option<i32>]) -> (bool, bool) {
        let reply = |score: &Option<i32>| Reply {
            mv: "e2e4".parse().unwrap(),
            elapsed: Duration::ZERO,
            info: SearchInfo { score: score.map(Evaluation::Centipawns), ..SearchInfo::default() },
        };
        let replies: Vec<_> = scores.iter().map(reply).collect();
        let threshold: Threshold = "100,2".parse().unwrap();
        (threshold.is_lost(&replies), threshold.is_level(&replies))
    }

    #[test]
    fn both_engines_must_agree_for_long_enough() {
        assert_eq!(judge(&[0, 200, -200, 300, i32::MIN].map(Some)), (true, false));
        assert_eq!(judge(&[500, 9, -9, 100, 0].map(Some)), (false, true));
        for scores in [&[-200, 200, -200][..], &[200, -200, 50, -200], &[-200; 4], &[0; 3]] {
            assert_eq!(
                judge(&scores.iter().copied().map(Some).collect::<Vec<_>>()),
                (false, false)
            );
        }
        assert_eq!(judge(&[Some(0), None, Some(0), Some(0)]), (false, false));
    }
}
