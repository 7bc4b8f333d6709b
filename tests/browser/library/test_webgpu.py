"""Heavy graphs on Chromium's software adapter, from a site that bundles them in parts."""

import numpy as np

import pixeltalk
from browser.conftest import TIMEOUT_MS
from browser.library.support import add_harness, decode_samples, evaluate_async, open_harness
from pixeltalk.site import assets, build_site

TEXT = "One short line."
IOS_USER_AGENT = "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 CriOS/140.0 Mobile/15E148 Safari/604.1"
RENDER_SCRIPT = (
    "return encodeSamples((await tts.render(input.text, { seed: 1, steps: input.steps })).samples);"
)

# Counts GPU calls, and destroys the device at dispatch number `counts.fatal`.
INSTRUMENT_GPU = """() => {
    globalThis.counts = { dispatches: 0, downloads: 0, buffers: 0, fatal: 0 };
    const spyOn = ({ prototype }, name, onCall) => {
      const original = prototype[name];
      prototype[name] = function (...args) { onCall(this); return original.apply(this, args); };
    };
    let device;
    spyOn(GPUDevice, "createBuffer", (it) => { device = it; counts.buffers++; });
    spyOn(GPUBuffer, "destroy", () => counts.buffers--);
    // A toy graph leaves a few small sums to the CPU. Its latent is larger.
    spyOn(GPUBuffer, "mapAsync", ({ size }) => (counts.downloads += size > 4000));
    spyOn(GPUComputePassEncoder, "dispatchWorkgroups",
      () => ++counts.dispatches === counts.fatal && device.destroy());
}"""
START_GPU_WITH_USER_AGENT = """async (userAgent) => {
    Object.defineProperty(navigator, "userAgent", { value: userAgent });
    return (await import("./runtime/onnxruntime.js")).startGpu();
}"""


def test_supertonic_runs_on_webgpu_and_recovers_from_device_loss(
    launch_chromium, start_server, supertonic, tmp_path, monkeypatch
):
    monkeypatch.setattr(assets, "MAX_PART_BYTES", 30_000)
    build_site(tmp_path, model=str(supertonic))
    server = add_harness(start_server(tmp_path))
    native_speaker = pixeltalk.load(supertonic)
    with launch_chromium("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader") as browser:
        page = browser.new_page()
        page.set_default_timeout(TIMEOUT_MS)
        open_harness(page, server)
        evaluate_async(page, "globalThis.tts = await load();")
        assert len([path for path in server.requests if ".part" in path]) > 4
        [worker] = page.workers
        worker.evaluate(INSTRUMENT_GPU)

        def count_gpu_calls(steps):
            before = worker.evaluate("counts")
            samples = decode_samples(
                evaluate_async(page, RENDER_SCRIPT, {"text": TEXT, "steps": steps})
            )
            expected = native_speaker.render(TEXT, seed=1, steps=steps).samples
            np.testing.assert_allclose(samples, expected, atol=5e-3)
            return {name: count - before[name] for name, count in worker.evaluate("counts").items()}

        few, many, again = count_gpu_calls(2), count_gpu_calls(8), count_gpu_calls(8)
        assert many["dispatches"] > few["dispatches"] > 0
        assert many["downloads"] == few["downloads"] > 0  # the latent stays there between steps
        assert again["buffers"] <= 0
        assert not [message.text for message in page.console_messages()]

        worker.evaluate("(n) => (counts.fatal = counts.dispatches + n)", many["dispatches"] // 2)
        assert count_gpu_calls(8)["dispatches"] >= many["dispatches"] // 2
        assert count_gpu_calls(2)["dispatches"] == 0
        assert any("WebAssembly takes over" in m.text for m in page.console_messages())
        server.requests.clear()
        assert worker.evaluate(START_GPU_WITH_USER_AGENT, IOS_USER_AGENT) is None
        assert server.requests == []
