//! Writing a review into its game. What a move has already stays, and is not added again.

use super::verdict::{Grade, Verdict};
use crate::chess::{Color, color_name};
use crate::formats::pgn::{NodeId, Tree, glyphs};

const EVALUATION: &str = "[%eval ";
/// It names the better move for the viewer, and shows that a move has had its remarks.
const BETTER: &str = "[%better ";

pub fn add_verdict(tree: &mut Tree, id: NodeId, verdict: &Verdict) {
    let annotations = &mut tree[id].annotations;
    // A comment may break its line anywhere.
    let has =
        |command: &str| annotations.comment.replace(char::is_whitespace, " ").contains(command);
    let grade = verdict.grade.filter(|_| !has(BETTER));
    let mut parts = Vec::new();
    if !has(EVALUATION) {
        parts.push(format!("{EVALUATION}{}]", verdict.score.to_string().trim_start_matches('+')));
    }
    if let Some(grade) = grade {
        parts.extend(remarks(grade, verdict));
        if !annotations.glyphs.iter().copied().any(glyphs::judges_move) {
            annotations.glyphs.insert(0, grade.glyph());
        }
    }
    parts.push(std::mem::take(&mut annotations.comment));
    annotations.comment = parts.join(" ").trim_end().into();

    let parent = tree[id].parent;
    let is_shown = |first| tree[parent].children.iter().any(|&it| tree[it].mv == Some(first));
    if grade.is_some() && !is_shown(verdict.better[0]) {
        verdict.better.iter().fold(parent, |at, &mv| tree.play(at, mv));
    }
}

/// The sentences, then the first reason's arrows and squares as Lichess and others draw them.
fn remarks(grade: Grade, Verdict { position, better, reasons, .. }: &Verdict) -> Vec<String> {
    let mut parts = vec![format!("{}.", grade.name())];
    parts.extend(reasons.iter().map(|reason| format!("{}.", reason.sentence)));
    parts.push(format!("{} was better.", position.san(better[0])));
    parts.push(format!("{BETTER}{}]", position.uci(better[0])));
    if let Some(reason) = reasons.first() {
        let threats = reason.threats.iter().map(|(from, to)| format!("R{from}{to}"));
        let duties = reason.duties.iter().map(|(from, to)| format!("B{from}{to}"));
        let squares = reason.squares.iter().map(|square| format!("R{square}"));
        let drawn: [Vec<String>; 2] = [threats.chain(duties).collect(), squares.collect()];
        for (command, marks) in ["cal", "csl"].into_iter().zip(drawn) {
            parts.extend((!marks.is_empty()).then(|| format!("[%{command} {}]", marks.join(","))));
        }
    }
    parts
}

pub fn add_accuracies(tree: &mut Tree, accuracies: [Option<f64>; Color::NUM]) {
    for (color, accuracy) in Color::ALL.into_iter().zip(accuracies) {
        if let Some(accuracy) = accuracy {
            tree.tags.set(&format!("{}Accuracy", color_name(color)), format!("{accuracy:.1}"));
        }
    }
}
