//! Elo, its interval and the sequential test, all from the scores of pairs of games.
//!
//! The two games of a pair share an opening, so only pairs are independent. Both the interval and
//! the test compare likelihoods, with nothing assumed but that a pair scores between 0 and 1. Unlike
//! the normal approximation, this holds up when every pair has had the same score.

use std::str::FromStr;

use serde::Serialize;

/// The chance left out at each end of a 95% interval.
const TAIL: f64 = 0.025;
/// The log-likelihood given up at the ends of that interval: half of 1.96 squared.
const INTERVAL_DROP: f64 = 1.920_729;
const BISECTIONS: u32 = 50;

/// How many pairs gave side A 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pairs(pub [u64; 5]);

/// A difference in logistic Elo with its 95% interval. It is infinite at a score of 0% or 100%.
#[derive(Clone, Copy, Debug)]
pub struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Pairs {
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// A's share of the points.
    pub fn score(&self) -> f64 {
        self.seen().map(|(score, count)| score * count).sum::<f64>() / self.count() as f64
    }

    pub fn elo(&self) -> Elo {
        let score = self.score();
        let is_plausible = |mean| self.implausibility(mean) < INTERVAL_DROP;
        let low = boundary(score, 0.0, is_plausible);
        let high = boundary(score, 1.0, is_plausible);
        // Double losses or double wins may have a share of the pairs too small to have shown up.
        let seen_share = TAIL.powf(1.0 / self.count() as f64);
        Elo {
            estimate: elo_from_score(score),
            low: elo_from_score(low.min(score * seen_share)),
            high: elo_from_score(high.max(1.0 - (1.0 - score) * seen_share)),
        }
    }

    /// Each score that has occurred, from 0 to 1, with its count.
    pub fn seen(&self) -> impl Iterator<Item = (f64, f64)> {
        let counts = self.0.into_iter().enumerate().filter(|&(_, count)| count > 0);
        counts.map(|(half_points, count)| (half_points as f64 / 4.0, count as f64))
    }

    /// How much log-likelihood the best distribution with this mean gives up against the best of
    /// all. By Lagrange duality that is the maximum of a concave function of one multiplier.
    fn implausibility(&self, mean: f64) -> f64 {
        let weight = |score: f64, multiplier: f64| 1.0 + multiplier * (score - mean);
        let rises = |multiplier| {
            let slope = |(score, count)| count * (score - mean) / weight(score, multiplier);
            self.seen().map(slope).sum::<f64>() > 0.0
        };
        let multiplier = boundary(1.0 / (mean - 1.0), 1.0 / mean, rises);
        self.seen().map(|(score, count)| count * weight(score, multiplier).ln()).sum()
    }
}

/// Where `holds` stops being true on the way from `inside` to `outside`.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(inside, outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    f64::midpoint(inside, outside)
}

