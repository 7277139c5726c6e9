"""The C++ code in gpu/, built for the GPU or the CPU. The structures mirror those of that code."""

import ctypes
import subprocess
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from typing import NamedTuple

import torch

from trainer import CHECKOUT, Refusal

MAX_HEAD_LAYERS = 4


@cache
def device() -> torch.device:
    """An empty CUDA_VISIBLE_DEVICES keeps the trainer on the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def _library() -> ctypes.CDLL:
    name = "library" if device().type == "cuda" else "cpu-library"
    if subprocess.run(["make", "--silent", "-C", CHECKOUT / "gpu", name], check=False).returncode:
        raise Refusal("cannot build the code in gpu/; it needs g++, and nvcc for a GPU")
    return ctypes.CDLL(str(CHECKOUT / "target" / "gpu" / f"{name}.so"))


def call(name: str, *arguments: object) -> None:
    """Tensors are passed by address."""
    function = getattr(_library(), f"tension_{name}")
    function.restype = c_char_p
    passed = (c_void_p(address(it)) if isinstance(it, torch.Tensor) else it for it in arguments)
    if cause := function(*passed):
        raise Refusal(f"{name} failed: {cause.decode()}")


def address(tensor: torch.Tensor) -> int:
    assert tensor.is_contiguous() and tensor.device.type == device().type
    return tensor.data_ptr()


class InputSet(NamedTuple):
    #: The rows of its table of weights,
    rows: int
    #: and the most that a side uses in one position.
    most: int


class _SetInfo(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("rows", c_int), ("most", c_int))


@cache
def input_sets() -> dict[str, InputSet]:
    """In the library's order: the pieces, the terms and then the optional sets."""
    sets = (_SetInfo * _library().tension_input_set_count())()
    _library().tension_input_sets(sets)
    return {it.name.decode(): InputSet(it.rows, it.most) for it in sets}


class SparseLayer(ctypes.Structure):
    _fields_ = (
        ("rows", c_void_p),
        ("count", c_size_t),
        ("most", c_int),
        ("units", c_int),
        ("width", c_int),
        ("table", c_void_p),
        ("sums", c_void_p),
    )


class Table(ctypes.Structure):
    _fields_ = (("shares", c_void_p), ("blocks", c_int))


class Dense(ctypes.Structure):
    _fields_ = (("weights", c_void_p), ("bias", c_void_p), ("inputs", c_int), ("outputs", c_int))


class Rules(ctypes.Structure):
    _fields_ = (
        ("nodes", c_int),
        ("is_match", ctypes.c_bool),
        ("samples", c_void_p),
        ("capacity", ctypes.c_uint64),
        ("samples_added", c_void_p),
        ("records", c_void_p),
        ("words_used", c_void_p),
        ("tally", c_void_p),
    )


@cache
def batch_structure() -> type[ctypes.Structure]:
    class Batch(ctypes.Structure):
        _fields_ = (
            ("rows", c_void_p * len(input_sets())),
            ("buckets", c_void_p),
            ("sees_field", c_int),
        )

    return Batch


@cache
def net_structure() -> type[ctypes.Structure]:
    class Net(ctypes.Structure):
        _fields_ = (
            ("tables", Table * len(input_sets())),
            ("bias", Table),
            ("output", Table),
            ("output_bias", c_void_p),
            ("head", Dense * MAX_HEAD_LAYERS),
            ("head_layers", c_int),
            ("sees_field", c_int),
        )

    return Net
