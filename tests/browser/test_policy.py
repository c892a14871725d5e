INLINE = """() => new Promise((resolve) => {
    addEventListener("securitypolicyviolation", () => resolve(window.ran ?? false));
    document.body.insertAdjacentHTML("beforeend", "<button onclick='window.ran = true'>");
    document.body.lastChild.click();
})"""


def test_markup_that_got_in_would_not_run_and_would_fail_any_test(site, page, page_errors):
    page.goto(f"{site.url}/login/")
    assert page.evaluate(INLINE) is False
    page.wait_for_load_state("networkidle")
    assert "script-src-attr" in page_errors.pop()
