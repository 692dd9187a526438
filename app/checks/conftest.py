import shutil

import pytest

from app.checks.site import hosted
from app.tools.build import BUILT


@pytest.fixture
def site(tmp_path):
    """A copy, so that a check can publish a new version."""
    with hosted(shutil.copytree(BUILT, tmp_path / "site")) as site:
        yield site
