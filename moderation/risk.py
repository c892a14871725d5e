"""The one number that orders the queue."""

from inference.decoding import Prediction

# Where the model cannot say: behind what it flags, ahead of what it clears.
UNKNOWN_RISK = 0.5


def risk(prediction: Prediction, *, language_supported: bool) -> float:
    threatens = "threat" in (prediction.label.categories or ())
    value = prediction.offensive + prediction.hate + (prediction.offensive if threatens else 0)
    return value if language_supported else max(value, UNKNOWN_RISK)
