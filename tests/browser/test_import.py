from playwright.sync_api import expect

from tests.browser import desk


def test_an_admin_imports_a_turkish_excel_file(site, page):
    content = "id;metin;sınıf\n1;Işık çok güzel;0\n2;Şaşkın herif;1\n3;;0".encode("cp1254")
    page.goto(f"{site.url}/imports/")
    desk.sign_in(page, "third")
    file = {"name": "yorumlar.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("File").set_input_files(file)
    page.get_by_label("Import as").select_option("labels")
    desk.expect_accessible(page)
    page.get_by_role("button", name="Upload and preview").click()

    start = page.get_by_role("button", name="Import", exact=True)
    expect(start).to_be_disabled()
    page.get_by_label("Labelled by").select_option("people")
    page.get_by_label("Encoding").select_option("cp1254")
    expect(page.get_by_role("alert")).to_contain_text("values of sınıf mean: 0, 1")
    page.select_option("[name='meaning:verdict:0']", "none")
    expect(page.get_by_role("status")).to_contain_text("left out: 2")
    page.select_option("[name='meaning:verdict:1']", "offensive")
    expect(page.get_by_role("row", name="Şaşkın herif")).to_contain_text("Offensive")
    desk.expect_accessible(page)
    start.click()

    expect(page.get_by_text("Imported", exact=True)).to_be_visible(timeout=30_000)
    desk.expect_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the whole list").click()
    assert "4,3,text: " in download.value.path().read_text()
    stored = site.sql("SELECT reference FROM annotations_storedlabel WHERE origin = 'yorumlar'")
    assert stored == [("1",), ("2",)]
