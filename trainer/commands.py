"""The command line. Each command yields the lines that it prints."""

import argparse
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from trainer import Refusal, engine, plan
from trainer.net import loop, self_play, training
from trainer.policy.training import DEFAULT_GAMES, Training

Command = Callable[[Namespace], Iterator[str]]
DEFAULTS = training.Options()


class StepParser(argparse.ArgumentParser):
    """Reads a line of a plan, where an error must name the line."""

    def error(self, message: str) -> NoReturn:
        raise Refusal(message)


def parser(
    kind: type[argparse.ArgumentParser] = argparse.ArgumentParser,
) -> argparse.ArgumentParser:
    main = kind(prog="python -m trainer", description="Trains Tension's net and its policies.")
    commands = main.add_subparsers(metavar="COMMAND", required=True)

    def add(name: str, run: Command, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=run)
        return command

    _loop_arguments(
        add("loop", _loop, "Play with the engine, train, test, and keep a net that wins")
    )
    _net_arguments(add("net", _net, "Train a net on folders of games"))
    _policy_arguments(add("policy", _policy, "Train the policies of the tension ordering"))
    _play_arguments(add("play", _play, "Play games with the GPU's small search"))
    _match_arguments(add("match", _match, "Compare two nets with the GPU's small search"))
    _rescale_arguments(add("rescale", _rescale, "Fit a net's scores to the search's margins"))
    if kind is not StepParser:
        _plan_arguments(add("plan", _plan, "Run a file of these commands in one process"))
    return main


