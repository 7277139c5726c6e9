// Many games at once. Each step takes every game's search on by one node.
#pragma once

#include "inputs.h"
#include "record.h"
#include "search.h"
#include "starts.h"

// An iteration is abandoned at this many times the nodes of a move.
constexpr int NODE_OVERRUN = 4;
// A game is won once it has looked decided for so many plies. It is drawn once the score has been
// level for so many with no capture or pawn move, or at the greatest length.
constexpr int DECIDED_PLIES = 4, LEVEL = 25, LEVEL_PLIES = 16, MAX_PLIES = 300;
// With so few pieces the score stands as the result, since the net learns them from the tables.
constexpr int TABLE_PIECES = 4;

struct Tally {
    u64 games, nodes, moves;
    // Of the first net, and their squares.
    double points, squares;
};

struct Rules {
    // No iteration starts after this many.
    int nodes;
    // In a match each thread plays one game, and no samples are kept.
    bool is_match;
    Samples samples;
    // Without a buffer, the games are not recorded.
    Records records;
    Tally* tally;
};

struct Game {
    Search search;
    int opening_plies, length, decided_plies, level_plies;
    // Of the last whole iteration.
    Move best_move;
    int score;
    u64 nodes;
    u8 net;
    bool is_over;
    // The record begins at the first turn that is not in check, since a random start may be in a
    // check that no move could have given, which the engine would refuse.
    int unrecorded_plies;
    Position record_start;
    Turn turns[MAX_PLIES];

    DEVICE void start() {
        const Start start = random_start(search.random);
        search.positions[0] = start.position;
        search.game_ply = length = unrecorded_plies = decided_plies = level_plies = 0;
        opening_plies = start.plies, search.noise = start.noise;
        nodes = 0;
        start_search();
    }

    DEVICE void start_search() {
        if (search.game_ply >= opening_plies) search.noise = 0;
        search.nodes = 0, search.stack[0].best_move = best_move = NO_MOVE;
        search.start_iteration(1);
    }

    DEVICE void step(const Rules& rules, int net_score) {
        int found = 0;
        if (search.step(net_score, found)) {
            best_move = search.stack[0].best_move, score = found;
            const bool goes_deeper = best_move != NO_MOVE && search.noise == 0 &&
                                     search.nodes < rules.nodes && search.root_depth < MAX_PLY &&
                                     -DECISIVE < score && score < DECISIVE;
            if (goes_deeper) return search.start_iteration(search.root_depth + 1);
        } else if (search.nodes < NODE_OVERRUN * rules.nodes || search.root_depth == 1) {
            return;
        }
        float result = 0;
        if (!play_move(rules, result)) return start_search();
        finish(rules, result);
        if (!is_over) start();
    }

    // Returns true if the game is over, with its `result` for the side to move.
    DEVICE bool play_move(const Rules& rules, float& result) {
        const Position position = search.positions[0];
        result = logistic(float(score) / CENTIPAWNS);
        if (best_move == NO_MOVE || count(position.occupied()) <= TABLE_PIECES) return true;
        const int size = greater(score, -score);
        if (search.noise == 0) {
            const bool agrees = length > 0 && (turns[length - 1].score < 0) == (score > 0);
            decided_plies = size < DECIDED ? 0 : 1 + (agrees ? decided_plies : 0);
            level_plies = size > LEVEL || position.halfmove_clock == 0 ? 0 : level_plies + 1;
            if (decided_plies == DECIDED_PLIES || level_plies == LEVEL_PLIES ||
                length == MAX_PLIES) {
                result = decided_plies == DECIDED_PLIES ? float(score > 0) : 0.5F;
                return true;
            }
            const bool is_quiet =
                size < DECIDED && !search.stack[0].in_check && position.is_quiet(best_move);
            if (length == unrecorded_plies) {
                record_start = position;
                unrecorded_plies += int(search.stack[0].in_check);
            }
            turns[length++] = {position, i16(score), is_quiet, record_move(position, best_move)};
            nodes += search.nodes;
        }
        search.positions[0] = position.after(best_move);
        search.game_ply++;
        net ^= u8(rules.is_match);
        search.salt = scrambled(net);
        return false;
    }

    DEVICE void finish(const Rules& rules, float result) {
        if (length == 0) return;
        const double points = net == 0 ? result : 1 - result;
        fetch_add(rules.tally->nodes, nodes), fetch_add(rules.tally->moves, length);
        add(rules.tally->points, points), add(rules.tally->squares, points * points);
        fetch_add(rules.tally->games, 1);
        is_over = rules.is_match;
        if (rules.is_match) return;
        rules.samples.add_game(turns, length, result);
        if (rules.records.words && length > unrecorded_plies) {
            rules.records.add_game(record_start, turns + unrecorded_plies,
                                   length - unrecorded_plies, result);
        }
    }

    // Readies the search's new node for the net.
    DEVICE void ask(Inputs& inputs, u32 sets) {
        const Position position = search.positions[search.ply];
        const Field field(position);
        search.key_at(search.ply) = position.key();
        search.threats = Threats::from(field);
        inputs.net = net;
        // The search has no use for the score of a position that is illegal or in check.
        const bool is_king_attacked = has(search.threats.ours, position.king(THEM)) ||
                                      has(search.threats.theirs, position.king(US));
        if (is_over || is_king_attacked) inputs.piece_count = 0;
        else read_inputs(inputs, position, field, sets);
    }
};

struct Games {
    size_t length;
    Buffer<Game> games;
    Buffer<Inputs> inputs;

    // `length` is rounded up to share out evenly.
    Games(size_t wanted, u64 seed, bool is_match)
        : length((wanted + STREAMS - 1) / STREAMS * STREAMS), games(length), inputs(length) {
        start(seed, is_match);
    }

    void start(u64 seed, bool is_match) const {
        for_each(length,
                 [seed, is_match, all = games.get(), asked = inputs.get()] KERNEL(size_t index) {
                     Game& game = all[index];
                     game.search.random.state = scrambled(scrambled(seed) + index);
                     game.net = is_match ? index % 2 : 0;
                     game.start();
                     game.ask(asked[index], ALL_SETS);
                 });
    }

    // The searches wait for memory and the net does not, so several streams keep the GPU fuller.
    template <class Nets> void advance(const Rules& rules, const Nets& nets, int steps) const {
        const size_t share = length / STREAMS;
        for (int step = 0; step < steps * STREAMS; step++) {
            const int stream = step % STREAMS;
            Game* these = games.get() + stream * share;
            Inputs* asked = inputs.get() + stream * share;
            nets.run(asked, share, stream);
            const auto step_game = [=] KERNEL(size_t index) {
                Game& game = these[index];
                if (game.is_over) return;
                game.step(rules, int(nets.logit(asked[index]) * CENTIPAWNS));
                game.ask(asked[index], nets.sets);
            };
            for_each(share, step_game, stream);
        }
    }
};
