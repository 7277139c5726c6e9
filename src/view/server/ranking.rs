//! The ranked moves, with their reasons and the C5 key put into words.

use serde_json::{Value, json};

use crate::chess::{BitBoard, Move, Position, piece_name};
use crate::field::{Field, Rays};
use crate::ordering::{COORDINATES, Ordering, RankedMove, explain};

pub fn describe(position: &Position, ordering: Ordering) -> Value {
    let ranked = explain(position, ordering);
    let describe = |(index, this): (usize, &RankedMove)| {
        let mv = this.mv;
        json!({
            "uci": position.uci(mv),
            "san": position.san(mv),
            "from": mv.from.to_string(),
            "to": mv.to.to_string(),
            "landing": position.landing(mv).to_string(),
            "promotion": mv.promotion.map(piece_name),
            "entry": this.key.is_entry(),
            "flips": flips(position, mv).iter().map(|square| square.to_string()).collect::<Value>(),
            "worstReply": worst_reply(position, this),
            "reason": if [Ordering::C5, Ordering::C5_HASH].contains(&ordering) {
                compare_keys(position, this, ranked.get(index + 1))
            } else {
                this.reason.clone()
            },
            "probability": this.probability,
            "key": key(this),
        })
    };
    ranked.iter().enumerate().map(describe).collect()
}

fn flips(position: &Position, mv: Move) -> BitBoard {
    let led = |it: &Position| Field::new(it, Rays::Geometric).dominated_by(position.turn());
    led(&position.after(mv)) - led(position)
}

fn worst_reply(position: &Position, ranked: &RankedMove) -> String {
    let next = position.after(ranked.mv);
    let Some(reply) = ranked.key.worst_reply() else {
        return format!("{}: no reply", if next.in_check() { "Checkmate" } else { "Stalemate" });
    };
    let last = next.after(reply);
    let mover = position.turn();
    let result = match last.material(mover) - position.material(mover) {
        _ if last.is_checkmate() => ", which mates".into(),
        _ if !last.has_legal_move() => ", which stalemates".into(),
        0 => String::new(),
        gain @ 1.. => format!(", net gain {gain}"),
        loss => format!(", net loss {}", -loss),
    };
    format!("Worst reply {}{result}", next.san(reply))
}

/// Why the key ranks a move above its neighbour.
fn compare_keys(position: &Position, this: &RankedMove, next: Option<&RankedMove>) -> String {
    let Some(next) = next else { return "Last in the order".into() };
    let other = position.san(next.mv);
    let Some(index) = this.key.first_difference(&next.key) else {
        return format!("Same key as {other}");
    };
    let [ours, theirs] = [this, next].map(|ranked| ranked.key.coordinates()[index]);

    let name = COORDINATES[index].name;
    format!("Above {other} on {name}: {} vs {}", number(ours), number(theirs))
}

fn key(ranked: &RankedMove) -> String {
    let values = COORDINATES.iter().zip(ranked.key.coordinates());
    let lines: Vec<_> =
        values.map(|(it, value)| format!("{} {}", it.name, number(value))).collect();
    lines.join("\n")
}

fn number(value: i32) -> String {
    value.to_string().replace('-', "−")
}
