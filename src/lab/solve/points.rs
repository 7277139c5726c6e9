//! The points of the Strategic Test Suite (STS), which gives partial credit for lesser moves.

use crate::chess::Move;
use crate::formats::suite::Record;

pub struct Points(Vec<(Move, u32)>);

impl Points {
    /// From the moves in `c9` with their points in `c8`, or else from `c0 "f5=10, Be5+=2"`. Comments of
    /// any other shape are only comments.
    pub fn of(record: &Record) -> Option<Self> {
        let comment = |index: usize| record.comments[index].as_deref();
        let read = |(text, points): (&str, &str)| {
            Some((record.position.parse_move(text).ok()?, points.trim().parse().ok()?))
        };
        let side_by_side = || {
            let [moves, points] = [comment(9)?, comment(8)?].map(str::split_whitespace);
            let is_matched = moves.clone().count() == points.clone().count();
            is_matched.then(|| moves.zip(points).map(read).collect::<Option<_>>())?
        };
        let paired = || comment(0)?.split(',').map(|item| read(item.rsplit_once('=')?)).collect();
        side_by_side().or_else(paired).filter(|it: &Vec<_>| !it.is_empty()).map(Self)
    }

    pub fn for_move(&self, mv: Option<Move>) -> u32 {
        self.0.iter().filter(|it| Some(it.0) == mv).map(|it| it.1).max().unwrap_or(0)
    }

    pub fn most(&self) -> u32 {
        self.0.iter().map(|it| it.1).max().unwrap_or(0)
    }
}

/// What tells a theme from the others, and its name: the id up to its number. In STS the version tells
/// them apart, as the rest is not always spelled alike.
pub fn theme(id: &str) -> (&str, &str) {
    let stem = id.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    let name = stem.strip_suffix('.').unwrap_or("other");
    (name.split_once(' ').map(|it| it.0).filter(|it| it.starts_with("STS(")).unwrap_or(name), name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::suite::Suite;

    /// For the moves c8=Q, Kg1 and c8=N, and the most.
    fn points(operations: &str) -> Option<[u32; 4]> {
        let line = format!("8/2P5/8/8/8/7k/8/7K w - - {operations}");
        let record = Suite::new("", line.as_bytes()).next().unwrap().unwrap();
        let points = Points::of(&record)?;
        let of = |text| points.for_move(record.position.parse_move(text).ok());
        Some([of("c8=Q"), of("Kg1"), of("c8=N"), points.most()])
    }

    #[test]
    fn points_are_read_in_both_forms_and_other_comments_are_left_alone() {
        assert_eq!(points(r#"c0 "c8=Q+=10, Kg1=2, Kh1-g1=3";"#), Some([10, 3, 0, 10]));
        assert_eq!(points(r#"c0 "Kg1=9"; c8 "100 46"; c9 "c7c8q h1g1";"#), Some([100, 46, 0, 100]));
        for comments in [r#"c0 "depth=10";"#, r#"c0 "c8=Q";"#, r#"c8 "1 2"; c9 "c7c8q";"#, ""] {
            assert_eq!(points(comments), None, "{comments}");
        }
    }

    #[test]
    fn a_theme_is_the_id_up_to_its_number() {
        assert_eq!(
            theme("STS(v3.0) Knight Outposts.017"),
            ("STS(v3.0)", "STS(v3.0) Knight Outposts")
        );
        assert_eq!(["Open files.2", "mine.epd:7"].map(|id| theme(id).0), ["Open files", "other"]);
    }
}
