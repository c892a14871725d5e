"""The one number that orders the queue."""

from inference.decoding import Prediction

# Where the model cannot say: behind what it flags, ahead of what it clears.
UNKNOWN_RISK = 0.5


def risk(prediction: Prediction, *, language_supported: bool) -> float:
    threats = [
        span.score or 0 for span in prediction.label.spans or () if span.category == "threat"
    ]
    value = prediction.offensive * (1 + max(threats, default=0)) + prediction.hate
    return value if language_supported else max(value, UNKNOWN_RISK)
