from datetime import timedelta

import pytest
from django.db.models import Q
from django.utils import timezone

from annotations.database.prepared import prepared, prepared_update
from annotations.database.rows import insert, new, save
from annotations.models import Example, StoredLabel

pytestmark = pytest.mark.django_db

TEXTS = ["plain", "100% 'quoted' %s ?", "كلمة\r\n"]


def cells(row):
    return {name: value for name, value in vars(row).items() if name != "_state"}


@pytest.fixture
def labels():
    examples = [new(Example, text=text, digest=text, split="train") for text in TEXTS]
    made = [new(StoredLabel, example=each, value={"of": each.text}) for each in examples]
    insert(examples)
    insert(made)
    return made


def labels_among(ids, text, before, *, is_negated=False):
    among = ~Q(pk__in=ids) if is_negated else Q(pk__in=ids)
    found = StoredLabel.objects.filter(among, created_at__lt=before).exclude(example__text=text)
    return found.exclude(origin__contains="100%'s").select_related("example").order_by("id")


@pytest.mark.parametrize("is_negated", [False, True])
def test_it_gives_what_the_orm_gives(labels, is_negated):
    fetch, now = prepared(labels_among), timezone.now()
    for count in range(len(labels) + 1):
        for text in (*TEXTS, None):
            for before in (now, now - timedelta(days=1)):
                values = [each.pk for each in labels[:count]], text, before
                ours, theirs = (
                    [(cells(each), cells(each.example)) for each in rows]
                    for rows in (
                        fetch(*values, is_negated=is_negated),
                        labels_among(*values, is_negated=is_negated),
                    )
                )
                assert ours == theirs


def test_a_shape_is_compiled_for_its_first_call_only(labels):
    built = []

    @prepared
    def texts(label):
        built.append(label)
        return StoredLabel.objects.filter(pk=label.pk).values_list("example__text", flat=True)

    assert texts(labels[0]) == TEXTS[:1]
    built.clear()
    assert texts(labels[1]) == TEXTS[1:2]
    assert built == []


def test_an_id_too_large_for_the_database_finds_nothing(labels):
    assert prepared(lambda id: Example.objects.filter(pk=id))(2**70) == []


def test_a_query_that_would_freeze_the_clock_is_refused():
    with pytest.raises(ValueError, match="as an argument"):
        prepared(lambda: StoredLabel.objects.filter(created_at__lt=timezone.now()))()


def test_an_update_changes_only_its_rows(labels):
    @prepared_update
    def audit(texts, now):
        return StoredLabel.objects.filter(example__text__in=texts), {"audited_at": now}

    now = timezone.now()
    audit([], now)
    audit(TEXTS[1:], now)
    assert [each.audited_at for each in StoredLabel.objects.order_by("id")] == [None, now, now]


def test_rows_are_stored_as_the_orm_stores_them(labels):
    values = {"example": labels[0].example, "value": [None], "created_at": timezone.now()}
    ours, theirs = new(StoredLabel, **values), StoredLabel.objects.create(**values)
    insert([ours])
    stored = StoredLabel.objects.filter(pk__in=[ours.pk, theirs.pk], predicted__isnull=True)
    one, other = (cells(each) | {"id": 0} for each in stored)
    assert one == other == cells(ours) | {"id": 0}


def test_saving_changes_only_the_fields_named(labels):
    for each in labels:
        each.value, each.origin = each.pk, "unsaved"
    save(labels, "value")
    stored = StoredLabel.objects.order_by("id").values_list("value", "origin")
    assert list(stored) == [(each.pk, "") for each in labels]


def test_a_row_that_is_already_there_keeps_its_cells(labels):
    again = new(Example, text="another", digest=TEXTS[1], split="test")
    insert([again], or_find_by=["digest"])
    assert Example.objects.get(pk=again.pk).text == TEXTS[1]


def test_an_unknown_field_or_an_unsaved_link_is_refused():
    with pytest.raises(TypeError, match="has no txet"):
        new(Example, txet="")
    with pytest.raises(ValueError, match="not saved"):
        insert([new(StoredLabel, example=new(Example), value={})])


def test_it_binds_a_boolean_as_one(labels):
    fetch = prepared(lambda wanted: Example.objects.filter(synthetic=wanted))
    assert [len(fetch(wanted)) for wanted in (False, True)] == [len(TEXTS), 0]
