"""Swap the identity that a lesson names, so that what is said decides, and not who it is about."""

from dataclasses import replace
from random import Random

from inference.identities import IDENTITIES, find_mentions
from inference.training.lessons import Lesson

_HARMONY = {"ler": str.maketrans("aı", "ei"), "lar": str.maketrans("ei", "aı")}


def swap_identity(lesson: Lesson, random: Random) -> Lesson:
    """Leaves the lesson as it is unless it names one identity, and any abuse may be aimed at it."""
    mentions = find_mentions(lesson.texts, lesson.language)
    if not mentions or any(other.identity is not mentions[0].identity for other in mentions):
        return lesson
    old, new, label = mentions[0].identity, random.choice(IDENTITIES), lesson.label
    if label.hate:
        if label.groups == old.groups and set(label.targets or ()) & set(old.targets):
            label = replace(label, targets=new.targets, groups=new.groups)
        elif label.groups is None and all(m.form.endswith("plural") for m in mentions):
            label = replace(label, targets=None)
        else:
            return lesson
    elif label.hate is None or label.targets:
        return lesson

    words = list(lesson.words)
    for mention in reversed(mentions):
        name = random.choice(new.names[mention.form])
        suffix = mention.suffix.translate(_HARMONY.get(name[-3:], {}))
        parts = f"{mention.prefix}{name}{suffix}".split()
        words[mention.start : mention.stop] = [words[mention.start]._replace(text=p) for p in parts]
    return replace(lesson, words=tuple(words), label=label)
