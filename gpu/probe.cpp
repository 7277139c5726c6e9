// For tests, on the CPU: answers each FEN on standard input with its perft count at depth 3, and
// the score of a search that evaluates by material.

#include <iostream>

#include "games.h"

namespace {

constexpr int PERFT_DEPTH = 3, SEARCH_DEPTH = 6, PAWN_SCORE = 100;

Position parse(const std::string& pieces, const std::string& turn, const std::string& castling,
               const std::string& passed) {
    Position position{};
    int square = A8;
    for (const char letter : pieces) {
        if (letter == '/') square -= 16;
        else if (std::isdigit(letter)) square += letter - '0';
        else
            position.put(std::isupper(letter) ? US : THEM,
                         int(std::string("pnbrqk").find(char(std::tolower(letter)))),
                         bit(square++));
    }
    for (const char letter : castling) {
        if (letter != '-') position.castling |= 1 << std::string("KQkq").find(letter);
    }
    if (turn == "b") position = position.after_pass();
    if (passed != "-") position.en_passant = 40 + passed[0] - 'a';
    return position;
}

u64 perft(const Position& position, int depth) {
    const Threats threats = Threats::from(Field(position));
    if (has(threats.ours, position.king(THEM))) return 0;
    if (depth == 0) return 1;
    const History history{};
    ScoredMove moves[MAX_MOVES];
    MoveGenerator generator{position, threats, history, NO_MOVE, NO_MOVE, true, 0, moves};
    generator.generate();
    u64 leaves = 0;
    for (int i = 0; i < generator.length; i++)
        leaves += perft(position.after(move_in(moves[i])), depth - 1);
    return leaves;
}

int evaluate(Game& game) {
    Inputs inputs{};
    game.ask(inputs, 0);
    return PAWN_SCORE * game.search.positions[game.search.ply].material_lead();
}

void answer(const Position& position) {
    const auto game = std::make_unique<Game>();
    game->search.positions[0] = position;
    int score = 0;
    for (int depth = 1; depth <= SEARCH_DEPTH; depth++) {
        game->search.start_iteration(depth);
        while (!game->search.step(evaluate(*game), score)) {
        }
    }
    std::cout << perft(position, PERFT_DEPTH) << ' ' << score << '\n';
}

} // namespace

int main() {
    for (std::string pieces, turn, castling, passed;
         std::cin >> pieces >> turn >> castling >> passed;) {
        answer(parse(pieces, turn, castling, passed));
    }
}
