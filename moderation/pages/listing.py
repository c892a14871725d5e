"""Long lists: filtered by a form, and paged by id, so that old pages are as quick as new ones."""

from typing import Any

from django import forms
from django.db.models import Max, Model, QuerySet

PAGE = 50
REACH = 50_000


class ListForm(forms.Form):
    before = forms.IntegerField(
        widget=forms.HiddenInput, min_value=1, max_value=2**62, required=False
    )

    @property
    def filters(self) -> dict[str, Any]:
        given = self.cleaned_data.items() if self.is_valid() else ()
        return {name: value for name, value in given if value and name != "before"}

    def page_of[Row: Model](self, found: QuerySet[Row]) -> tuple[list[Row], int | None]:
        """The rows, and the `before` of the next page. They must be ordered newest first."""
        if not self.is_valid():
            return [], None
        if before := self.cleaned_data["before"]:
            found = found.filter(pk__lt=before)
        rows = list(found[: PAGE + 1])
        return rows[:PAGE], rows[PAGE - 1].pk if len(rows) > PAGE else None

    def search_page[Row: Model](
        self, found: QuerySet[Row], *, is_by_index: bool = False
    ) -> tuple[list[Row], int | None]:
        """No index can serve every mix of filters, so without one a page looks only so far.

        It may be short or empty, and yet have a next one.
        """
        if is_by_index or not self.is_valid():
            return self.page_of(found)
        ids = found.model._default_manager.aggregate(next=Max("id", default=0) + 1)
        lowest = min(self.cleaned_data["before"] or ids["next"], ids["next"]) - REACH
        rows, older = self.page_of(found.filter(pk__gte=lowest))
        return rows, older or (lowest if lowest > 1 else None)
