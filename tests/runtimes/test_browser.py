"""The page, in headless Chromium."""

import shutil

import pytest
from helpers import example
from playwright.sync_api import sync_playwright

from logreg_ref.explain import explain

NASTY = "</script><img src=x onerror=alert(1)>"
FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def lesson():
    return explain(*example("iris"), names=["a", "b", NASTY, "W" * 90], title=NASTY)


@pytest.fixture
def page():
    path = shutil.which("chromium")
    assert path, "chromium is not on the PATH"
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        page, trouble = browser.new_page(viewport={"width": 360, "height": 700}), []
        for event in ("pageerror", "dialog", "request"):
            page.on(event, lambda what: trouble.append(what))
        yield page
        assert not trouble


def drawn(frame):
    return [
        len(line.get_attribute("points").split()) for line in frame.locator("g > polyline").all()
    ]


def test_the_slider_steps_through_the_iterations(page, lesson):
    page.set_content(lesson.html)
    whole = drawn(page)
    page.locator("#iteration").press("Home")
    assert drawn(page) == [1] * 6
    assert set(page.locator("[data-values]").all_inner_texts()) == {"69.314718"}
    page.keyboard.press("ArrowRight")
    assert (drawn(page), page.inner_text("#shown")) == ([2] * 6, "1")
    page.keyboard.press("End")
    assert drawn(page) == whole


def test_it_fits_a_phone_and_text_stays_text(page, lesson):
    page.set_content(lesson.html)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert NASTY in page.inner_text("h1")


def test_it_works_in_a_notebooks_frame(page, lesson):
    page.set_content(lesson._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#iteration").press("Home")
    assert drawn(frame) == [1] * 6