fn elo_from_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_from_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// A sequential probability ratio test of "A leads by `elo1`" against "A leads by `elo0`".
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub llr_low: f64,
    pub llr_high: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    const DEFAULT_ERROR_RATE: f64 = 0.05;
    const MAX_ELO: f64 = 2000.0;

    pub fn state(self, pairs: &Pairs) -> SprtState {
        let implausibility = |elo| pairs.implausibility(score_from_elo(elo));
        let llr = implausibility(self.elo0) - implausibility(self.elo1);
        let llr_low = (self.beta / (1.0 - self.alpha)).ln();
        let llr_high = ((1.0 - self.beta) / self.alpha).ln();
        let accepted = (llr >= llr_high).then_some(Hypothesis::H1);
        let accepted = accepted.or((llr <= llr_low).then_some(Hypothesis::H0));
        SprtState { test: self, llr, llr_low, llr_high, accepted }
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|n| n.trim().parse()).collect();
        let rate = Self::DEFAULT_ERROR_RATE;
        let (elo0, elo1, alpha, beta) = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => (elo0, elo1, rate, rate),
            Ok(&[elo0, elo1, alpha, beta]) => (elo0, elo1, alpha, beta),
            _ => return Err("expected two or four numbers, as in 0,10 or 0,10,0.05,0.05"),
        };
        if !(-Self::MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= Self::MAX_ELO) {
            return Err("ELO0 must be below ELO1, and both within 2000 of zero");
        }
        if ![alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) {
            return Err("ALPHA and BETA must lie between 0 and 0.5");
        }
        Ok(Self { elo0, elo1, alpha, beta })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(actual: f64, expected: f64, tolerance: f64) {
        assert!((actual - expected).abs() < tolerance, "{actual} is not {expected}");
    }

    /// Adds one pair, drawn in proportion to the counts of `truth`.
    fn sample(pairs: &mut Pairs, truth: Pairs, random: &mut fastrand::Rng) {
        let ticket = random.u64(..truth.count());
        let index = (0..5).find(|&index| ticket < truth.0[..=index].iter().sum()).unwrap();
        pairs.0[index] += 1;
    }

    #[test]
    fn a_long_match_agrees_with_the_normal_approximation() {
        // The mean is 0.55 and the variance 0.06625, so the score's interval is 0.55 ± 0.01595.
        let elo = Pairs([50, 200, 350, 300, 100]).elo();
        assert_near(elo.estimate, 34.86, 0.01);
        assert_near(elo.low, 23.70, 0.1);
        assert_near(elo.high, 46.09, 0.1);
    }

    #[test]
    fn a_whitewash_has_one_finite_bound_and_all_draws_have_two() {
        let (won, lost) = (Pairs([0, 0, 0, 0, 10]).elo(), Pairs([10, 0, 0, 0, 0]).elo());
        assert!(won.estimate.min(won.high) > f64::MAX);
        assert!(lost.estimate.max(lost.low) < f64::MIN);
        // The exact binomial bound for ten out of ten is 69.15%.
        assert_near(won.low, 140.2, 0.1);
        assert_near(lost.high, -140.2, 0.1);
        let drawn = Pairs([0, 0, 10, 0, 0]).elo();
        assert_near(drawn.low, -110.8, 0.1);
        assert_near(drawn.high, 110.8, 0.1);
    }

    #[test]
    fn intervals_cover_the_truth_in_short_and_lopsided_matches() {
        let mut random = fastrand::Rng::with_seed(1);
        for truth in [[1, 2, 4, 2, 1], [0, 1, 3, 16, 80], [1, 1, 90, 6, 2]].map(Pairs) {
            for length in [2, 10, 60] {
                let covers = |_: &u32| {
                    let mut pairs = Pairs::default();
                    (0..length).for_each(|_| sample(&mut pairs, truth, &mut random));
                    let elo = pairs.elo();
                    (elo.low..=elo.high).contains(&elo_from_score(truth.score()))
                };
                let covered = (0..400).filter(covers).count();
                assert!(covered >= 370, "{covered} of 400 for {length} pairs of {truth:?}");
            }
        }
    }

    #[test]
    fn the_sequential_test_keeps_its_error_rates() {
        let mut random = fastrand::Rng::with_seed(2);
        // These score 50% and 60%, which is 70.4 Elo.
        let test: Sprt = "0,70.4".parse().unwrap();
        for (truth, right) in [([1, 2, 4, 2, 1], Hypothesis::H0), ([1, 1, 3, 3, 2], Hypothesis::H1)]
        {
            let errs = |_: &u32| {
                let mut pairs = Pairs::default();
                loop {
                    sample(&mut pairs, Pairs(truth), &mut random);
                    if let Some(accepted) = test.state(&pairs).accepted {
                        return accepted != right;
                    }
                }
            };
            let errors = (0..400).filter(errs).count();
            assert!((5..=30).contains(&errors), "{errors} errors in 400 tests");
        }
    }

    #[test]
    fn senseless_tests_are_refused() {
        for text in ["", "5", "5,0", "0,nan", "0,inf", "0,5,0.05", "0,5,0,0.05", "0,5,0.05,5"] {
            assert!(text.parse::<Sprt>().is_err(), "{text}");
        }
    }
}
