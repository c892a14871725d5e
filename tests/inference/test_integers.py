import pytest
import torch

from inference.runtimes.integers import LARGEST_INPUT, IntegerLinear, Seen


@pytest.fixture
def layers():
    """One channel of the input is 60 times the rest, and one is always zero."""
    torch.manual_seed(0)
    exact, inputs = torch.nn.Linear(64, 256).requires_grad_(False), torch.randn(500, 64)
    inputs[:, 3] *= 60
    inputs[:, 5] = exact.weight[:, 3] = 0
    seen = Seen(exact)
    return exact(inputs), IntegerLinear(exact, seen), inputs


def test_an_outlying_channel_does_not_drown_the_rest(layers):
    wanted, rounded, inputs = layers
    assert (rounded(inputs) - wanted).std() < 0.05 * wanted.std()


def test_no_two_neighbouring_products_overflow_16_bits(layers):
    weights = layers[1].weights.int()
    assert (weights[1:] + weights[:-1]).abs().max() * LARGEST_INPUT < 2**15
    assert weights.abs().max() > 64
