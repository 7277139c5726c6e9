//! Castling rights as FEN writes them, in standard chess and in Chess960.

use cozy_chess::{Board, BoardBuilder, CastleRights};

use super::{Color, File, Piece, Rank, Square};

/// Decides how castling is read and written; the rules of play are otherwise the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Standard,
    Chess960,
}

/// One letter of the castling field, matched with its king and rook.
struct Right {
    color: Color,
    king: File,
    rook: File,
}

impl Right {
    /// `None` if the pieces do not stand where the letter needs them.
    fn find(setup: &BoardBuilder, letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let home = Rank::First.relative_to(color);
        let holds = |file, piece| setup.square(Square::new(file, home)) == Some((piece, color));
        // A king starts between its rooks, so one in a corner has moved.
        let king = *File::ALL[1..7].iter().find(|&&file| holds(file, Piece::King))?;
        let mut rooks = File::ALL.into_iter().filter(|&file| holds(file, Piece::Rook));
        let rook = match letter.to_ascii_lowercase() {
            'k' => rooks.rfind(|&file| file > king),
            'q' => rooks.find(|&file| file < king),
            named => rooks.find(|&file| char::from(file) == named),
        }?;
        Some(Self { color, king, rook })
    }

    fn is_standard(&self) -> bool {
        self.king == File::E && matches!(self.rook, File::A | File::H)
    }
}

pub fn is_castling_letter(letter: char) -> bool {
    matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h')
}

/// Grants the rights in `letters`, notes those that cannot be real, and returns the variant.
///
/// `KQkq` beside a displaced king or rook is either Chess960 or a stale right. The caller's
/// `known` variant settles that; failing that, it is Chess960 if every letter makes sense so.
pub fn grant_rights(
    setup: &mut BoardBuilder,
    letters: &str,
    known: Option<Variant>,
    notes: &mut Vec<String>,
) -> Variant {
    let rights: Vec<_> = letters.chars().map(|each| (each, Right::find(setup, each))).collect();
    let names_files = letters.chars().any(|letter| !"KQkq".contains(letter));
    let allow_chess960 = names_files
        || known.map_or_else(
            || rights.iter().all(|(_, right)| right.is_some()),
            |variant| variant == Variant::Chess960,
        );
    let mut variant =
        known.unwrap_or(if names_files { Variant::Chess960 } else { Variant::Standard });
    for (letter, right) in rights {
        let Some(right) = right.filter(|right| allow_chess960 || right.is_standard()) else {
            notes.push(format!("dropped castling right {letter}: the king or rook has moved"));
            continue;
        };
        if !right.is_standard() {
            variant = Variant::Chess960;
        }
        let CastleRights { short, long } = setup.castle_rights_mut(right.color);
        let wing = if right.rook > right.king { short } else { long };
        if *wing.get_or_insert(right.rook) != right.rook {
            notes.push(format!("dropped castling right {letter}: that wing has one already"));
        }
    }
    variant
}

/// The castling field: `KQkq` in standard chess and the rooks' files in Chess960.
pub fn format_rights(board: &Board, variant: Variant) -> String {
    let mut letters = String::new();
    for color in Color::ALL {
        let rights = board.castle_rights(color);
        for (rook, wing) in [(rights.short, 'k'), (rights.long, 'q')] {
            let Some(rook) = rook else { continue };
            let letter = if variant == Variant::Standard { wing } else { rook.into() };
            letters.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
        }
    }
    if letters.is_empty() { "-".into() } else { letters }
}