def _integer(least: int, most: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        """Large numbers may be written as in 5e7."""
        if not least <= float(text) <= most or not float(text).is_integer():
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to {most}")
        return int(float(text))

    return integer


_count, _seed = _integer(1, 3_000_000_000), _integer(0, 65_535)


def fraction(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("expected a number from 0 to 1")
    return float(text)


def rate(text: str) -> float:
    if fraction(text) == 0:
        raise argparse.ArgumentTypeError("expected a number above 0")
    return float(text)


def net(text: str) -> Path:
    return engine.BUILT_IN_NET if text == "built-in" else Path(text)


def inputs(text: str) -> tuple[str, int]:
    name, _, units = text.partition("=")
    return name, int(units or 128)


def layers(text: str) -> list[int]:
    return [int(units) for units in text.split(",")]


def _option(
    command: argparse.ArgumentParser,
    usage: str,
    parse: Callable[[str], object],
    default: object,
    summary: str,
) -> None:
    """A `default` of `...` makes the option required."""
    flag, value = usage.split()
    shown = "" if default in (None, ...) else f" [default: {default}]"
    command.add_argument(
        flag,
        metavar=value,
        type=parse,
        default=default,
        required=default is ...,
        help=summary + shown,
    )


def _training_arguments(it: argparse.ArgumentParser) -> None:
    _option(it, "--epochs N", _count, DEFAULTS.epochs, "passes over the data")
    rates = f"{training.NEW_RATE} for a new net, or else {training.FURTHER_RATE}"
    _option(it, "--learning-rate RATE", rate, None, f"Adam's peak step [default: {rates}]")
    summary = "how far ahead a TD(λ) label looks on average; 0 is the search's score alone"
    _option(it, "--lookahead PLIES", _integer(0, 65_535), DEFAULTS.lookahead, summary)
    _option(it, "--result-share X", fraction, 0.0, "the share of the game's result in a label")
    _option(it, "--batch N", _count, None, "positions in a batch [default: 512 to 16384]")
    _option(it, "--seed N", _seed, 1, "decides the first weights, the batches and any games")
    _option(it, "--width N", _count, None, "hidden units a side: 128, 256, 384 or 512")
    summary = "add an optional input set that feeds so many units, or 128; may be repeated"
    it.add_argument("--inputs", metavar="SET[=N]", type=inputs, action="append", help=summary)
    _option(it, "--head N,M", layers, None, "add a head with hidden layers of these sizes")


def _options(it: Namespace) -> training.Options:
    return training.Options(
        it.epochs, it.learning_rate, it.lookahead, it.result_share, it.batch, it.seed
    )


def _net_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument("folders", metavar="DIR", type=Path, nargs="+", help="folders of games")
    _option(
        it, "--out FILE", Path, ..., "the net to write; FILE.checkpoint holds the run till then"
    )
    _option(it, "--from NET", net, None, "a file, or built-in, to grow [default: random weights]")
    _option(it, "--endings DIR", Path, None, "games from endgame tables, for 1 position in 40")
    it.add_argument("--no-field", action="store_true", help="show the net only the pieces")
    _training_arguments(it)


def _net(it: Namespace) -> Iterator[str]:
    growth = training.Growth(it.no_field, it.width, it.inputs or (), it.head)
    return training.train(it.folders, it.out, _options(it), vars(it)["from"], growth, it.endings)


def _loop_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument(
        "folder", metavar="DIR", type=Path, help="the folder for the games and the nets"
    )
    _option(it, "--generations N", _seed, 1, "generations in all")
    _option(it, "--from NET", net, None, "the net that a new loop starts from [default: built-in]")
    _option(it, "--games N", _count, 10_000, "games in each generation")
    _option(
        it, "--nodes N", _integer(20, 10**9), 500, "nodes a move, after which no iteration starts"
    )
    _option(it, "--syzygy PATH", str, None, "endgame tables to play the endings that they cover")
    it.add_argument("--four-men", action="store_true", help="start every game with four pieces")
    _option(it, "--test-games N", _count, 1000, "games of the new net against the best")
    _option(it, "--test-nodes N", _count, 5000, "nodes a move in those games")
    _training_arguments(it)


def _loop(it: Namespace) -> Iterator[str]:
    play = ["--games", it.games, "--nodes", it.nodes]
    play += ["--syzygy", it.syzygy] * bool(it.syzygy) + ["--four-men"] * it.four_men
    growth = training.Growth(False, it.width, it.inputs or (), it.head)
    run = loop.Loop(it.folder, play, _options(it), growth, it.test_games, it.test_nodes).run
    return run(it.generations, vars(it)["from"])


def _policy_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument("search", choices=["play", "depth", "mate"], help="the kind of search")
    summary = "output of `tension decisions` [default: sample new games]"
    it.add_argument("files", metavar="FILE", type=Path, nargs="*", help=summary)
    _option(it, "--out DIR", Path, ..., "the folder for the files of weights")
    it.add_argument("--replace", action="store_true", help="replace the policies in that folder")
    _option(it, "--from DIR", Path, None, "a folder with the policies to start from")
    defaults = ", ".join(f"{games} for {search}" for search, games in DEFAULT_GAMES.items())
    summary = f"games to sample, if no file is given [default: {defaults}]"
    _option(it, "--games N", _count, None, summary)
    _option(it, "--seed N", _seed, 1, "decides the games, the first weights and the batches")


def _policy(it: Namespace) -> Iterator[str]:
    return Training(it.search, it.out, it.seed, vars(it)["from"], it.replace).run(
        it.files, it.games
    )


def _play_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument("folder", metavar="DIR", type=Path, help="the folder for the games")
    _option(it, "--net NET", net, "built-in", "the net that plays")
    _option(
        it, "--nodes N", _integer(1, 10**6), 200, "nodes a move, after which no iteration starts"
    )
    _option(it, "--positions N", _count, ..., "the quiet positions that the folder is to hold")
    _option(it, "--seed N", _seed, ..., "decides the openings; give each folder its own")


def _play(it: Namespace) -> Iterator[str]:
    return self_play.play(it.folder, it.net, it.nodes, it.positions, it.seed)


def _match_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument("nets", metavar="NET", type=net, nargs=2, help="files, or built-in")
    _option(
        it, "--nodes N", _integer(1, 10**6), 50, "nodes a move, after which no iteration starts"
    )
    _option(it, "--games N", _integer(1, 10**6), 32_768, "games, which are all played at once")
    _option(it, "--seed N", _seed, 0, "decides the openings")


def _match(it: Namespace) -> Iterator[str]:
    return self_play.match(it.nets[0], it.nets[1], it.nodes, it.games, it.seed)


def _rescale_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument("net", metavar="NET", type=net, help="the net to rescale")
    it.add_argument("folder", metavar="DIR", type=Path, help="games to compare the scores on")
    _option(it, "--like NET", net, "built-in", "the net that the search's margins were tuned for")
    _option(it, "--out FILE", Path, ..., "the net to write")


def _rescale(it: Namespace) -> Iterator[str]:
    return training.rescale(it.net, it.folder, it.like, it.out)


def _plan_arguments(it: argparse.ArgumentParser) -> None:
    it.add_argument("file", metavar="FILE", type=Path, help="a command on each line")
    _option(it, "--out DIR", Path, ..., "the folder in which the commands run")
    _option(it, "--scale X", rate, 1.0, "multiplies the positions and games, to try a plan out")


def _plan(it: Namespace) -> Iterator[str]:
    return plan.run(it.file, it.out, it.scale, parser(StepParser))
