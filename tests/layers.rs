//! Imports run one way, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// Each may use those before it, except that `verify` uses none.
const LAYERS: [&str; 24] = [
    "verify",
    "hardware",
    "vector",
    "chess",
    "field",
    "work",
    "tunable",
    "ordering",
    "eval",
    "tablebase",
    "search",
    "batch",
    "self_play",
    "interrupt",
    "files",
    "formats",
    "review",
    "lab",
    "decisions",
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

/// The sibling modules that `file` imports. An item of their parent counts as `mod`.
fn siblings_used(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let imports = code.split("use super::").skip(1).map(|rest| rest.split(';').next().unwrap());
    let first_segments = imports.flat_map(|import| match import.strip_prefix('{') {
        Some(list) => list.split(',').collect(),
        None => vec![import],
    });
    let name = |path: &str| {
        let name = path.trim().split([':', '}', ' ']).next().unwrap();
        (if file.with_file_name(name).with_extension("rs").exists() { name } else { "mod" }).into()
    };
    first_segments.map(name).collect()
}

#[test]
fn no_imports_go_in_a_circle_within_a_folder() {
    for folder in ["formats/pgn", "ordering/tension", "search/play"] {
        let mut files = sources(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder));
        files.retain(|file| !file.ends_with("tests.rs") && !file.ends_with("mod.rs"));
        // Peels off the files that import none of those left. `mod` imports all, and so stays.
        loop {
            let left: Vec<_> = files.iter().map(|it| it.file_stem().unwrap().to_owned()).collect();
            let is_left = |name: &String| name == "mod" || left.contains(&name.into());
            files.retain(|file| siblings_used(file).iter().any(is_left));
            if files.len() == left.len() {
                break;
            }
        }
        assert!(files.is_empty(), "{files:#?}");
    }
}
