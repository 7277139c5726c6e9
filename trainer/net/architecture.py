"""The net. The order in which its weights are declared is their order in its file."""

from torch import Tensor, nn

from trainer import library
from trainer.layers import Weights, floor, sum_rows
from trainer.net.inputs import Inputs
from trainer.net.shape import BLOCK, LANES, Shape

BUCKETS = 8
#: The integers that stand for 1.
HIDDEN_ONE, OUTPUT_ONE, ACTIVATION_ONE, HEAD_WEIGHT_ONE = 255, 128, 128, 64
#: The product of two units, divided by this, is an activation.
PRODUCT_DIVISOR = 512


def table(name: str, units: int) -> Weights:
    """The first layer's weights for one input set."""
    if name == "pieces":  # By kind, state, colour, rank and file.
        return Weights(7, 8, 2, 8, 8, units, shared_along=[(3, 4), (1, 4), (1,)])
    if name == "terms":  # By term, band of four values and value.
        return Weights(24, 16, 4, units, shared_along=[(2,)])
    bitboards = library.input_sets()[name].rows // 64
    return Weights(bitboards, 8, 8, units, shared_along=[(1, 2), (2,)])


def in_bucket(values: Tensor, buckets: Tensor) -> Tensor:
    """From a row of `values` for every bucket, the part for each position's own."""
    by_bucket = values.view(len(values), BUCKETS, -1)
    return by_bucket.take_along_dim(buckets.view(-1, 1, 1), 1).squeeze(1)


class Dense(nn.Module):
    """A layer with separate weights for each bucket."""

    def __init__(self, outputs: int, *inputs: int) -> None:
        super().__init__()
        self.weights = Weights(BUCKETS, outputs, *inputs, shared_along=[(0,)])
        self.bias = Weights(BUCKETS, outputs, shared_along=[(0,)])

    def forward(self, inputs: Tensor, buckets: Tensor) -> Tensor:
        weights, bias = self.weights().flatten(2).flatten(0, 1), self.bias().flatten()
        return in_bucket(nn.functional.linear(inputs, weights, bias * ACTIVATION_ONE), buckets)


class Net(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.tables = nn.ModuleDict({it: table(it, units) for it, units in shape.tables().items()})
        self.bias = Weights(shape.width)
        self.output = Weights(BUCKETS, 2, shape.width, shared_along=[(0,)])
        self.output_bias = Weights(LANES)
        inputs = [(2, shape.width // 2), *((units,) for units in shape.head)]
        layers = zip([*shape.head, 1], inputs, strict=True) if shape.head else ()
        self.head = nn.ModuleList(Dense(outputs, *sizes) for outputs, sizes in layers)

    def forward(self, inputs: Inputs) -> Tensor:
        """For each position, the logarithm of the odds that the side to move scores."""
        return self.dense_layers(self.sparse_layer(inputs), inputs.buckets)

    def sparse_layer(self, inputs: Inputs) -> Tensor:
        tables = [(it().flatten(0, -2), inputs.rows[name]) for name, it in self.tables.items()]
        return sum_rows(self.bias(), *tables)

    def dense_layers(self, sums: Tensor, buckets: Tensor) -> Tensor:
        units = nn.functional.hardtanh(sums, 0, HIDDEN_ONE)
        weights = self.output().flatten(1) / (HIDDEN_ONE * OUTPUT_ONE)
        output = nn.functional.linear(
            units.square().flatten(1), weights, self.output_bias()[:BUCKETS]
        )
        logits = in_bucket(output, buckets) / HIDDEN_ONE
        if self.head:
            first, second = units.view(len(units), 2, -1, 2, BLOCK // 2).unbind(3)
            values = floor(first * second / PRODUCT_DIVISOR).flatten(1)
            *hidden, last = self.head
            for layer in hidden:
                values = floor(layer(values, buckets) / HEAD_WEIGHT_ONE)
                values = values.clamp(0, ACTIVATION_ONE - 1)
            logits = logits + last(values, buckets) / (ACTIVATION_ONE * HEAD_WEIGHT_ONE)
        return logits.squeeze(1)

    def weights(self) -> dict[str, Weights]:
        return {name: it for name, it in self.named_modules() if isinstance(it, Weights)}
