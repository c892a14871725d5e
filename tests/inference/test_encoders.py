import json

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from annotations.taxonomy import DEFAULT_TAXONOMY
from inference.runtimes.batched import BatchedRuntime
from inference.runtimes.export import export
from inference.runtimes.quantised import QuantisedRuntime
from inference.training.errors import TrainingError
from inference.training.pretrained import from_pretrained
from inference.weights import load_model, save_model

TEXT = "the quick brown fox jumps over a lazy dog and then naps"
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 0}
KINDS = {
    "bert": {},
    "roberta": {},
    "distilbert": {"hidden_dim": 16},
    "electra": {"embedding_size": 8},
    "albert": {"embedding_size": 8},
    "deberta-v2": {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
    "modernbert": {"local_attention": 4},
}


def save_encoder(folder, kind="bert", **options):
    """Untrained and tiny, with a tokenizer that marks a word's start as RoBERTa's does."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(special_tokens=["<pad>", "<s>", "</s>"], show_progress=False)
    tokenizer.train_from_iterator([TEXT], trainer)
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 1))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    sizes = SIZES | {"intermediate_size": 16, "vocab_size": tokenizer.get_vocab_size()}
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, initializer_range=0.3, **sizes | options)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gives_the_same_logits_padded_alone_and_exported(tmp_path, kind):
    name = save_encoder(tmp_path / "encoder", kind, **KINDS[kind])
    save_model(tmp_path, from_pretrained(name, DEFAULT_TAXONOMY, []))
    export(tmp_path, tmp_path)
    model = load_model(tmp_path)
    long, short = (model.reader.read(TEXT.split()[:count]) for count in (12, 5))
    runtime = BatchedRuntime(model.network, model.reader, torch.device("cpu"))
    batched, alone = [*runtime([long, short])], [*runtime([long]), *runtime([short])]
    exported = [*QuantisedRuntime(tmp_path, model.reader)([long, short, short, short])]
    np.testing.assert_allclose(exported[3][1], exported[1][1], atol=1e-5)
    for index in range(2):
        np.testing.assert_allclose(batched[index][1], alone[index][1], atol=1e-4)
        np.testing.assert_allclose(exported[index][1], alone[index][1], atol=0.05)
    assert model.reader.tokenizer.id_to_token(long[1].tokens[0]) == "Ġquick"


def test_pickled_weights_are_never_loaded(tmp_path):
    name = save_encoder(tmp_path)
    torch.save(AutoModel.from_pretrained(name).state_dict(), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(TrainingError, match=r"no model\.safetensors"):
        from_pretrained(name, DEFAULT_TAXONOMY, [])


@pytest.mark.parametrize("kind", ["bert", "homemade"])
def test_a_models_own_code_never_runs(tmp_path, kind):
    name = save_encoder(tmp_path)
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(
        json.dumps(config | {"auto_map": classes, "model_type": kind})
    )
    if kind == "bert":
        save_model(tmp_path / "out", from_pretrained(name, DEFAULT_TAXONOMY, []))
        load_model(tmp_path / "out")
    else:
        with pytest.raises(TrainingError, match="custom code"):
            from_pretrained(name, DEFAULT_TAXONOMY, [])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [("gpt2", {}, "not a text encoder"), ("bert", {"max_position_embeddings": 64}, "300 tokens")],
)
def test_a_model_that_cannot_serve_is_refused(tmp_path, kind, options, message):
    with pytest.raises(TrainingError, match=message):
        from_pretrained(save_encoder(tmp_path, kind, **options), DEFAULT_TAXONOMY, [])


def test_a_folder_without_its_tokenizer_is_refused(tmp_path):
    name = save_encoder(tmp_path)
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(TrainingError, match="tokenizer"):
        from_pretrained(name, DEFAULT_TAXONOMY, [])


@pytest.mark.parametrize("name", ["nobody/nothing", "/no/such/folder", "two words"])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(TrainingError, match=f"The encoder {name} cannot be used"):
        from_pretrained(name, DEFAULT_TAXONOMY, [])
