"""Random positions of an ending such as KQvKR, with either colour on either side."""

import random

import chess


def random_ending(name: str, chance: random.Random) -> chess.Board:
    while True:
        sides = chance.sample(name.split("v"), 2)
        letters = sides[0] + sides[1].lower()
        board = chess.Board.empty()
        board.turn = chance.choice(chess.COLORS)
        for letter, square in zip(letters, chance.sample(chess.SQUARES, len(letters)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        if board.is_valid() and any(board.legal_moves):
            return board
