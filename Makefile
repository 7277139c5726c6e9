# `make` builds for this machine's CPU, or for another with `CPU=name`. `make EXE=name` also leaves
# that binary here, `EVALFILE=file` builds in another net, and `FEATURES=tune` turns on Cargo features.

CPU := native
NATIVE := RUSTFLAGS="-C target-cpu=$(CPU) $(RUSTFLAGS)"
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
OUTPUT := $(or $(CARGO_TARGET_DIR),target)
BINARY := $(OUTPUT)/release/tension$(SUFFIX)
BUILD = $(NATIVE) TENSION_NET="$(EVALFILE)" cargo build --release --locked --features "$(FEATURES)"

HOST = $(shell rustc --print host-tuple)
FUZZ_SECONDS := 600
COVERAGE := -C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=4 \
	$(addprefix -C llvm-args=-sanitizer-coverage-,inline-8bit-counters pc-table trace-compares)

PROFILES := $(abspath $(OUTPUT))/profiles
# It must be of rustc's own LLVM version, as that of `rustup component add llvm-tools` is.
PROFDATA ?= $(or $(wildcard $(shell rustc --print target-libdir)/../bin/llvm-profdata$(SUFFIX)),llvm-profdata)

PYTHON := python3

.PHONY: build pgo run train test bench clean

# Without `--target`, the macros and build scripts, which must run here, would need the other CPU too.
# The old binary is removed because it is a hard link into Cargo's cache.
build:
ifeq ($(CPU),native)
	$(BUILD)
else
	$(BUILD) --target $(HOST)
	rm -f "$(BINARY)"
	cp "$(OUTPUT)/$(HOST)/release/tension$(SUFFIX)" "$(BINARY)"
endif
ifdef EXE
	cp "$(BINARY)" "$(patsubst %.exe,%,$(EXE))$(SUFFIX)"
endif

# Profile-guided optimisation: builds once to see where `bench` goes, and again with that knowledge.
pgo:
	"$(PROFDATA)" merge --version
	$(MAKE) build EXE= RUSTFLAGS="$(RUSTFLAGS) -C profile-generate=$(PROFILES)"
	rm -rf "$(PROFILES)"
	"$(BINARY)" bench
	"$(BINARY)" bench --ordering threats
	"$(PROFDATA)" merge --output "$(PROFILES)/merged" "$(PROFILES)"
	$(MAKE) build RUSTFLAGS="$(RUSTFLAGS) -C profile-use=$(PROFILES)/merged"

run: build
	"$(BINARY)" experiment --quick --restart --out target/experiment

# Plays a few thousand games, trains a net on them and tests it. It needs PyTorch.
train:
	$(MAKE) build FEATURES=train
	$(PYTHON) -m trainer loop target/training --games 3000 --nodes 200 --epochs 1 \
		--test-games 100 --test-nodes 2000

test:
	cargo test --locked --all-features -- $(TEST_FLAGS)

bench:
	$(NATIVE) cargo bench --locked

# `make fuzz-pgn` and so on. The inputs that it keeps, and any that fails, go to target/fuzzing.
fuzz-%:
	mkdir -p target/fuzzing/$*
	FUZZ_TARGET=$* RUSTFLAGS="$(COVERAGE)" cargo run --locked --profile fuzz --target $(HOST) \
		--package tension-fuzz --example fuzz -- target/fuzzing/$* tests/samples/fuzz/$* \
		-dict=fuzz/words.dict -artifact_prefix=target/fuzzing/$*- -timeout=10 -max_total_time=$(FUZZ_SECONDS)

clean:
	cargo clean
