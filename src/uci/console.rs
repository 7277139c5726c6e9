//! Commands for a person at the console, beyond the protocol.

use crate::chess::{File, Position, Rank, Square, color_name};
use crate::field::{FieldReport, Rays};
use crate::search::Settings;
use crate::search::bench::{self, Bench};
use crate::view::order_table::OrderTable;
use crate::view::terminal;

const HELP: &str = "\
Tension speaks UCI: uci, isready, setoption, ucinewgame, position, go, stop, ponderhit, quit.
For example: position startpos moves e2e4, then go movetime 1000. It also knows:
d             the position
eval          its static score
field         its tension field; add battery for that ray rule
order         its moves under the Ordering option; or name an ordering
go perft N    its move sequences of N plies
bench         a fixed search
Run tension --help for the laboratory's commands.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Help,
    Bench,
    Show(Aspect),
}

/// Something to show about the current position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Diagram,
    Evaluation,
    Field,
    Order,
}

impl Extra {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "help" => Self::Help,
            "bench" => Self::Bench,
            "d" => Self::Show(Aspect::Diagram),
            "eval" => Self::Show(Aspect::Evaluation),
            "field" => Self::Show(Aspect::Field),
            "order" => Self::Show(Aspect::Order),
            _ => return None,
        })
    }

    pub fn answer(
        self,
        words: &[&str],
        position: Option<&Position>,
        settings: &Settings,
    ) -> anyhow::Result<String> {
        match (self, position) {
            (Self::Help, _) => Ok(HELP.into()),
            (Self::Bench, _) => {
                Ok(Bench::run(Settings::default(), bench::DEFAULT_DEPTH, |_, _| {})?.to_string())
            }
            (Self::Show(aspect), Some(position)) => aspect.show(words, position, settings),
            (Self::Show(_), None) => anyhow::bail!(NO_POSITION),
        }
    }
}

pub const NO_POSITION: &str = "there is no position, as the last one was refused";

impl Aspect {
    fn show(
        self,
        words: &[&str],
        position: &Position,
        settings: &Settings,
    ) -> anyhow::Result<String> {
        Ok(match self {
            Self::Diagram => diagram(position),
            Self::Evaluation => {
                let score = settings.static_score(position);
                let (side, shown) = (color_name(position.turn()), score.normalised(position));
                let own = score.centipawns();
                format!("Static score for {side}: {shown}\nBefore normalisation: {own} centipawns")
            }
            Self::Field => {
                let rays = if words.contains(&"battery") { Rays::Battery } else { Rays::Geometric };
                terminal::board(&FieldReport::new(position, rays))
            }
            Self::Order => {
                let ordering = words.first().map_or(Ok(settings.ordering), |name| name.parse())?;
                OrderTable { position, ordering }.to_string()
            }
        })
    }
}

fn diagram(position: &Position) -> String {
    let row = |rank: Rank| {
        let symbols =
            File::ALL.map(|file| position.symbol_on(Square::new(file, rank)).unwrap_or('.'));
        format!("{rank}  {}", symbols.map(String::from).join(" "))
    };
    let rows: Vec<String> = Rank::ALL.into_iter().rev().map(row).collect();
    format!(
        "{}\n+  a b c d e f g h\nFen: {position}\nKey: {:016x}",
        rows.join("\n"),
        position.key()
    )
}
