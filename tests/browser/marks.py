"""Which browser tests run. They are the slowest, so a plain run has only one."""

import os

import pytest

from tests.browser.practice import CHROMIUM

needs_chromium = pytest.mark.skipif(
    not CHROMIUM, reason="Chromium is not on PATH or named by CHROMIUM"
)
on_request = pytest.mark.skipif(
    not os.environ.get("TEST_BROWSER"), reason="set TEST_BROWSER=1 to run every browser test"
)
