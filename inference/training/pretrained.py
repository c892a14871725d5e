"""Start a model from a pretrained encoder."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex
import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from annotations.taxonomy import Taxonomy
from inference.network import Network
from inference.reader import Reader
from inference.spec import Spec
from inference.training.batches import LONGEST_LESSON_TOKENS
from inference.training.errors import TrainingError
from inference.training.lessons import Lesson
from inference.weights import Model

# Neither code nor pickles are so much as downloaded.
SAFE_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
VOCABULARY_SIZE = 48_000
_IS_OUR_CHARACTER = regex.compile(r"▁?[\p{Latin}\p{Arabic}\p{Common}]").fullmatch
_IS_OUR_PIECE = regex.compile(r"▁?(?:[a-zçğıöşü]+|[\u0621-\u064a]+)").fullmatch
_SPECIAL_TOKENS = 4  # start, padding, end and unknown come first


def from_pretrained(
    name: str, taxonomy: Taxonomy, lessons: Sequence[Lesson], teacher: Model | None = None
) -> Model:
    encoder, tokenizer = load_encoder(name)
    is_ordered = max(tokenizer.encode("").ids) < _SPECIAL_TOKENS
    is_large = tokenizer.get_vocab_size() > VOCABULARY_SIZE
    if isinstance(tokenizer.model, models.Unigram) and is_ordered and is_large:
        tokenizer, kept = _cut_vocabulary(tokenizer, lessons)
        embeddings = encoder.get_input_embeddings().weight[kept]
        encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))
        encoder.config.vocab_size = len(kept)
    if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        # Words are read one at a time, and each must look like the start of one.
        tokenizer.pre_tokenizer.add_prefix_space = True

    spec = Spec(encoder.config.to_diff_dict(), taxonomy)
    network = Network(spec)
    encoder.pooler = None
    network.encoder.load_state_dict(encoder.state_dict())
    if teacher:
        # It learns the teacher's features, so the teacher's n-grams and heads suit it.
        for part in ("grams", "word_head", "post_head"):
            getattr(network, part).load_state_dict(getattr(teacher.network, part).state_dict())
        torch.nn.init.zeros_(network.grams_in.weight)
    return Model(network, spec, Reader(tokenizer))


def load_encoder(name: str, layers: int = 0) -> tuple[Any, Tokenizer]:
    """`name` is a Hugging Face name or a folder. `layers` keeps so many, from the first.

    Raises TrainingError.
    """
    try:
        return _load(name, layers)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise TrainingError(f"The encoder {name} cannot be used. {reason}") from error


def _load(name: str, layers: int) -> tuple[Any, Tokenizer]:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = Path(snapshot_download(name, allow_patterns=SAFE_FILES, ignore_patterns="*/*"))
    if not any(folder.glob("model*.safetensors")):
        raise ValueError("It has no model.safetensors, and no other kind of weights is loaded.")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config.model_type not in MODEL_FOR_MASKED_LM_MAPPING_NAMES or config.is_encoder_decoder:
        raise ValueError(f"Its kind, {config.model_type}, is not a text encoder like BERT.")
    if getattr(config, "max_position_embeddings", 512) < LONGEST_LESSON_TOKENS + _SPECIAL_TOKENS:
        raise ValueError(f"It must be able to read {LONGEST_LESSON_TOKENS} tokens at once.")
    if layers > config.num_hidden_layers:
        raise ValueError(f"It has only {config.num_hidden_layers} layers.")
    config.num_hidden_layers = layers or config.num_hidden_layers
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    # Without its files, transformers makes a tokenizer that knows only the special tokens.
    if not tokenizer.is_fast or len(tokenizer) < config.vocab_size / 2:
        raise ValueError("Its tokenizer is missing, or is not one that `tokenizers` can run.")
    if len(tokenizer.backend_tokenizer.encode("").ids) != 2:
        raise ValueError("Its tokenizer must put one token before a text and one after.")
    # It would list the weights of the pretraining head, which are not wanted, as a warning.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    encoder = AutoModel.from_pretrained(
        folder,
        config=config,
        use_safetensors=True,
        trust_remote_code=False,
        attn_implementation="eager",
        dtype=torch.float32,
    )
    return encoder, tokenizer.backend_tokenizer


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
