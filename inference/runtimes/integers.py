"""Put an encoder's linear layers in 8-bit integers, with scales that are fixed beforehand.

A scale that followed each run's values would let posts in one batch shift each other's scores.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from inference.network import Network

# A few channels of a layer's input are 50 times the rest. This much of that goes to the weights.
SMOOTHING = 0.65
HEADROOM = 1.2  # for values beyond those that were seen
LARGEST_INPUT = 255
# Without VNNI, x86 adds the products of two neighbouring weights in 16 bits.
LARGEST_PAIR = 127


class Seen:
    """The range and the mean of each channel of a layer's input."""

    def __init__(self, layer: nn.Linear) -> None:
        self.low, self.high, self.total = torch.zeros(3, layer.in_features)
        self.rows = 0
        layer.register_forward_pre_hook(self._note)

    def _note(self, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        self.low, self.high = self.low.minimum(rows.amin(0)), self.high.maximum(rows.amax(0))
        self.total, self.rows = self.total + rows.sum(0), self.rows + len(rows)


class IntegerLinear(nn.Module):
    def __init__(self, layer: nn.Linear, seen: Seen) -> None:
        super().__init__()
        reach = seen.high.maximum(-seen.low).clamp(min=1e-6)
        spread = (reach / reach.median()).clamp(min=1) ** SMOOTHING
        low, high = (seen.low / spread).min() * HEADROOM, (seen.high / spread).max() * HEADROOM
        step = (high - low).clamp(min=1e-6) / LARGEST_INPUT
        self.factors = 1 / (spread * step)  # (inputs,)
        self.zero = (-low / step).round().to(torch.uint8)

        exact = layer.weight / self.factors  # (outputs, inputs)
        pairs = (exact + exact.roll(1, 1)).abs().maximum(exact.abs())
        self.scales = pairs.amax(1).clamp(min=1e-12) / LARGEST_PAIR
        rounded = (exact / self.scales[:, None]).round()
        self.weights = rounded.T.to(torch.int8).contiguous()
        # What rounding takes from the average input is given back in the bias.
        lost = (exact - rounded * self.scales[:, None]) @ (seen.total / seen.rows * self.factors)
        self.bias = lost if layer.bias is None else lost + layer.bias

    def forward(self, inputs: Tensor) -> Any:
        return Product.apply(inputs * self.factors, self.zero, self.weights, self.scales, self.bias)


class Product(torch.autograd.Function):
    """`symbolic` is `forward` in ONNX Runtime's operators."""

    @staticmethod
    def forward(
        context: Any, inputs: Tensor, zero: Tensor, weights: Tensor, scales: Tensor, bias: Tensor
    ) -> Tensor:
        rounded = (inputs.round() + zero).clamp(0, LARGEST_INPUT) - zero
        return rounded @ weights.float() * scales + bias

    @staticmethod
    def symbolic(graph: Any, inputs: Any, zero: Any, weights: Any, scales: Any, bias: Any) -> Any:
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        no_shift = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        rounded = graph.op("QuantizeLinear", inputs, one, zero)
        operands = rounded, weights, one, scales, zero, no_shift, bias
        product = graph.op("com.microsoft::MatMulIntegerToFloat", *operands)
        sizes = [None] * (inputs.type().dim() - 1) + bias.type().sizes()
        return product.setType(inputs.type().with_sizes(sizes))


@torch.no_grad()
def quantise(network: Network, examples: Iterable[Sequence[Tensor]]) -> None:
    layers = {
        name: (layer, Seen(layer))
        for name, layer in network.encoder.named_modules()
        if isinstance(layer, nn.Linear)
    }
    for inputs in examples:
        network(*inputs)
    for name, (layer, seen) in layers.items():
        if seen.rows:
            network.encoder.set_submodule(name, IntegerLinear(layer, seen))
