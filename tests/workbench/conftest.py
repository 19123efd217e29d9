import pytest

from ..report.conftest import (  # noqa: F401
    chromium,
    firefox,
    in_chromium,
    in_each_browser,
    in_firefox,
)
from .servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("projects")) as running:
        yield running


@pytest.fixture(scope="session")
def analysed(server):
    """The file of a project that is ready, which tests copy."""
    project = server.create()
    project.analyse(proposal="Close Mill Road to cars")
    return project.path


@pytest.fixture
def project(server, analysed):
    return server.copy(analysed)
