# `make` builds for this machine's CPU. `make EXE=name` also leaves that binary here,
# `EVALFILE=file` builds in another net, and `FEATURES=tune` turns on Cargo features.

NATIVE := RUSTFLAGS="-C target-cpu=native $(RUSTFLAGS)"
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
BINARY := $(or $(CARGO_TARGET_DIR),target)/release/tension$(SUFFIX)

.PHONY: build run test bench clean

build:
	$(NATIVE) TENSION_NET="$(EVALFILE)" cargo build --release --locked --features "$(FEATURES)"
ifdef EXE
	cp "$(BINARY)" "$(patsubst %.exe,%,$(EXE))$(SUFFIX)"
endif

run: build
	"$(BINARY)" experiment --quick --restart --out target/experiment

test:
	cargo test --locked --all-features -- $(TEST_FLAGS)

bench:
	$(NATIVE) cargo bench --locked

clean:
	cargo clean
