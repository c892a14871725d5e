"""The base of every view that a source calls."""

from typing import cast

from django.shortcuts import get_object_or_404
from rest_framework.views import APIView

from moderation.api.access import IsSource, KeyAuthentication
from moderation.models import Key, Post, Source


class SourceView(APIView):
    authentication_classes = (KeyAuthentication,)
    permission_classes = (IsSource,)

    @property
    def source(self) -> Source:
        return cast(Source, cast(Key, self.request.auth).source)

    def own_post(self, id: str) -> Post:
        return get_object_or_404(Post, source=self.source, external_id=id)
