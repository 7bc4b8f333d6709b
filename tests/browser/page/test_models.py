"""Model selection: confirmation, download, settings, offline use and cache eviction."""

import io
import json
import re
import wave

import numpy as np
import soundfile
from playwright.sync_api import expect

import pixeltalk
from browser.bundled_model import get_native_speaker
from browser.page.accessibility import find_violations

GRAPH_PATH = "onnx/vocoder.onnx"
TEXT = "Hola, niño."
# As the page saved them before it had a choice of model.
OLD_SETTINGS = {"version": 1, "value": {"voice": "Pia", "speed": 1.5, "pitch": 3, "intonation": 1}}


def drop_directory(page, directory):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(directory)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})


def test_the_bundled_voices_and_a_link_that_names_a_model(app):
    page = app.page
    portraits = page.locator("#voices canvas").evaluate_all("all => all.map((c) => c.toDataURL())")
    voices = get_native_speaker().voices
    assert page.locator("#voices label").all_inner_texts() == list(voices)
    assert len(set(portraits)) == len(voices)
    for hidden_label in ("Language", "Steps", "Seed"):
        expect(page.get_by_label(hidden_label)).to_be_hidden()

    # A known model takes no request to describe, and the link's takes none until it is looked up.
    page.evaluate("location.hash = 'text=Hi&model=hf:toy/hum&lang=ko&steps=9'")
    app.click_button("See models")
    expect(page.get_by_label("Another model")).to_have_value("hf:toy/hum")
    expect(page.get_by_role("button", name="Supertonic 2")).to_contain_text("MB · BigScience")
    assert len(page.workers) == 1
    app.click_button("Close")
    app.start_speaking()


def test_a_model_is_confirmed_cached_used_offline_and_evicted(
    new_app, start_server, site, hub, supertonic, install_snapshot
):
    page, server = new_app.page, start_server(site)
    install_snapshot(server)
    save = f"localStorage['pixeltalk:settings'] ??= {json.dumps(json.dumps(OLD_SETTINGS))}"
    page.add_init_script(save)
    page.set_viewport_size({"width": 360, "height": 720})
    page.goto(server.url)
    new_app.expect_text("Ready offline")
    assert not [path for path in server.requests if "webgpu" in path or "fwgan" in path]
    expect(page.get_by_label("Pitch")).to_have_value("3")
    with page.expect_response("**/fwgan*"):
        page.get_by_label("Vocoder").select_option("FWGAN")

    new_app.click_button("Model: pixel")
    page.get_by_text("Advanced").click()
    page.get_by_label("Hub address").fill(hub.url)
    page.get_by_label("Another model").fill("toy/hum")
    page.keyboard.press("Enter")
    download = page.get_by_role("button", name="Download", exact=True)
    expect(download).to_be_focused()
    expect(download).to_have_accessible_description(
        re.compile(r"\d kB from .*Open RAIL-M.*a machine made it")
    )
    assert hub.downloads() == ["onnx/tts.json"]
    assert find_violations(page) == []
    hub.faults[GRAPH_PATH] = "stall"
    page.keyboard.press("Enter")
    new_app.expect_text(" kB of ")
    new_app.click_button("Cancel")
    new_app.expect_text("partly downloaded")
    page.once("dialog", lambda dialog: dialog.accept())
    new_app.click_button("Delete hum")
    new_app.expect_text("hum is deleted")
    assert not [name for name in page.evaluate("caches.keys()") if "model" in name]
    drop_directory(page, supertonic)
    new_app.expect_text("kB from your folder")
    new_app.click_button("Use")
    new_app.expect_text("hum is in use")
    new_app.click_button("Close")

    for hidden_label in ("Pitch", "Intonation", "Vocoder", "Characters"):
        expect(page.get_by_label(hidden_label)).to_be_hidden()
    page.get_by_role("radio", name="M1").check()
    page.get_by_label("Language").select_option("Spanish")
    page.get_by_label("Steps").fill("2")
    page.get_by_label("Seed").fill("5")
    new_app.text_box.fill(TEXT)
    assert find_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    server.stop()
    hub.requests.clear()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    new_app.start_speaking(TEXT)
    new_app.click_button("Export")
    new_app.expect_text("a machine made it. This model's word and mouth times are estimates.")
    expected = pixeltalk.load(supertonic, "M1").render(TEXT, lang="es", steps=2, seed=5, speed=1.5)
    with wave.open(io.BytesIO(new_app.download_export("WAV").path().read_bytes())) as wav:
        assert wav.getframerate() == 44100
        samples = np.frombuffer(wav.readframes(wav.getnframes()), np.int16) / 32767
    np.testing.assert_allclose(samples, expected.samples, atol=1e-3)
    ogg, rate = soundfile.read(new_app.download_export("Ogg").path())
    assert abs(len(ogg) / rate - expected.duration) < 0.01
    assert json.loads(new_app.download_export("JSON").path().read_text())["words"][0]["estimated"]

    [cache_name] = [name for name in page.evaluate("caches.keys()") if "model" in name]
    page.evaluate("(name) => caches.delete(name)", cache_name)
    page.reload()
    new_app.start_speaking("Back again.")
    new_app.expect_text("hum could not be loaded, so the built-in voice is back")
    expect(page.get_by_label("Vocoder")).to_have_value("fwgan")
    expect(page.get_by_label("Pitch")).to_have_value("3")
    assert hub.requests == []
