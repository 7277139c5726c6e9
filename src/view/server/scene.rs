//! Everything that the page shows of one position. `page/types.d.ts` names the fields.

use serde::Deserialize;
use serde_json::{Value, json};

use super::place::{Place, move_number};
use super::{Refusal, exchange, ranking};
use crate::chess::{Color, Game, Square, color_name, piece_name};
use crate::field::{FieldReport, Origin, Rays, SquareReport, State};
use crate::ordering::Ordering;
use crate::view::svg::{self, Layer, Style};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(flatten)]
    place: Place,
    layers: Vec<Layer>,
    rays: Rays,
    select: Option<String>,
    flip: bool,
    ordering: Ordering,
    /// The main line, if the board may be in a variation.
    charted: Vec<String>,
}

pub fn describe(settings: &Settings) -> Result<Value, Refusal> {
    let game = settings.place.game_so_far()?;
    let position = game.position();
    let report = FieldReport::new(position, settings.rays);
    let select = settings.select.as_deref().map(read_square).transpose()?;
    let style = Style { layers: settings.layers.clone(), select, flip: settings.flip };
    let charted = line(&settings.place.play(&settings.charted)?, settings.rays);
    Ok(json!({
        "fen": position.to_string(),
        "svg": svg::board(&report, &style),
        "turn": side(position.turn()),
        "number": move_number(position),
        "status": status(&game),
        "shares": {
            "white": report.count(State::White),
            "black": report.count(State::Black),
            "contested": report.count(State::Contested),
            "neutral": report.count(State::Neutral),
        },
        "tension": report.total_tension(),
        "hanging": report.squares().filter(|(_, square)| square.is_hanging()).count(),
        "squares": report.squares().map(square).collect::<Value>(),
        "exchange": select.map(|square| exchange::describe(position, square)),
        "moves": ranking::describe(position, settings.ordering),
        "line": line(&settings.place.whole_game()?, settings.rays),
        "tensions": charted.iter().map(|step| step["tension"].clone()).collect::<Value>(),
    }))
}

fn read_square(name: &str) -> Result<Square, Refusal> {
    name.parse().map_err(|_| Refusal::new(format!("{name:?} is not a square")))
}

fn side(color: Color) -> String {
    color_name(color).to_lowercase()
}

fn status(game: &Game) -> String {
    let position = game.position();
    let turn = color_name(position.turn());
    match game.outcome() {
        Some(outcome) => outcome.to_string(),
        None if position.in_check() => format!("{turn} is in check"),
        None => format!("{turn} to move"),
    }
}

fn origin(Origin { from, piece, battery }: Origin) -> Value {
    json!({ "from": from.to_string(), "piece": piece_name(piece), "battery": battery })
}

fn square((name, report): (Square, &SquareReport)) -> Value {
    let origins = |color| report.origins(color).iter().copied().map(origin).collect::<Value>();
    json!({
        "name": name.to_string(),
        "piece": report.occupant.map(|(piece, _)| piece_name(piece)),
        "color": report.occupant.map(|(_, color)| side(color)),
        "white": origins(Color::White),
        "black": origins(Color::Black),
        "tension": report.tension(),
        "net": report.net(),
        "load": report.load(),
        "fragility": report.fragility(),
        "hanging": report.is_hanging(),
    })
}

/// Each position of the game with its total tension, and the move that led to it.
fn line(game: &Game, rays: Rays) -> Vec<Value> {
    let mut position = game.start().clone();
    let tension = FieldReport::new(&position, rays).total_tension();
    let mut steps =
        vec![json!({ "number": "", "white": false, "san": "", "squares": [], "tension": tension })];
    for &mv in game.moves() {
        let next = position.after(mv);
        steps.push(json!({
            "number": move_number(&position),
            "white": position.turn() == Color::White,
            "san": position.san(mv),
            "squares": [mv.from.to_string(), position.landing(mv).to_string()],
            "tension": FieldReport::new(&next, rays).total_tension(),
        }));
        position = next;
    }
    steps
}
