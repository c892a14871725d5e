"""One pass gives the whole label: a pretrained encoder, character n-grams, and two heads."""

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from inference.reader import GRAM_BUCKETS, PADDING
from inference.spec import Spec

GRAM_WIDTH = 32
HEAD_WIDTH = 384


class Network(nn.Module):
    def __init__(self, spec: Spec, fused_attention: bool = True) -> None:
        super().__init__()
        config = AutoConfig.for_model(**spec.encoder)
        self.encoder = AutoModel.from_config(
            config, attn_implementation="eager", trust_remote_code=False
        )
        if fused_attention and self.encoder._supports_sdpa:
            self.encoder.set_attn_implementation("sdpa")
        self.encoder.pooler = None
        width = self.encoder.get_input_embeddings().embedding_dim
        # N-grams survive the dialect and loose spelling that shatter a word into rare tokens.
        self.grams = nn.Embedding(GRAM_BUCKETS, GRAM_WIDTH, padding_idx=0)
        self.grams_in = nn.Linear(GRAM_WIDTH, width, bias=False)
        self.mix = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(config.hidden_size + GRAM_WIDTH, HEAD_WIDTH), nn.GELU()
        )
        self.word_head = nn.Linear(HEAD_WIDTH, spec.word_outputs)
        self.post_head = nn.Linear(2 * HEAD_WIDTH, spec.post_outputs)
        # At first the n-grams add nothing, so the encoder starts as it was pretrained.
        nn.init.zeros_(self.grams.weight)
        nn.init.normal_(self.grams_in.weight, std=0.01)

    def forward(self, tokens: Tensor, token_words: Tensor, grams: Tensor) -> tuple[Tensor, Tensor]:
        """B posts, T tokens, W words. Returns logits: (B, post outputs), (B, W, word outputs)."""
        return self.answer(*self.understand(tokens, token_words, grams))

    def understand(
        self, tokens: Tensor, token_words: Tensor, grams: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each word's features, (B, W, HEAD_WIDTH), and (B, W, 1) which is 0 for padding."""
        spelling = self.grams(grams).sum(2)  # (B, W, GRAM_WIDTH)
        word_index = torch.arange(grams.shape[1], device=grams.device)
        owns = (token_words[:, None, :] == word_index[None, :, None]).to(
            spelling.dtype
        )  # (B, W, T)

        embedded = self.encoder.get_input_embeddings()(tokens)  # (B, T, hidden)
        embedded = embedded + self.grams_in(owns.transpose(1, 2) @ spelling)
        # An exported graph reads posts of one length together, so it needs no mask.
        mask = None if torch.onnx.is_in_onnx_export() else (token_words != PADDING).long()
        hidden = self.encoder(inputs_embeds=embedded, attention_mask=mask)[0]

        sizes = owns.sum(2, keepdim=True)  # (B, W, 1): 0 for padding
        words = self.mix(torch.cat([owns @ hidden / sizes.clamp(min=1), spelling], 2))
        return words, sizes.clamp(max=1)

    def answer(self, words: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        mean = (words * real).sum(1) / real.sum(1)
        # The maximum keeps one abusive clause from drowning in a long, harmless post.
        peak = (words + (real - 1) * 1e4).amax(1)
        return self.post_head(torch.cat([mean, peak], 1)), self.word_head(words)
