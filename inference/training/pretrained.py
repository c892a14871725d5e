"""Start a model from a pretrained encoder, cut down to what our three languages need."""

import json
from collections import Counter
from collections.abc import Sequence

import regex
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from annotations.taxonomy import Taxonomy
from inference.network import Network
from inference.reader import Reader
from inference.spec import Spec
from inference.training.lessons import Lesson
from inference.training.loop import Model

VOCABULARY_SIZE = 48_000
_IS_OUR_CHARACTER = regex.compile(r"▁?[\p{Latin}\p{Arabic}\p{Common}]").fullmatch
_IS_OUR_PIECE = regex.compile(r"▁?(?:[a-zçğıöşü]+|[\u0621-\u064a]+)").fullmatch
_SPECIAL_TOKENS = 4  # start, padding, end and unknown come first


def from_pretrained(name: str, taxonomy: Taxonomy, lessons: Sequence[Lesson]) -> Model:
    """`name` is a Hugging Face name or a folder, for an encoder with XLM-R's kind of tokenizer."""
    encoder = AutoModel.from_pretrained(name, use_safetensors=True, add_pooling_layer=False)
    tokenizer, kept = _cut_vocabulary(
        AutoTokenizer.from_pretrained(name).backend_tokenizer, lessons
    )
    embeddings = encoder.get_input_embeddings().weight[kept]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))
    encoder.config.vocab_size = len(kept)
    spec = Spec(encoder.config.to_diff_dict(), taxonomy)
    network = Network(spec)
    network.encoder.load_state_dict(encoder.state_dict())
    return Model(network, spec, Reader(tokenizer))


def _cut_vocabulary(tokenizer: Tokenizer, lessons: Sequence[Lesson]) -> tuple[Tokenizer, list[int]]:
    """Keep every character, then the pieces that the lessons use, then the commonest others."""
    words = list({word.text for lesson in lessons for word in lesson.words})
    used = Counter(token for word in Reader(tokenizer).read(words) for token in word.tokens)
    description = json.loads(tokenizer.to_str())
    pieces = description["model"]["vocab"]

    def priority(token: int) -> tuple[bool, int, bool, float]:
        piece, likelihood = pieces[token]
        needed = token < _SPECIAL_TOKENS or bool(_IS_OUR_CHARACTER(piece))
        return needed, used[token], bool(_IS_OUR_PIECE(piece)), likelihood

    kept = sorted(sorted(range(len(pieces)), key=priority)[-VOCABULARY_SIZE:])
    description["model"]["vocab"] = [pieces[token] for token in kept]
    description["added_tokens"] = description["added_tokens"][:_SPECIAL_TOKENS]
    return Tokenizer.from_str(json.dumps(description)), kept
