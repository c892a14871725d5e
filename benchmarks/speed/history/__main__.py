"""Takes the number of posts, and reads pickled rows of real posts."""

import os
import pickle
import sys
from datetime import timedelta
from math import ceil

import django

PERIOD = timedelta(days=90)
MOST_LIVED = 1000

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "hakem.settings"
    django.setup()
    from benchmarks.speed.history.chores import catch_up
    from benchmarks.speed.history.living import live
    from benchmarks.speed.history.repeating import repeat

    posts, rows = int(sys.argv[1]), pickle.load(sys.stdin.buffer)
    laps = ceil(posts / MOST_LIVED)
    live(rows, posts // laps, PERIOD / laps)
    repeat(rows, laps, PERIOD / laps)
    catch_up()
