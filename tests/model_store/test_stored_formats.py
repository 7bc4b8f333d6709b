"""Cache keys and stored plans. The expected values were recorded with commit 1f0a011's format."""

import json

import pytest

from pixeltalk.model_store.remote.addresses import Url
from pixeltalk.model_store.remote.plan import DownloadPlan
from pixeltalk.model_store.remote.stores import PlannedFile

FILES = (PlannedFile("a.json", 3, "ab", 3), PlannedFile("onnx/é.onnx", None, None, 9, '9 "x" '))


@pytest.mark.native
def test_url_cache_path_is_stable(tmp_path, monkeypatch):
    from pixeltalk.model_store.download import url

    monkeypatch.setattr(url, "get_cache_directory", lambda: tmp_path)
    expected = tmp_path / "downloads-v1/14cb2f71f1ebf98f14ce/9c7b4844d986962bfe6e"
    expected.mkdir(parents=True)
    (expected / ".whole").touch()
    assert url.compute_version_key(FILES) == expected.name
    assert (
        url.UrlOrigin(Url("https://example.test/model", "key=1"), ()).find_cached_root() == expected
    )


def test_serialized_plan_keeps_its_keys_and_their_order():
    plan = DownloadPlan("s", "n", "pivo", "l", "u", "t", ("A",), FILES, 12, ("p/{path}",))
    assert json.dumps(plan.serialize(), ensure_ascii=False) == (
        '{"source": "s", "name": "n", "kind": "pivo", "licence": "l", "licence_url": "u",'
        ' "terms": "t", "voices": ["A"], "files": ['
        '{"path": "a.json", "size": 3, "sha256": "ab", "about": 3, "stamp": ""}, '
        '{"path": "onnx/é.onnx", "size": null, "sha256": null, "about": 9, "stamp": "9 \\"x\\" "}'
        '], "size": 12, "places": ["p/{path}"]}'
    )
