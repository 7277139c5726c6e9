//! The tables of a tournament. Their numbers are plain, as they are written as CSV too.

use super::{Budget, Pairing, Results};
use crate::lab::table::{Table, or_missing};

fn elo(value: Option<f64>) -> String {
    let rounded = value.filter(|it| it.is_finite()).map(|it| it.round() as i64);
    or_missing(rounded, |it| if it == 0 { "0".into() } else { format!("{it:+}") })
}

impl Budget {
    /// The player's matches, each with the side that it had.
    fn matches_of(&self, player: usize) -> impl Iterator<Item = (&Pairing, usize)> {
        let side = move |it: &Pairing| it.players.iter().position(|&other| other == player);
        self.pairings.iter().filter_map(move |pairing| Some((pairing, side(pairing)?)))
    }
}

impl Results {
    pub fn ratings(&self) -> Table {
        let header = ["budget", "player", "Elo", "low", "high", "games", "points", "forfeits"];
        let note = format!(
            "Elo against {}, with its 95% interval. A perfect score, won or lost, gives none.",
            self.players[self.anchor]
        );
        let rows = self.by_player(|budget, player| {
            let (rating, matches) = (budget.ratings[player], || budget.matches_of(player));
            let totals = [
                matches().map(|(it, _)| it.games()).sum::<u64>().to_string(),
                matches().fold(0.0, |sum, (it, side)| sum + it.points()[side]).to_string(),
                matches().map(|(it, side)| it.forfeits[side]).sum::<u64>().to_string(),
            ];
            [[rating.elo, rating.elo_low, rating.elo_high].map(elo), totals].concat()
        });
        Table { note, rows, ..Table::new("Ratings", 2, &header) }
    }

    pub fn crosstable(&self) -> Table {
        let names = self.players.iter().map(String::as_str);
        let header: Vec<_> = ["budget", "player"].into_iter().chain(names).collect();
        let note = "The percentage of the points that each row's player took from each column's.";
        let rows = self.by_player(|budget, player| {
            let against = |opponent| {
                let mut matches = budget.matches_of(player);
                let met = matches.find(|(it, side)| it.players[1 - side] == opponent);
                let share = met.map(|(it, side)| it.points()[side] / it.games() as f64);
                or_missing(share, |share| format!("{:.1}", 100.0 * share))
            };
            (0..self.players.len()).map(against).collect()
        });
        Table { note: note.into(), rows, ..Table::new("Crosstable", 2, &header) }
    }

    pub(super) fn matches(&self) -> Table {
        let header =
            ["budget", "player", "opponent", "wins", "draws", "losses", "Elo", "low", "high"];
        let mut table = Table::new("Matches", 3, &header);
        table.note = "Each match by itself, as `tension match` would give it.".into();
        for budget in &self.budgets {
            for &Pairing { players, wins, draws, losses, pairs, .. } in &budget.pairings {
                let (mut row, lead) = (vec![budget.name()], pairs.elo());
                row.extend(players.map(|player| self.players[player].clone()));
                row.extend([wins, draws, losses].map(|count| count.to_string()));
                row.extend([lead.estimate, lead.low, lead.high].map(Some).map(elo));
                table.rows.push(row);
            }
        }
        table
    }

    /// A row for each budget and player, which goes on with `cells`.
    fn by_player(&self, cells: impl Fn(&Budget, usize) -> Vec<String>) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for budget in &self.budgets {
            for (player, name) in self.players.iter().enumerate() {
                rows.push([vec![budget.name(), name.clone()], cells(budget, player)].concat());
            }
        }
        rows
    }
}
