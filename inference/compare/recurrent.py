"""An LSTM, GRU or BiLSTM over word embeddings."""

from collections import Counter
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from inference.compare.fitting import Learner, fit_and_answer, recur
from inference.compare.methods import TEXT
from inference.compare.tasks import Answer
from inference.compare.text import prepare
from inference.compare.trial import Trial
from inference.compare.vectors import read_vectors

EMBEDDING_WIDTH = 128
UNKNOWN = 0


def answer(trial: Trial) -> list[Answer]:
    torch.manual_seed(trial.seed)
    return fit_and_answer(Recurrent(trial), trial)


class Recurrent(Learner):
    def __init__(self, trial: Trial) -> None:
        options = trial.options
        steps = {step: options[step] for step in TEXT}
        posts = [prepare(*post, **steps).split()[: options["tokens"]] for post in trial.posts]
        vectors = {}
        if options["vectors"]:
            language = Counter(post.language for post in trial.posts).most_common(1)[0][0]
            wanted = {word for words in posts for word in words}
            plain = partial(prepare, language=language, **steps)
            vectors = read_vectors(Path(options["vectors"]), wanted, plain)
        # Words that were met once stand in for those that will be new.
        met = Counter(word for words in posts[: len(trial.train)] for word in words)
        known = sorted({word for word, times in met.items() if times > 1} | vectors.keys())
        numbers = {word: number for number, word in enumerate(known, 1)}
        super().__init__([[numbers.get(w, UNKNOWN) for w in words] or [UNKNOWN] for words in posts])

        width = next(map(len, vectors.values()), EMBEDDING_WIDTH)
        table = 0.1 * torch.randn(len(known) + 1, width)
        for word, vector in vectors.items():
            table[numbers[word]] = torch.from_numpy(vector)
        self.embedding = nn.Embedding.from_pretrained(table, freeze=False)
        both_ways = trial.method == "bilstm"
        kind = nn.GRU if trial.method == "gru" else nn.LSTM
        self.layer = kind(width, options["width"], bidirectional=both_ways)
        self.dropout = nn.Dropout(options["dropout"])
        self.names, classes = trial.classes()
        self.classes = torch.from_numpy(classes)
        self.out = nn.Linear(options["width"] * (1 + both_ways), len(self.names))
        self.rates[self] = options["rate"]

    def forward(self, batch: list[int]) -> Tensor:
        words = self.dropout(self.embedding(self.padded(self.tokens, batch)))
        logits: Tensor = self.out(self.dropout(recur(self.layer, words, self.lengths(batch))[1]))
        return logits

    def loss(self, batch: list[int]) -> Tensor:
        return cross_entropy(self(batch), self.here(self.classes[batch]))

    def answers(self, batch: list[int]) -> list[str]:
        return [self.names[number] for number in self(batch).argmax(1).tolist()]
