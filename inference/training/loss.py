"""One loss over all heads. What is unknown is skipped, or taken from a teacher."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from inference.spec import CATEGORIES, HATE, INSIDE, INTENSITY, OFFENSIVE
from inference.training.batches import UNASKED

TERM_WEIGHT, INTENSITY_WEIGHT, SPAN_WEIGHT, CATEGORY_WEIGHT = 0.3, 3.0, 0.15, 0.08
# Details are shown only for flagged posts, so harmless posts say little about them.
HARMLESS_DETAIL_WEIGHT = 0.1
TEACHER_SHARE, FEATURE_WEIGHT = 0.6, 0.05

Outputs = tuple[Tensor, Tensor]  # (B, post outputs), (B, W, word outputs)


def with_teacher(answers: Outputs, teacher: Outputs, deferring: Tensor) -> Outputs:
    """The teacher fills in what is unknown, and softens the rest of the `deferring` posts."""
    post, words = (each.float() for each in teacher)
    words = torch.cat([words[..., INSIDE, None].sigmoid(), words[..., CATEGORIES].softmax(2)], 2)
    share = TEACHER_SHARE * deferring[:, None]  # (B, 1)
    return _blend(answers[0], post.sigmoid(), share), _blend(answers[1], words, share[:, None])


def label_loss(logits: Outputs, answers: Outputs, real: Tensor) -> Tensor:
    """The sum over the batch. `real` is (B, W), and false for padding."""
    post_logits, word_logits = (each.float() for each in logits)
    post, words = answers

    marked = (words[..., INSIDE].nan_to_num() * real).amax(1)
    abusive = torch.maximum(post[:, OFFENSIVE].nan_to_num(1), marked)
    detail = abusive.clamp(min=HARMLESS_DETAIL_WEIGHT)[:, None]  # (B, 1)
    weights = (TERM_WEIGHT * detail).repeat(1, post.shape[1])
    weights[:, INTENSITY] = INTENSITY_WEIGHT * detail[:, 0]
    weights[:, HATE] = weights[:, OFFENSIVE] = 1

    in_span = words[..., INSIDE].nan_to_num() * real
    categories = words[..., CATEGORIES].nan_to_num()
    offered = word_logits[..., CATEGORIES].masked_fill(categories == UNASKED, -1e4)
    surprise = -categories.clamp(min=0) * offered.log_softmax(2)
    return (
        _known_loss(post_logits, post, weights)
        + SPAN_WEIGHT * _known_loss(word_logits[..., INSIDE], words[..., INSIDE], real * detail)
        + CATEGORY_WEIGHT * (surprise.sum(2) * in_span).sum()
    )


def feature_loss(features: Tensor, taught: Tensor, real: Tensor) -> Tensor:
    """A teacher's features for each word say far more than its few answers do."""
    features, taught = features.float(), taught.float()
    errors = (features - taught).square().mean(2) / taught.square().mean()
    return FEATURE_WEIGHT * (errors * real).sum()


def _blend(known: Tensor, taught: Tensor, share: Tensor) -> Tensor:
    return torch.where(known.isnan(), taught, known.lerp(taught, share))


def _known_loss(logits: Tensor, answers: Tensor, weights: Tensor) -> Tensor:
    weights = weights * (answers >= 0)
    answers = answers.nan_to_num().clamp(min=0)
    return binary_cross_entropy_with_logits(logits, answers, weights, reduction="sum")
