// Loops and memory on the GPU. Built without CUDA, the same code runs on one CPU core.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>

using std::size_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;

constexpr int WARP = 32;

// Four floats, which the GPU adds to memory in one instruction.
struct alignas(16) Quad {
    float at[4];
};

#ifdef __CUDACC__

#define KERNEL __device__
#define DEVICE __device__ __forceinline__
#define ANYWHERE __host__ __device__
#define UNROLL _Pragma("unroll")

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

constexpr int BLOCK = 128;

template <class Body> __global__ void __launch_bounds__(BLOCK, 4) run(size_t count, Body body) {
    const size_t index = size_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (index < count) body(index);
}

// Loops of one stream run in order, and those of different streams side by side. All of them keep
// their order with work on the default stream, which is where PyTorch runs.
constexpr int STREAMS = 4;

inline cudaStream_t streams[STREAMS];

template <class Body> void for_each(size_t count, Body body, int stream = 0) {
    if (count == 0) return;
    if (!streams[stream]) check(cudaStreamCreate(&streams[stream]));
    run<<<(count + BLOCK - 1) / BLOCK, BLOCK, 0, streams[stream]>>>(count, body);
    check(cudaGetLastError());
}

inline void* allocate(size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    check(cudaMemset(memory, 0, bytes));
    return memory;
}

inline void release(void* memory) { cudaFree(memory); }

inline void synchronise() { check(cudaDeviceSynchronize()); }

// It waits for every loop that has been started.
inline void transfer(void* to, const void* from, size_t bytes) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

DEVICE u64 fetch_add(u64& total, u64 amount) {
    return atomicAdd(reinterpret_cast<unsigned long long*>(&total), amount);
}

DEVICE void add(double& total, double amount) { atomicAdd(&total, amount); }

DEVICE void add(Quad& total, Quad amount) {
#if __CUDA_ARCH__ >= 900
    const float* at = amount.at;
    atomicAdd(reinterpret_cast<float4*>(&total), make_float4(at[0], at[1], at[2], at[3]));
#else
    for (int i = 0; i < 4; i++) atomicAdd(&total.at[i], amount.at[i]);
#endif
}

// Every lane of a warp must call it.
DEVICE void store_warp_sum(int& total, int lane, int amount) {
    const int sum = __reduce_add_sync(~0U, amount);
    if (lane == 0) total = sum;
}

DEVICE int count(u64 bits) { return __popcll(bits); }
DEVICE int highest(u64 bits) { return 63 - __clzll(bits); }
DEVICE u64 reversed(u64 bits) { return __brevll(bits); }
DEVICE u32 odd_bytes(u32 word) { return __byte_perm(word, 0, 0x4341); }
DEVICE u32 dot_bytes(u32 left, u32 right, u32 total) { return __dp4a(left, right, total); }
DEVICE u64 bytes_swapped(u64 bits) {
    return u64{__byte_perm(u32(bits), 0, 0x0123)} << 32 | __byte_perm(u32(bits >> 32), 0, 0x0123);
}

#else

#define KERNEL
#define DEVICE inline
#define ANYWHERE
#define UNROLL

constexpr int STREAMS = 1;

template <class Body> void for_each(size_t count, Body body, int /*stream*/ = 0) {
    for (size_t index = 0; index < count; index++) body(index);
}

inline void* allocate(size_t bytes) {
    void* memory = std::calloc(bytes, 1);
    if (!memory) throw std::runtime_error("out of memory");
    return memory;
}

inline void release(void* memory) { std::free(memory); }
inline void synchronise() {}
inline void transfer(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }

inline u64 fetch_add(u64& total, u64 amount) { return (total += amount) - amount; }
inline void add(double& total, double amount) { total += amount; }

inline void add(Quad& total, Quad amount) {
    for (int i = 0; i < 4; i++) total.at[i] += amount.at[i];
}

inline void store_warp_sum(int& total, int lane, int amount) {
    total = lane == 0 ? amount : total + amount;
}

inline int count(u64 bits) { return __builtin_popcountll(bits); }
inline int highest(u64 bits) { return 63 - __builtin_clzll(bits); }
inline u32 odd_bytes(u32 word) { return word >> 8 & 0x00ff00ff; }
inline u64 bytes_swapped(u64 bits) { return __builtin_bswap64(bits); }

inline u32 dot_bytes(u32 left, u32 right, u32 total) {
    for (int shift = 0; shift < 32; shift += 8)
        total += (left >> shift & 255) * (right >> shift & 255);
    return total;
}

inline u64 reversed(u64 bits) {
    bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
    bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
    return bytes_swapped((bits >> 4 & 0x0f0f0f0f0f0f0f0f) | (bits & 0x0f0f0f0f0f0f0f0f) << 4);
}

#endif

// An array in the GPU's memory, which starts as zeros.
template <class T> class Buffer {
  public:
    explicit Buffer(size_t length = 1)
        : memory(static_cast<T*>(allocate(length * sizeof(T))), release) {}

    [[nodiscard]] T* get() const { return memory.get(); }

    void write(const T* values, size_t length = 1) { transfer(get(), values, length * sizeof(T)); }

  private:
    std::unique_ptr<T, void (*)(void*)> memory;
};

// Those of the standard library take references, which a kernel cannot have to a constant.
template <class T> DEVICE T lesser(T a, T b) { return a < b ? a : b; }
template <class T> DEVICE T greater(T a, T b) { return a > b ? a : b; }
template <class T> DEVICE T clamped(T value, T low, T high) {
    return lesser(greater(value, low), high);
}

DEVICE u64 scrambled(u64 bits) {
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

struct Random {
    u64 state;

    DEVICE int below(int limit) { return int((scrambled(++state) >> 32) * limit >> 32); }
};
