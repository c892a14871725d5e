"""The fields that a column can hold, and the names that people give them."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

POST_FIELDS = (
    *("text", "id", "language", "author", "created_at", "edited_at"),
    *("thread_id", "thread_title", "parent_text", "url", "reports"),
)
FLAG_FIELDS = ("verdict", "hate", "offensive")
VALUE_FIELDS = (*FLAG_FIELDS, "spans", "categories", "targets", "groups", "intensity")
LABEL_FIELDS = (
    *("text", "id", "language", "split", *VALUE_FIELDS),
    *("origin", "labeller", "by_model", "synthetic", "state"),
)
FIELDS = tuple(dict.fromkeys((*POST_FIELDS, *LABEL_FIELDS, "mentions")))

LONGEST_NAME = 200

# Likeliest first. A field's own name comes before all of these.
_OTHER_NAMES = {
    "text": "tweet comment post content body message sentence full_text tweet_text comment_text"
    " post_text comment_body metin yorum içerik mesaj ileti gönderi cümle"
    " نص النص تغريدة التغريدة تعليق التعليق المحتوى منشور المنشور",
    "id": "id_str comment_id message_id post_id row_id tweet_id kimlik معرف المعرف",
    "language": "lang dil لغة اللغة",
    "author": "author_id username screen_name user user_id yazar kullanıcı الكاتب المستخدم",
    "created_at": "created posted_at timestamp datetime date time tarih تاريخ التاريخ",
    "thread_id": "thread conversation_id",
    "url": "permalink link bağlantı رابط الرابط",
    "verdict": "label class majority_label gold_label label_gold subtask_a etiket sınıf karar"
    " تصنيف التصنيف الحكم",
    "hate": "is_hate hateful",
    "offensive": "is_offensive",
    "targets": "target hedef",
    "intensity": "severity şiddet الشدة",
}
_NOT_A_NAME = regex.compile(r"[^\p{L}\p{N}]")


def plain(name: str) -> str:
    """Without case, accents, spaces or punctuation, so that `Created At` is `created_at`."""
    return _plain(name) if len(name) <= LONGEST_NAME else name


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold().replace("ı", "i")
    return _NOT_A_NAME.sub("", letters) or name.strip()


def find_named(names: Sequence[str], wanted: str) -> str | None:
    """The column or sheet that someone means: by its exact name, its plain one, or its number."""
    numbered = {str(number): name for number, name in enumerate(names, start=1)}
    by_name = numbered | {plain(name): name for name in reversed(names)}
    return wanted if wanted in names else by_name.get(plain(wanted))


NAMES = {
    field: [plain(name) for name in (field, *_OTHER_NAMES.get(field, "").split())]
    for field in FIELDS
}
FIELD_BY_NAME = {name: field for field, names in NAMES.items() for name in names}
