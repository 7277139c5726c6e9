# `make` builds the trainer for this machine's GPU. `make cpu` builds it, and the tests' probe, to
# run on one CPU core. Both need OpenSSL's libcrypto, for the checksum of a net.

OUT := ../target/gpu
ARCH := native
HEADERS := $(wildcard *.h)

.PHONY: gpu cpu

gpu: $(OUT)/tension-gpu
cpu: $(OUT)/main $(OUT)/probe

$(OUT)/tension-gpu: main.cpp $(HEADERS)
	mkdir -p $(OUT)
	nvcc -x cu -std=c++20 -O3 -arch=$(ARCH) --extended-lambda --expt-relaxed-constexpr --use_fast_math $< -o $@ -lcrypto

$(OUT)/%: %.cpp $(HEADERS)
	mkdir -p $(OUT)
	$(CXX) -std=c++20 -O2 -fno-strict-aliasing -Wall -Wextra -Wno-parentheses -Werror $< -o $@ -lcrypto
