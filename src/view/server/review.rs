//! Reviewing the page's game, with a report for each move.

use axum::response::Response;
use serde_json::json;

use super::document::{Document, Node};
use super::{Refusal, stream};
use crate::batch::default_jobs;
use crate::review::{NODES, engines, review};

pub fn start(document: Document) -> Result<Response, Refusal> {
    let tree = document.into_tree()?;
    Ok(stream::spawn(move |reporter| {
        let (mut known, engines) = (tree.nodes().len(), engines(default_jobs(1), NODES)?);
        review([Ok(tree)].into_iter(), engines, NODES, &reporter.control, |review| {
            let (tree, length) = (&review.tree, review.tree.nodes().len());
            if let Some((id, verdict)) = review.latest().zip(review.verdicts.last()) {
                let added = std::mem::replace(&mut known, length)..length;
                reporter.send(&json!({
                    "ply": review.verdicts.len(),
                    "annotations": tree[id].annotations,
                    "better": added.map(|id| Node::new(tree, id)).collect::<Vec<_>>(),
                    "grade": verdict.grade,
                    "reasons": verdict.reasons,
                    "tags": review.is_finished().then_some(&tree.tags),
                }));
            }
            Ok(())
        })
    }))
}
