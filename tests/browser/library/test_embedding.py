"""Embedding the library: other origins, frames, bundlers and the examples."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser.conftest import TIMEOUT_MS
from browser.library.support import add_harness, evaluate_async
from pixeltalk.site import runtime

ROOT = Path(__file__).parents[3]
STRICT_CSP = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';"
    " worker-src 'self'; connect-src 'self'"
)
PIXEL_HTML = '<talking-pixel text="Hello there, how are you?"></talking-pixel>'
# Needed, in addition to NumPy, to install the package in stock Pyodide.
PYTHON_WHEELS = {
    "micropip==0.11.1": "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3",
    "protobuf==7.37.1": "4bd055200f6efc2ce1a7bdfc73c9849092b2c12b3a3f6be4d39cc1d1c4a7331d",
}


def run_command(*arguments, cwd):
    result = subprocess.run(arguments, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def find_node_tool(name):
    return shutil.which(name, path=ROOT / "node_modules/.bin")


def build_embed_html(script):
    return f'<!doctype html><script type="module" src="{script}"></script>{PIXEL_HTML}'.encode()


def record_speaking_changes(frame):
    """Append an element's id to `speakingChanges` whenever its `speaking` attribute changes."""
    frame.evaluate("""() => {
        globalThis.speakingChanges = [];
        const onMutation = (changes) =>
          speakingChanges.push(...changes.map(({ target }) => target.id));
        const options = { subtree: true, attributeFilter: ["speaking"] };
        new MutationObserver(onMutation).observe(document.body, options);
    }""")


def assert_speaks_on_click(frame):
    record_speaking_changes(frame)
    frame.get_by_role("button").click()
    frame.wait_for_function("() => speakingChanges.length")


def test_from_another_origin(page, start_server, site, tmp_path, install_snapshot):
    library = start_server(site, {"Access-Control-Allow-Origin": "*"})
    (tmp_path / "index.html").write_bytes(build_embed_html(library.url + "pixeltalk.js"))
    policy = STRICT_CSP.replace("'self'", library.url).replace("worker-src", "worker-src blob:")
    server = start_server(tmp_path, {"Content-Security-Policy": policy})
    install_snapshot(server, library.url)
    page.goto(server.url)
    assert_speaks_on_click(page)


def test_in_a_cross_site_frame_that_is_denied_storage(
    launch_chromium, start_server, server, tmp_path
):
    server.replies["embed.html"] = build_embed_html("pixeltalk.js")
    source = server.url.replace("127.0.0.1", "localhost") + "embed.html"
    (tmp_path / "index.html").write_text(f'<iframe src="{source}" height="300"></iframe>')
    flags = "--test-third-party-cookie-phaseout", "--disable-features=ThirdPartyStoragePartitioning"
    with launch_chromium(*flags, "--autoplay-policy=document-user-activation-required") as browser:
        page = browser.new_page()
        page.set_default_timeout(TIMEOUT_MS)
        page.goto(start_server(tmp_path).url)
        assert_speaks_on_click(page.frames[1])
        assert (
            page.frames[1].evaluate("caches.open('a').catch((error) => error.name)")
            == "SecurityError"
        )


@pytest.fixture(scope="module")
def project(site, tmp_path_factory):
    """A project that has installed the packed library."""
    directory = tmp_path_factory.mktemp("project")
    (directory / "package.json").write_text('{"type": "module"}')
    npm = shutil.which("npm")
    [packed] = json.loads(run_command(npm, "pack", "--json", site, cwd=directory))
    run_command(npm, "install", "--offline", "--no-audit", packed["filename"], cwd=directory)
    (directory / "index.html").write_bytes(build_embed_html("./main.js"))
    (directory / "main.js").write_text('import "pixeltalk";')
    return directory


def test_the_package_has_types(project):
    (project / "use.ts").write_text("""
        import { load, PixeltalkError, type Viseme } from "pixeltalk";
        const tts = await load({ onProgress: ({ loaded, total }) => loaded / total });
        tts.addEventListener("word", ({ detail }) => detail.word.length);
        document.createElement("talking-pixel").speaker = tts.character({ pitch: 2 });
        export const shape: Viseme = tts.mouth().viseme;
        export const code = (error: unknown) => error instanceof PixeltalkError && error.code;
        // @ts-expect-error
        tts.speak("Hello.", { speed: "fast" });
    """)
    run_command(
        find_node_tool("tsc"), "--strict", "--noEmit", "--module", "nodenext", "use.ts", cwd=project
    )


