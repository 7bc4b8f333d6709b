"""Times pixeltalk in Chromium, and with a baseline directory, beside its peers in the same run."""

import argparse
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import pixeltalk
from pixeltalk.engines.pivo import phrases
from pixeltalk.site import build_site, runtime

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))
from browser.server import StaticServer  # noqa: E402

DEFAULT_SENTENCES = TESTS.parent / "py/training/voice/validation_sentences.txt"
# Emulates Safari: rejects a module that contains a relaxed dot product instruction.
WITHOUT_RELAXED_SIMD = """
WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct(Module, [code]) {
    if (code.some((x, i) => x === 0xfd && code[i + 1] >> 1 === 0x49 && code[i + 2] === 2))
      throw new WebAssembly.CompileError("no relaxed SIMD");
    return new Module(code);
  },
});
"""


def fetch_peers(root):
    from huggingface_hub import hf_hub_download

    piper = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    (root / "piper.onnx").symlink_to(hf_hub_download("rhasspy/piper-voices", piper))
    kokoro = hf_hub_download("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model_quantized.onnx")
    (root / "kokoro.onnx").symlink_to(kokoro)
    runtime.run_tool("npm", "pack", "kokoro-js@1.2.1", directory=root)
    with tarfile.open(root / "kokoro-js-1.2.1.tgz") as package:
        voice = package.extractfile("package/voices/af_heart.bin").read()
    (root / "af_heart.bin").write_bytes(voice)


def prepare_files(root, baseline):
    build_site(root / "site")
    shutil.copytree(root / "site", root / "plain")
    worker = root / "plain/worker/main.js"
    worker.write_text(WITHOUT_RELAXED_SIMD + worker.read_text())
    (root / "index.html").write_text("<!doctype html><title>Race</title>")
    (root / "tests").symlink_to(TESTS)
    features = TESTS / "vocoders/fixtures/speech.f32"
    if baseline:
        (root / "baseline").symlink_to(baseline)
        (root / "data").symlink_to(baseline.parent / "data")
        (root / "ort").symlink_to(runtime.install_node_modules() / "onnxruntime-web/dist")
        features = root / "data/fargan/speech.f32"
    shutil.copy(features, root)


def load_sentences(path, baseline):
    """Include token ids if there is a baseline, which has no front end."""
    if baseline and not path:
        return json.loads((baseline / "sentences.json").read_text())
    lines = (path or DEFAULT_SENTENCES).read_text("utf-8").splitlines()[:12]
    if not baseline:
        return [{"text": line} for line in lines]
    model = baseline.parent / "data/standin-model"
    symbols = json.loads((model / "onnx/metadata.json").read_text())["symbols"]
    read = pixeltalk.load(model).read
    words = [[word for sentence in read(line) for word in sentence.words] for line in lines]
    ids = [[symbols.index(token) for token in phrases.tokenize_phrase(item)[0]] for item in words]
    return [{"text": line, "pivo": item} for line, item in zip(lines, ids, strict=True)]


def print_table(title, runners):
    print(f"\n| {title} | ms per second of audio | Times the baseline | ms to first audio |")
    print("|---|---:|---:|---:|")
    for name, result in runners.items():
        cost, baseline = result["msPerSecond"], runners.get("Baseline")
        ratio = f"{baseline['msPerSecond'] / cost:.2f}" if baseline else ""
        first = f"{result['firstMs']:.1f}" if "firstMs" in result else ""
        print(f"| {name} | {cost:.1f} | {ratio} | {first} |")


def main():
    parser = argparse.ArgumentParser(prog="build.py bench", description=__doc__)
    add = parser.add_argument
    add("baseline", type=Path, nargs="?", help="holds peers.js; data/ is beside it")
    add("--sentences", type=Path, help="time the first 12 lines of this file")
    add("--rounds", type=int, default=7)
    add("--offline", action="store_true", help="leave out Piper and Kokoro (160 MB)")
    arguments = parser.parse_args()
    baseline = arguments.baseline and arguments.baseline.resolve()
    if baseline and not (baseline / "peers.js").is_file():
        parser.error(f"{arguments.baseline} has no peers.js")
    options = {
        "roundCount": arguments.rounds,
        "sentences": load_sentences(arguments.sentences, baseline),
        "withBaseline": bool(baseline),
        "withPeers": bool(baseline) and not arguments.offline,
    }
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        root = Path(directory)
        prepare_files(root, baseline)
        if options["withPeers"]:
            fetch_peers(root)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}")
        page = browser.new_page()
        page.goto(StaticServer(root).url)
        script = "async (options) => (await import('./tests/bench/race.js')).runBenchmark(options)"
        for title, runners in page.evaluate(script, options).items():
            print_table(title, runners)


if __name__ == "__main__":
    main()
