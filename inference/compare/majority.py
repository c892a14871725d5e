"""The floor: every post gets the commonest class."""

import numpy as np

from inference.compare.trial import Trial


def answer(trial: Trial) -> list[str]:
    names, numbers = trial.classes()
    return [names[np.bincount(numbers).argmax()]] * len(trial.asked)
