import pytest

from spacy_argthread import loading

from .samples import (  # noqa: F401
    coded,
    consultation,
    crowd,
    debate,
    digest_of,
    heard,
    hostile,
    judged,
    post,
    run,
)

_load, _loaded = loading.load_for_analysis, {}


@pytest.fixture(autouse=True)
def _pipelines_load_once(monkeypatch):
    def load(*arguments, **options):
        if (key := repr((arguments, options))) not in _loaded:
            _loaded[key] = _load(*arguments, **options)
        return _loaded[key]

    monkeypatch.setattr(loading, "load_for_analysis", load)
