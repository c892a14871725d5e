from argparse import ArgumentParser

from django.core.management import CommandError

from moderation.models import Key
from moderation.people.keys import find_key, live_keys


def add_key_argument(parser: ArgumentParser) -> None:
    parser.add_argument("key", help="its number in list_keys, or the key itself")


def live_key(name: str) -> Key:
    key = live_keys().filter(pk=int(name)).first() if name.isdecimal() else find_key(name)
    if key is None:
        raise CommandError("No such key is in use. See list_keys.")
    return key