def test_the_package_can_be_imported_on_a_server(project):
    script = "import { createSpeaker } from 'pixeltalk'; console.log(createSpeaker().state)"
    assert run_command("node", "--input-type=module", "-e", script, cwd=project) == "idle\n"


def test_in_a_vite_build_with_no_configuration(page, start_server, project):
    run_command(find_node_tool("vite"), "build", "--base", "./", cwd=project)
    page.goto(start_server(project / "dist", {"Content-Security-Policy": STRICT_CSP}).url)
    assert_speaks_on_click(page)


def test_in_the_vite_dev_server(page, project):
    script = """
        const server = await (await import(process.argv[1])).createServer({ logLevel: "silent" });
        const http = server.httpServer;
        http.listen(0, "127.0.0.1", () => console.log(http.address().port));
    """
    vite = (ROOT / "node_modules/vite/dist/node/index.js").as_uri()
    arguments = ["node", "--input-type=module", "-e", script, vite]
    with subprocess.Popen(arguments, cwd=project, stdout=subprocess.PIPE) as server:
        try:
            page.goto(f"http://127.0.0.1:{int(server.stdout.readline())}/")
            assert_speaks_on_click(page)
        finally:
            server.terminate()


@pytest.fixture
def serve_examples(start_server, install_snapshot, site, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "dist").symlink_to(site)

    def serve_examples(headers=None):
        server = start_server(tmp_path, headers)
        install_snapshot(server, f"{server.url}dist/")
        return f"{server.url}examples/"

    return serve_examples


def test_the_embed_example_under_a_strict_policy(page, serve_examples):
    page.goto(serve_examples({"Content-Security-Policy": STRICT_CSP}) + "embed.html")
    assert_speaks_on_click(page)
    assert not [m.text for m in page.console_messages() if "Content Security" in m.text]


def test_the_chat_example(page, serve_examples):
    page.goto(serve_examples() + "chat.html")
    assert_speaks_on_click(page)
    expect(page.get_by_role("status")).to_have_text("$4.50", timeout=TIMEOUT_MS)


def test_the_characters_example(page, serve_examples):
    page.goto(serve_examples() + "characters.html")
    record_speaking_changes(page)
    page.get_by_role("button").click()
    expect(page.get_by_role("button")).to_be_enabled(timeout=TIMEOUT_MS)
    assert page.evaluate("speakingChanges") == ["giant", "giant", "mouse", "mouse"]


def test_the_wheel_installs_in_stock_pyodide(page, start_server, tmp_path):
    run_command(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, ROOT, cwd=tmp_path
    )
    for wheel in [
        *runtime.download_wheels(runtime.NUMPY),
        *runtime.download_wheels(PYTHON_WHEELS),
    ]:
        shutil.copy(wheel, tmp_path)
    (tmp_path / "node_modules").symlink_to(runtime.install_node_modules())
    server = add_harness(start_server(tmp_path))
    micropip, *wheels = (server.url + path.name for path in sorted(tmp_path.glob("*.whl")))
    page.goto(server.url + "blank.html")
    words, peak = evaluate_async(
        page,
        """
        const { loadPyodide } = await import("./node_modules/pyodide/pyodide.mjs");
        globalThis.ort =
          await import("./node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs");
        ort.env.wasm.numThreads = 1;
        const pyodide = await loadPyodide();
        await pyodide.loadPackage(input.micropip);
        return JSON.parse(await pyodide.runPythonAsync(`
            import json, micropip
            await micropip.install(${JSON.stringify(input.wheels)}, deps=False)
            import pixeltalk
            tts = await pixeltalk.aload()
            speech = await tts.arender("Hello from Python.")
            json.dumps([[w.word for w in speech.words], float(abs(speech.samples).max())])
        `));
        """,
        {"micropip": micropip, "wheels": wheels},
    )
    assert words == ["hello", "from", "python"]
    assert peak > 0.05
