// The positions to learn from, and their labels.
#pragma once

#include "net.h"

// From this score on, in centipawns, a game is as good as over.
constexpr int DECIDED = 1000;
// How many plies ahead a label looks, on average.
constexpr float HINDSIGHT = 8;

// Points are for the side to move.
struct Sample {
    Board board;
    // The search's score by TD(λ), as in src/train/net/labels.rs.
    float label;
    float result;
};

// One ply of a game that is not yet labelled.
struct Turn {
    Board board;
    i16 score;
    // The static score means little in check, before a capture or promotion, or with the game
    // decided.
    bool is_quiet;
};

// A ring, in which the newest samples take the place of the oldest.
struct Samples {
    Sample* ring;
    u64 capacity;
    u64* added;

    // `result` is for the side to move after the last turn.
    DEVICE void add_game(const Turn* turns, int length, float result) const {
        int quiet = 0;
        for (int ply = 0; ply < length; ply++) quiet += int(turns[ply].is_quiet);
        u64 place = fetch_add(*added, quiet) % capacity;
        float label = result;
        for (int ply = length - 1; ply >= 0; ply--) {
            const float own = logistic(float(turns[ply].score) / CENTIPAWNS);
            label = own + HINDSIGHT / (HINDSIGHT + 1) * (1 - label - own);
            result = 1 - result;
            if (!turns[ply].is_quiet) continue;
            ring[place] = {turns[ply].board, label, result};
            place = place + 1 == capacity ? 0 : place + 1;
        }
    }
};

class SampleStore {
  public:
    explicit SampleStore(u64 capacity) : capacity(capacity), ring(capacity) {}

    [[nodiscard]] Samples samples() const { return {ring.get(), capacity, added.get()}; }
    [[nodiscard]] u64 total() const { return added.read(); }

  private:
    u64 capacity;
    Buffer<Sample> ring;
    Buffer<u64> added;
};
