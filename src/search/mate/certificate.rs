//! Writes the proof of a mate as a certificate of version 2, which `verify/mate.rs` describes.

use std::io::{self, Write};

use super::proof::{Extent, Proof, Proved};
use crate::chess::Position;

pub fn write_certificate(proof: &Proof, out: &mut dyn Write) -> io::Result<()> {
    let goal = if proof.moves() > 0 { "mate" } else { "mated" };
    writeln!(
        out,
        "tension-certificate 2\nposition {}\ngoal {goal} {}",
        proof.root,
        proof.moves().abs()
    )?;
    write_tree(proof, &proof.root, &mut Proved::default(), out)?;
    writeln!(out, "end")
}

/// A line ends with each list of defences, and so is short.
fn write_tree(
    proof: &Proof,
    position: &Position,
    written: &mut Proved,
    out: &mut dyn Write,
) -> io::Result<Extent> {
    let (plies, moves) = proof.at(position);
    if let Some((extent, _)) = written.find(position).filter(|it| it.0.plies <= plies) {
        return writeln!(out, "=").map(|()| extent);
    }
    let mut extent = Extent::default();
    for mv in moves {
        write!(out, "{mv} ")?;
        let next = position.after(mv);
        extent = extent.covering(&next, write_tree(proof, &next, written, out)?);
    }
    if plies % 2 == 0 {
        writeln!(out, ".")?;
    }
    if plies > 1 {
        written.insert(position, extent, None);
    }
    Ok(extent)
}
