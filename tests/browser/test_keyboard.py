import pytest
from playwright.sync_api import expect

from tests.browser import desk
from tests.browser.desk import PLAIN, press, ranges

INSULT = "Shut up, you stupid idiot, and sit down."


@pytest.mark.parametrize(
    ("language", "text", "onward", "grow_end"),
    [
        ("en", "the garden 🌱 gate is open today", "ArrowRight", "r"),
        ("tr", "İzmir'de bahçe 🌱 kapısı bugün açık kaldı", "ArrowRight", "r"),
        ("ar", "باب الحديقةِ 🌱 مفتوح اليوم حتى المساء", "ArrowLeft", "q"),
        ("mixed", "باب garden 🌱 gate مفتوح اليوم للجميع", "ArrowLeft", "q"),
    ],
)
def test_a_whole_correction_needs_no_mouse(page, show, language, text, onward, grow_end):
    decision = show(text, language)
    press(page, f"n Home {onward} Shift+{onward} Shift+{onward} 2 {grow_end} 5 h t 2 g 1 i 7 a 2")
    press(page, "Enter")
    marked = " ".join(text.split()[1:5])
    start = text.index(marked)
    expected = {
        "verdict": "hate",
        "spans": [{"start": start, "end": start + len(marked), "category": "threat"}],
        "targets": ["religion"],
        "groups": ["refugees"],
        "intensity": 7,
        "action": "hide",
    }
    assert decision().items() >= expected.items()


def test_any_span_is_recategorised_in_two_keys_and_resized_in_three(page, show):
    decision = show(PLAIN)
    press(page, "Home 4 End 4 Escape")
    press(page, "Shift+Digit2 5 Escape")
    press(page, "Shift+Digit1 r Enter")
    assert [tuple(span.values()) for span in decision()["spans"]] == [
        (0, 7, "insult"),
        (24, 27, "threat"),
    ]


@pytest.mark.parametrize(
    "strokes",
    [
        pytest.param([("h", "KeyH"), ("ı", "KeyI"), ("3", "Digit3")], id="Turkish Q"),
        pytest.param([("H", "KeyP"), ("İ", "KeyS"), ("3", "Digit3")], id="Turkish F, Caps Lock"),
        pytest.param([("ا", "KeyH"), ("ه", "KeyI"), ("٣", "Digit3")], id="Arabic"),
    ],
)
def test_keys_work_on_other_layouts(page, show, strokes):
    decision = show(PLAIN)
    for key, code in strokes:
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    press(page, "Enter")
    assert (decision()["verdict"], decision()["intensity"]) == ("hate", 3)


@pytest.mark.parametrize(("keys", "groups"), [("o", []), ("o h", ["refugees"])])
def test_offensive_puts_the_targets_aside(page, show, keys, groups):
    decision = show(PLAIN)
    press(page, f"g 1 {keys} Enter")
    assert (decision()["groups"], bool(decision()["targets"])) == (groups, bool(groups))


def test_a_held_key_decides_only_the_post_that_was_seen(site, page, show):
    show(PLAIN, behind="the post behind it")
    for _ in range(12):
        page.keyboard.down("Enter")
        page.wait_for_timeout(60)
    page.keyboard.up("Enter")
    desk.read(page, "the post behind it")


def test_undo_reopens_the_decision_with_its_edits(page, show):
    decision = show(PLAIN, behind="the post behind it")
    press(page, "Home 5 Enter")
    old = decision()
    press(page, "z")
    desk.read(page, PLAIN)
    press(page, "r Enter")
    desk.read(page, "the post behind it")
    assert (ranges(old), ranges(decision())) == ([(0, 3)], [(0, 7)])


@pytest.mark.parametrize(
    ("key", "verdict", "action"), [("v", "offensive", "hide"), ("x", None, "remove")]
)
def test_what_nobody_checked_stays_unknown(page, show, key, verdict, action):
    decision = show(INSULT)
    press(page, key)
    names = ("verdict", "action", "spans", "targets", "intensity")
    assert [decision()[name] for name in names] == [verdict, action, None, None, None]


def test_a_skipped_post_can_be_brought_back(page, show):
    show(PLAIN)
    press(page, "s")
    page.get_by_role("button", name="Show the posts that I passed on").click()
    desk.read(page, PLAIN)


def test_a_note_is_typed_as_text_and_reaches_the_supervisor(site, page, show):
    show(PLAIN, behind="the post behind it")
    press(page, "u")
    page.keyboard.type("satire, or not? x 1")
    press(page, "Enter")
    expect(page.get_by_text("Last post: escalated").first).to_be_visible()
    desk.read(page, "the post behind it")
    page.get_by_role("button", name="Sign out").click()
    desk.sign_in(page, "second")
    expect(page.locator(".note")).to_have_text("satire, or not? x 1")


def test_the_question_mark_shows_the_keys(page, show):
    show(PLAIN)
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Move its left edge by a word")


@pytest.mark.parametrize("away_and_back", ["s z", "d d"])
def test_a_slip_of_the_finger_loses_no_edits(page, show, away_and_back):
    decision = show(PLAIN)
    press(page, f"Home 5 {away_and_back}")
    desk.expect_spans(page, "one")
    desk.read(page, PLAIN)
    press(page, "Enter")
    assert ranges(decision()) == [(0, 3)]


def test_a_deleted_span_is_a_correction_and_stays_deleted_after_undo(page, show):
    decision = show(INSULT)
    desk.clear_spans(page)
    press(page, "Enter")
    assert (decision()["spans"], decision()["method"]) == (None, "corrected")
    press(page, "z")
    desk.read(page, INSULT)
    desk.expect_spans(page)


def test_a_doubled_picker_key_picks_nothing(page, show):
    decision = show(PLAIN)
    press(page, "g g t t i i a a Enter")
    assert (decision()["verdict"], decision()["action"]) == ("none", "allow")


def test_a_failed_save_waits_for_a_note_on_the_next_post(page, show):
    show(PLAIN, behind="the post behind it")
    stalled = []
    page.route("**/decision/", lambda route: stalled.append(route), times=1)
    press(page, "Enter u")
    page.keyboard.type("not sure, ")
    stalled[0].abort()
    expect(page.locator("#trouble")).to_contain_text("Not saved")
    page.keyboard.type("could be hate")
    expect(page.locator("#escalation-note")).to_have_value("not sure, could be hate")
    press(page, "Escape")
    desk.read(page, PLAIN)
    expect(page.locator(".decide .primary")).to_contain_text("Accept and allow")
