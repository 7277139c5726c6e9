// The tension field under the geometric ray rule, as in src/field/fast.rs.
#pragma once

#include "position.h"

// Where one side's pieces bear. Plane `i` holds bit `i` of each square's count.
struct Attacks {
    static constexpr int PLANES = 4;
    u64 planes[PLANES];
    u64 by_kind[PIECES];

    DEVICE void add(int piece, u64 squares) {
        by_kind[piece] |= squares;
        UNROLL for (u64& plane : planes) {
            const u64 carry = plane & squares;
            plane ^= squares;
            squares = carry;
        }
    }

    [[nodiscard]] DEVICE u64 several() const { return planes[1] | planes[2] | planes[3]; }
    [[nodiscard]] DEVICE u64 any() const { return planes[0] | several(); }

    [[nodiscard]] DEVICE int sum(u64 squares) const {
        int sum = 0;
        UNROLL for (int i = 0; i < PLANES; i++) sum += count(planes[i] & squares) << i;
        return sum;
    }

    [[nodiscard]] DEVICE u64 exceeds(const Attacks& other) const {
        u64 borrow = 0;
        UNROLL for (int i = 0; i < PLANES; i++) {
            borrow = (planes[i] & ~other.planes[i]) | (borrow & ~(planes[i] ^ other.planes[i]));
        }
        return borrow;
    }

    // By anything that is worth less than `piece`.
    [[nodiscard]] DEVICE u64 by_lesser(int piece) const {
        if (piece == PAWN || piece == KING) return 0;
        return by_kind[PAWN] | (piece >= ROOK ? by_kind[KNIGHT] | by_kind[BISHOP] : 0) |
               (piece == QUEEN ? by_kind[ROOK] : 0);
    }
};

struct Field {
    Attacks of[2];

    DEVICE explicit Field(const Board& board) : of{} {
        UNROLL for (int side = US; side <= THEM; side++) {
            const u64 ahead = forward(board.of(side, PAWN), side);
            of[side].add(PAWN, west(ahead));
            of[side].add(PAWN, east(ahead));
            of[side].add(KING, king_attacks(board.of(side, KING)));
            UNROLL for (int piece = KNIGHT; piece < KING; piece++) {
                for (u64 left = board.of(side, piece); left;) {
                    of[side].add(piece, attacks(piece, take(left), board.occupied()));
                }
            }
        }
    }

    [[nodiscard]] DEVICE u64 dominated_by(int side) const { return of[side].exceeds(of[side ^ 1]); }
};

// As much of the field as the search reads.
struct alignas(16) Threats {
    u64 ours, ours_twice;
    u64 theirs, by_pawn, by_minor, by_rook;

    DEVICE static Threats from(const Field& field) {
        const Attacks &us = field.of[US], &them = field.of[THEM];
        return {us.any(),
                us.several(),
                them.any(),
                them.by_lesser(KNIGHT),
                them.by_lesser(ROOK),
                them.by_lesser(QUEEN)};
    }

    [[nodiscard]] DEVICE u64 by_lesser(int piece) const {
        if (piece == PAWN || piece == KING) return 0;
        if (piece == QUEEN) return by_rook;
        return piece == ROOK ? by_minor : by_pawn;
    }
};
