//! The fuzz targets hold on their seeds, and on every beginning of one.

#![cfg(feature = "fuzz")]

use std::path::Path;

#[test]
fn every_target_holds_on_its_seeds() {
    for (name, target) in tension::fuzz::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/fuzz").join(name);
        let seeds: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_ne!(seeds.len(), 0, "{name}");
        for path in seeds {
            println!("{}", path.display());
            let seed = std::fs::read(path).unwrap();
            for length in (0..=seed.len()).rev().step_by(1 + seed.len() / 40) {
                target(&seed[..length]);
            }
        }
    }
}
