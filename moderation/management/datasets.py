"""The flags that name a frozen dataset."""

from argparse import ArgumentParser

from django.core.management import CommandError

from annotations.models import Dataset


def add_dataset_arguments(parser: ArgumentParser, *, default: str) -> None:
    parser.add_argument("--dataset", metavar="NAME", help=f"by default, {default}")
    parser.add_argument("--dataset-version", type=int, metavar="N", help="by default, its last")


def named_dataset(name: str | None, version: int | None) -> Dataset | None:
    if name is None:
        if version is not None:
            raise CommandError("--dataset-version needs --dataset.")
        return None
    versions = Dataset.objects.filter(name=name).order_by("version")
    if dataset := (versions if version is None else versions.filter(version=version)).last():
        return dataset
    known = ", ".join(map(str, Dataset.objects.order_by("name", "version"))) or "none"
    raise CommandError(f"There is no such dataset. Those frozen so far: {known}.")
