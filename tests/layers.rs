//! Imports run one way, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// Each may use those before it, except that `verify` uses none.
const LAYERS: [&str; 17] = [
    "verify",
    "chess",
    "field",
    "work",
    "tunable",
    "ordering",
    "eval",
    "tablebase",
    "search",
    "files",
    "formats",
    "lab",
    "train",
    "view",
    "uci",
    "cli",
    "fuzz",
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => {
            path.extension().is_some_and(|it| it == "rs").then_some(path).into_iter().collect()
        }
    }
}

#[test]
fn no_layer_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (level, layer) in LAYERS.iter().enumerate() {
        let folder = root.join(layer);
        let files = sources(if folder.is_dir() { folder } else { folder.with_extension("rs") });
        for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = std::fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for later in &LAYERS[level + 1..] {
                assert!(
                    !code.contains(&format!("crate::{later}")),
                    "{} uses {later}",
                    file.display()
                );
            }
        }
    }
}
