import json

import pytest
from playwright.sync_api import expect

from events import demo
from tests.services import log_in

pytestmark = [pytest.mark.services, pytest.mark.browser]


def test_a_researcher_uploads_labels_starts_a_run_and_reads_its_charts(production, page):
    production.start_worker("evaluation")
    production.start_web()
    errors = []
    page.on("pageerror", errors.append)
    page.set_default_timeout(60_000)
    log_in(page, production, "/admin/evaluation/goldset/add/")

    page.set_input_files("[name=labels]", demo.ARTICLES)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".stats")).to_contain_text("strict publisher rule", timeout=60_000)
    page.get_by_role("button", name="Save the gold set").click()
    page.check(".action-select")
    page.select_option("[name=action]", label="Start a run")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("button", name="Start").click()

    page.wait_for_selector("#det .scatterlayer .trace")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON").click()
    report = json.loads(download.value.path().read_text(encoding="utf-8"))
    found, alone = report["trials"][0]["scores"]["bcubed_f1"], report["all_alone"]["bcubed_f1"]
    assert found > alone
    for trace, value in zip(page.locator("#measures .trace").all(), (found, alone), strict=True):
        expect(trace.locator(".bartext").first).to_have_text(f"{value:.3f}")
    assert not errors
