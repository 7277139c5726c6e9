// Sets of squares, and the squares that pieces bear on. Nothing is looked up: on a GPU, arithmetic
// is cheaper than memory.
#pragma once

#include "device.h"

// We move up the board, and they move down.
enum Side : u8 { US, THEM };
enum Piece : u8 { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, PIECES };

constexpr u64 ALL = ~u64{0};
constexpr u64 FILE_A = 0x0101010101010101, FILE_H = FILE_A << 7;
constexpr u64 RANK_1 = 0xff, RANK_3 = RANK_1 << 16, RANK_8 = RANK_1 << 56;

DEVICE u64 bit(int square) { return u64{1} << square; }
DEVICE bool has(u64 squares, int square) { return (squares >> square & 1) != 0; }

DEVICE int take(u64& squares) {
    const int square = highest(squares);
    squares ^= bit(square);
    return square;
}

DEVICE u64 forward(u64 squares, int side) { return side == US ? squares << 8 : squares >> 8; }
DEVICE u64 west(u64 squares) { return (squares & ~FILE_A) >> 1; }
DEVICE u64 east(u64 squares) { return (squares & ~FILE_H) << 1; }
DEVICE u64 beside(u64 squares) { return west(squares) | east(squares); }
DEVICE u64 seen_by(u64 squares, int side) { return side == US ? squares : bytes_swapped(squares); }

DEVICE u64 ahead_of(u64 squares, int side) {
    u64 span = forward(squares, side);
    UNROLL for (int by = 8; by <= 32; by *= 2) span |= side == US ? span << by : span >> by;
    return span;
}

DEVICE u64 pawn_attacks(u64 pawns, int side) { return beside(forward(pawns, side)); }

DEVICE u64 knight_attacks(u64 knights) {
    const u64 one = beside(knights), two = west(west(knights)) | east(east(knights));
    return one << 16 | one >> 16 | two << 8 | two >> 8;
}

DEVICE u64 king_attacks(u64 king) {
    const u64 row = king | beside(king);
    return (row | row << 8 | row >> 8) ^ king;
}

// Hyperbola quintessence: a subtraction borrows as far as the first blocker.
DEVICE u64 line_attacks(int from, u64 line, u64 occupied) {
    line ^= bit(from);
    const u64 blockers = occupied & line;
    return ((blockers - bit(from)) ^ reversed(reversed(blockers) - bit(63 - from))) & line;
}

DEVICE u64 raised(u64 line, int ranks) {
    return ranks >= 0 ? line << 8 * ranks : line >> -8 * ranks;
}

DEVICE u64 bishop_attacks(int from, u64 occupied) {
    const int file = from & 7, rank = from >> 3;
    return line_attacks(from, raised(0x8040201008040201, rank - file), occupied) |
           line_attacks(from, raised(0x0102040810204080, rank + file - 7), occupied);
}

DEVICE u64 rook_attacks(int from, u64 occupied) {
    return line_attacks(from, FILE_A << (from & 7), occupied) |
           line_attacks(from, RANK_1 << (from & 56), occupied);
}

// Of anything but a pawn.
DEVICE u64 attacks(int piece, int from, u64 occupied) {
    if (piece == KNIGHT) return knight_attacks(bit(from));
    if (piece == KING) return king_attacks(bit(from));
    return (piece != ROOK ? bishop_attacks(from, occupied) : 0) |
           (piece != BISHOP ? rook_attacks(from, occupied) : 0);
}
