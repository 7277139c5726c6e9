# The trainer builds `library` or `cpu-library` for itself. `probe` is for the tests.

OUT := ../target/gpu
ARCH := native
HEADERS := $(wildcard *.h)
NVCC := nvcc -x cu -std=c++20 -O3 -arch=$(ARCH) --extended-lambda --expt-relaxed-constexpr --use_fast_math
CPU := $(CXX) -std=c++20 -fno-strict-aliasing -Wall -Wextra -Wno-parentheses -Werror

.PHONY: library cpu-library probe

library: $(OUT)/library.so
cpu-library: $(OUT)/cpu-library.so
probe: $(OUT)/probe

$(OUT)/library.so: library.cpp $(HEADERS) | $(OUT)
	$(NVCC) -shared -Xcompiler -fPIC $< -o $@

$(OUT)/cpu-library.so: library.cpp $(HEADERS) | $(OUT)
	$(CPU) -O3 -march=native -shared -fPIC $< -o $@

$(OUT)/probe: probe.cpp $(HEADERS) | $(OUT)
	$(CPU) -O2 $< -o $@

$(OUT):
	mkdir -p $@
