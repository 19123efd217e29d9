import os

import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests' networks are too small to share out

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def en_sm():
    import spacy_argthread

    return spacy_argthread.load("en_sm")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from .helpers import save_tiny_encoder

    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))
