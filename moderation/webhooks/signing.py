"""Secrets and signatures, as Standard Webhooks has them."""

from base64 import b64encode
from datetime import timedelta
from uuid import UUID

from django.utils import timezone
from django.utils.crypto import salted_hmac
from standardwebhooks import Webhook

from moderation.models import Endpoint

# For this long the old secret signs too, so that a receiver can change over without a gap.
OVERLAP = timedelta(hours=24)


def secret_of(seed: UUID) -> str:
    key = salted_hmac("webhook secret", seed.bytes, algorithm="sha256").digest()
    return f"whsec_{b64encode(key).decode()}"


def signed_headers(endpoint: Endpoint, id: UUID, body: bytes) -> dict[str, str]:
    now, seeds = timezone.now(), [endpoint.seed]
    if endpoint.old_seed and endpoint.rotated_at and now < endpoint.rotated_at + OVERLAP:
        seeds.append(endpoint.old_seed)
    signatures = [Webhook(secret_of(seed)).sign(str(id), now, body) for seed in seeds]
    return {
        "webhook-id": str(id),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
