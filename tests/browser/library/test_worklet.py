"""The audio worklet, run block by block against analytic sine tones."""

import numpy as np
import pytest

from browser.library.support import decode_samples

# `input.script` lists messages for the worklet, and numbers of blocks to render.
RUN_WORKLET = """
    let Processor;
    const ticks = [];
    Object.assign(globalThis, {
      sampleRate: input.rate,
      currentTime: 0,
      registerProcessor: (_, type) => (Processor = type),
      AudioWorkletProcessor: class { port = { postMessage: (tick) => ticks.push({ ...tick }) }; },
    });
    await import(`./library/playback/worklet.js?${crypto.randomUUID()}`);
    const processor = new Processor({ processorOptions: { rate: 16000 } });
    const output = [];
    for (const step of input.script) {
      if (step.samples) step.samples = Float32Array.from(step.samples);
      if (step.type) processor.port.onmessage({ data: step });
      else for (let block = 0; block < step; block++, currentTime += 128 / input.rate) {
        const samples = new Float32Array(128);
        processor.process([], [[samples]]);
        output.push(...samples);
      }
    }
    return [encodeSamples(Float32Array.from(output)), ticks];
"""


def run_worklet(run_script, rate, *script):
    output, ticks = run_script(RUN_WORKLET, {"rate": rate, "script": list(script)})
    return decode_samples(output), ticks


def create_chunk(samples, more=True, hold=0):
    return {"type": "samples", "samples": list(map(float, samples)), "more": more, "hold": hold}


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100, 48000, 96000])
def test_resampling_is_accurate_for_any_chunk_boundaries(run_script, rate):
    # At 8 kHz the two high tones must be filtered out, not aliased.
    tones = [220, 3000, 5000, 6500]
    signal = sum(0.2 * np.sin(2 * np.pi * hz * np.arange(8000) / 16000) for hz in tones)
    chunks = map(create_chunk, np.split(signal, [1, 2, 131, 1000, 1001, 4567]))
    output, _ = run_worklet(run_script, rate, *chunks, int(0.45 * rate / 128))
    steady = output[rate // 50 :].astype(float)
    passband_tones = [hz for hz in tones if hz < rate / 2]
    phases = 2 * np.pi * np.outer(np.arange(len(steady)) / rate, passband_tones)
    basis = np.hstack([np.sin(phases), np.cos(phases)])
    weights = np.linalg.lstsq(basis, steady)[0]
    assert np.hypot(*weights.reshape(2, -1)) == pytest.approx(0.2, rel=0.01)
    assert np.std(steady - basis @ weights) < np.std(steady) * 10 ** (-65 / 20)


def test_an_underrun_counts_only_when_more_samples_are_expected(run_script):
    short = np.full(160, 0.5)
    script = [
        create_chunk(short),
        20,
        create_chunk(short, more=False),
        20,
        create_chunk(short),
        {"type": "end"},
        20,
    ]
    _, ticks = run_worklet(run_script, 48000, *script)
    assert (ticks[-1]["underruns"], ticks[-1]["position"]) == (1, 480)


@pytest.mark.parametrize("halt", [{"type": "clear", "epoch": 1}, {"type": "pause", "paused": True}])
def test_clear_and_pause_fade_out_within_one_block(run_script, halt):
    output, _ = run_worklet(run_script, 48000, create_chunk(np.full(8000, 0.5)), 10, halt, 10)
    assert output[10 * 128 - 1] == pytest.approx(0.5, abs=0.01)
    assert np.abs(np.diff(output[5 * 128 :])).max() < 0.01
    assert not output[11 * 128 :].any()


def test_a_held_chunk_waits_for_the_next_chunk_or_its_timeout(run_script):
    held = create_chunk(np.full(800, 0.5), hold=0.1)
    alone, _ = run_worklet(run_script, 48000, held, 50)
    followed, _ = run_worklet(run_script, 48000, held, 10, create_chunk(np.full(800, 0.5)), 40)
    assert np.argmax(alone > 0.25) / 48000 == pytest.approx(0.1, abs=0.005)
    assert np.argmax(followed > 0.25) / 48000 == pytest.approx(10 * 128 / 48000, abs=0.005)
