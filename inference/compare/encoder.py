"""Fine-tune a pretrained encoder as the papers do: on the plain text, with one small head."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from annotations.label import Span
from inference.compare.errors import CompareError
from inference.compare.fitting import Learner, fit_and_answer, recur
from inference.compare.tagging import UNKNOWN, Tags, first_tokens
from inference.compare.tasks import Answer, Spans
from inference.compare.trial import Trial
from inference.training.pretrained import load_encoder

HEAD_RATE = 1e-3
# Divided by an encoder's width, this gives its usual rate: 4e-5 for BERT.
RATE_BY_WIDTH = 0.03
LORA_HASTE = 5
FEWEST_TOKENS = 3  # two only mark a text's ends


def answer(trial: Trial) -> Sequence[Answer]:
    torch.manual_seed(trial.seed)
    if not isinstance(trial.task, Spans):
        return fit_and_answer(Classifier(trial), trial)
    schemes = [Tags(), Tags(trial.task.categories)][: 1 + bool(trial.task.categories)]
    if trial.options["tags"] == "together":
        return fit_and_answer(Tagger(trial, schemes), trial)
    apart = [fit_and_answer(Tagger(trial, [tags]), trial) for tags in schemes]
    return [sum(parts, ()) for parts in zip(*apart, strict=True)]


def _check_tokens(tokens: int, encoder: Any) -> None:
    # RoBERTa's positions begin after its padding token's number.
    unused = getattr(getattr(encoder, "embeddings", None), "padding_idx", -1) + 1
    most = getattr(encoder.config, "max_position_embeddings", 512) - unused
    if not FEWEST_TOKENS <= tokens <= most:
        raise CompareError(f"tokens must be from {FEWEST_TOKENS} to {most} for this encoder.")


class Tuned(Learner):
    def __init__(self, trial: Trial, texts: Sequence[str], outputs: int) -> None:
        options = trial.options
        encoder, tokenizer = load_encoder(options["name"], options["layers"])
        _check_tokens(options["tokens"], encoder)
        tokenizer.no_padding()
        tokenizer.enable_truncation(options["tokens"])
        encodings = tokenizer.encode_batch(list(texts))
        # Most of a multilingual vocabulary is never met, and would only slow the optimiser.
        met = sorted({token for encoding in encodings for token in encoding.ids})
        numbers = {token: number for number, token in enumerate(met)}
        super().__init__([[numbers[token] for token in each.ids] for each in encodings])
        self.encodings = encodings
        table = encoder.get_input_embeddings().weight[met].detach()
        encoder.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False))
        encoder.pooler = None
        width = encoder.config.hidden_size
        rate = RATE_BY_WIDTH / width
        if options["lora"]:
            from peft import LoraConfig, inject_adapter_in_model

            config = LoraConfig(r=options["lora"], target_modules="all-linear", use_rslora=True)
            encoder, rate = inject_adapter_in_model(config, encoder), rate * LORA_HASTE
        self.encoder = encoder
        self.rates[encoder] = options["rate"] or rate
        self.layer = None
        if kind := {"bigru": nn.GRU, "bilstm": nn.LSTM}.get(options["head"]):
            self.layer = kind(width, options["width"], bidirectional=True)
            self.rates[self.layer], width = HEAD_RATE, 2 * options["width"]
        self.out = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, outputs))
        self.rates[self.out] = HEAD_RATE

    def forward(self, batch: list[int]) -> tuple[Tensor, Tensor]:
        """Each token's features (B, T, F), and each post's (B, F)."""
        tokens, lengths = self.padded(self.tokens, batch), self.lengths(batch)
        mask = self.here(torch.arange(tokens.shape[1]) < lengths[:, None])
        # As embeddings, since a renumbered token could be taken for padding.
        embedded = self.encoder.get_input_embeddings()(tokens)
        states = self.encoder(inputs_embeds=embedded, attention_mask=mask)[0]
        return recur(self.layer, states, lengths) if self.layer else (states, states[:, 0])


class Classifier(Tuned):
    def __init__(self, trial: Trial) -> None:
        texts = [post.text for post in trial.posts]
        if trial.options["hashtags"]:
            from inference.compare.hashtags import split_hashtags

            texts = [split_hashtags(*post) for post in trial.posts]
        names, classes = trial.classes()
        super().__init__(trial, texts, len(names))
        self.names, self.classes = names, torch.from_numpy(classes)
        self.contrast, self.weight = None, trial.options["weight"]
        if trial.options["loss"] == "dual":
            from pytorch_metric_learning.losses import SupConLoss

            self.contrast = SupConLoss(trial.options["temperature"])

    def loss(self, batch: list[int]) -> Tensor:
        features, classes = self(batch)[1], self.here(self.classes[batch])
        loss = cross_entropy(self.out(features), classes)
        if self.contrast:
            with torch.autocast(features.device.type, enabled=False):
                loss = loss + self.weight * self.contrast(features.float(), classes)
        return loss

    def answers(self, batch: list[int]) -> list[str]:
        return [self.names[number] for number in self.out(self(batch)[1]).argmax(1).tolist()]


class Tagger(Tuned):
    """A word is tagged at its first token."""

    def __init__(self, trial: Trial, schemes: Sequence[Tags]) -> None:
        texts, sizes = [post.text for post in trial.posts], [tags.size for tags in schemes]
        super().__init__(trial, texts, sum(sizes))
        self.schemes, self.sizes = schemes, sizes
        self.words = list(map(first_tokens, texts, self.encodings, strict=True))
        self.wanted = []  # for each training post, (T, schemes)
        for example, tokens, words in zip(trial.train, self.tokens, self.words, strict=False):
            wanted = torch.full((len(tokens), len(schemes)), UNKNOWN)
            for column, tags in enumerate(schemes):
                own = tags.encode(list(words.values()), example.label.spans or ())
                wanted[list(words), column] = torch.tensor(own, dtype=torch.long)
            self.wanted.append(wanted)

    def loss(self, batch: list[int]) -> Tensor:
        wanted = self.padded(self.wanted, batch, UNKNOWN).flatten(0, 1)
        losses = [
            cross_entropy(logits.flatten(0, 1), own, reduction="sum")
            / (own != UNKNOWN).sum().clamp(min=1)
            for logits, own in zip(self._logits(batch), wanted.T, strict=True)
        ]
        return torch.stack(losses).sum()

    def answers(self, batch: list[int]) -> list[tuple[Span, ...]]:
        found: list[tuple[Span, ...]] = [()] * len(batch)
        for tags, logits in zip(self.schemes, self._logits(batch), strict=True):
            for row, best in enumerate(logits.argmax(2).tolist()):
                words = self.words[batch[row]]
                found[row] += tags.decode(list(words.values()), [best[token] for token in words])
        return found

    def _logits(self, batch: list[int]) -> Sequence[Tensor]:
        return torch.split(self.out(self(batch)[0]), self.sizes, 2)
