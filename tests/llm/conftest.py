import pytest

from spacy_argthread.llm.client import Client

from .stand_in import StandIn


@pytest.fixture
def server(monkeypatch, tmp_path):
    stand_in = StandIn()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("OPENAI_BASE_URL", f"{stand_in.url}/unwanted")
    monkeypatch.delenv("ARGTHREAD_LLM_API_KEY", raising=False)
    monkeypatch.setattr("spacy_argthread.llm.connection.MAX_RETRIES", 1)
    yield stand_in
    stand_in.shutdown()
    stand_in.server_close()


@pytest.fixture
def client(server):
    return Client(server.url, "big")
