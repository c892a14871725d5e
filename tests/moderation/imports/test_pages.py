import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.models import StoredLabel
from moderation.models import Import, Post, User, Wellbeing
from moderation.tasks import import_files
from tests.files import xlsx_file
from tests.helpers import signed_in


@pytest.fixture
def preview(admin):
    return lambda job, **choices: admin.post(f"/imports/{job.pk}/", choices).text


def test_the_preview_asks_for_the_encoding_and_stores_nothing(upload, preview):
    job = upload("id;metin\n1;Işık çok güzel\n2;İğne".encode("cp1254"))
    page = preview(job, start="", name="forum")
    assert "The text is not in utf-8" in page
    assert 'name="encoding"' in page
    assert "Işık çok güzel" in preview(job, encoding="cp1254")
    import_files()
    assert (Import.objects.get().state, Post.objects.count()) == ("draft", 0)


def test_choosing_another_sheet_drops_the_columns_of_the_last(upload, preview):
    job = upload(xlsx_file({"March": [["text"], ["bir"]], "April": [["tweet"], ["dört"]]}))
    assert '<option value="April">' in preview(job)
    assert "dört" in preview(job, sheet="April", **{"column:text": "text"})


def test_columns_and_meanings_are_offered_and_used(upload, preview, start):
    content = "words,class,who\nyou clown,0,migrants\nhello,2,"
    choices = {"column:text": "words", "column:targets": "who"}
    job = upload(content, "labels")
    assert "you clown" in preview(job)
    assert 'name="meaning:targets:migrants"' in preview(job, **choices)
    choices |= {"meaning:verdict:0": "hate", "meaning:targets:migrants": "refugees"}
    assert "Bad rows, which will be left out: 1." in preview(job, **choices)
    start(content, "labels", name="paper", made_by="model", **choices)
    import_files()
    label = StoredLabel.objects.get()
    assert (label.value["groups"], label.origin, label.by_model) == (["refugees"], "paper", True)


def test_a_collection_with_a_taken_name_is_refused(upload, preview, start):
    assert "already has" in preview(upload("text\na"), start="", name="General", is_collection=1)
    start("text\na", name="Study", is_collection=1, topic="elections")
    import_files()
    assert Post.objects.get().source.topic == "elections"


def test_bad_rows_are_listed_and_downloadable(admin, start):
    job = start("id,text,created_at\n1,a,\nb7,b,dün")
    assert "<progress" in admin.get(f"/imports/{job.pk}/").text
    import_files()
    assert "created_at: It is not a date" in admin.get(f"/imports/{job.pk}/").text
    download = admin.get(f"/imports/{job.pk}/bad-rows.csv")
    assert b"".join(download).splitlines()[1].startswith(b"3,b7,created_at")


def test_causes_are_in_the_admins_language(admin, start):
    User.objects.update(language="tr")
    job = start("text,created_at\na,dün")
    import_files()
    assert "tarih" in job.bad_rows.get().cause


def test_markup_stays_text(upload, preview):
    hostile = "<img src=x>"
    job = upload(f"id,text,label,{hostile}\n{hostile},{hostile},{hostile},a\n1,b,none,c", "labels")
    for page in (
        preview(job),
        preview(job, **{"column:text": "-"}),
        preview(job, encoding=hostile),
    ):
        assert "&lt;img" in page
        assert hostile not in page


def test_the_preview_keeps_to_the_admins_shields(upload, preview):
    job = upload("text\nyou clown")
    assert "Show the post" not in preview(job)
    Wellbeing.objects.create(user=job.user, cover_severe=True)
    assert "Show the post" in preview(job)


def test_discarding_a_draft_deletes_its_file(admin, upload, files):
    admin.post(f"/imports/{upload('text').pk}/cancellation/")
    assert (files(), Import.objects.count()) == ([], 0)


def test_only_an_admin_may_send_a_large_body(client, admin, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 500
    for sender, status in ((client, 413), (signed_in("supervisor"), 413), (admin, 302)):
        file = SimpleUploadedFile("a.csv", b"text\n" * 200)
        assert sender.post("/imports/", {"file": file, "kind": "posts"}).status_code == status
