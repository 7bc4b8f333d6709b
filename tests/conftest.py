import pytest


@pytest.fixture(scope="session")
def running_hub():
    from mock_hub import MockHub

    with MockHub() as hub:
        yield hub


@pytest.fixture
def hub(running_hub, tmp_path, monkeypatch):
    """An empty mock hub, with empty caches under tmp_path/cache."""
    from huggingface_hub import constants, file_download

    running_hub.reset()
    monkeypatch.setenv("HF_ENDPOINT", running_hub.url)
    monkeypatch.setattr(
        "pixeltalk.model_store.download.url.get_cache_directory", lambda: tmp_path / "cache"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache/hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(file_download.time, "sleep", lambda seconds: None)  # skips retry backoff
    return running_hub
