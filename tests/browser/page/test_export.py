"""Exported files, read back by libsndfile and the standard library."""

import json
import random
import re
import wave

import numpy as np
import soundfile
from playwright.sync_api import expect

from browser.page.books import build_epub

TEXT = "Seven sailors sold $5 of salt. They went home happy."

COUNT_SPOOL_FILES = """async () => {
  const root = await navigator.storage.getDirectory();
  const directory = await root.getDirectoryHandle("pixeltalk-exports");
  return (await Array.fromAsync(directory.keys())).filter((name) => !name.endsWith("swap")).length;
}"""


def parse_timestamp(timestamp):
    return sum(float(part) * 60**i for i, part in enumerate(reversed(timestamp.split(":"))))


def read_cue_text(download):
    return " ".join(
        " ".join(re.findall(r"--> \S+\n((?:.+\n)+)", download.path().read_text())).split()
    )


def test_export_formats_are_consistent(app):
    app.text_box.fill(TEXT)
    app.click_button("Export")
    files = {label: app.download_export(label) for label in ("WAV", "Ogg", "VTT", "SRT", "JSON")}
    for label, file in files.items():
        assert file.suggested_filename == f"Seven-sailors-sold-5-of-salt.{label.lower()}"

    wav, rate = soundfile.read(files["WAV"].path())
    ogg, ogg_rate = soundfile.read(files["Ogg"].path())
    assert np.std(wav) > 0.01
    assert (ogg_rate, len(ogg)) == (rate, len(wav))
    # Opus keeps the waveform at this bit rate, so a wrong pre-skip would show here.
    assert np.corrcoef(wav, ogg)[0, 1] > 0.9
    assert files["Ogg"].path().stat().st_size < files["WAV"].path().stat().st_size / 5

    words = json.loads(files["JSON"].path().read_text())["words"]
    assert " ".join(word["word"] for word in words).startswith("seven sailors sold five dollars")
    assert 0 <= len(wav) / rate - words[-1]["time"] - words[-1]["duration"] < 1.5
    assert files["VTT"].path().read_text().startswith("WEBVTT\n")
    for label, separator in (("VTT", "."), ("SRT", ",")):
        cues = re.findall(r"(\S+) --> \S+\n((?:.+\n)+)", files[label].path().read_text())
        assert " ".join(" ".join(text for _, text in cues).split()) == TEXT
        assert abs(parse_timestamp(cues[0][0].replace(separator, ".")) - words[0]["time"]) < 0.002

    app.click_button("Close")
    app.click_button("Brisk")
    app.click_button("Export")
    assert soundfile.info(app.download_export("WAV").path()).frames < 0.75 * len(wav)


def test_a_long_export_is_spooled_and_cancel_deletes_its_file(app):
    sentence = "The road went on past the mill and over the hill, and nobody thought to ask why."
    chapters = {"Long": [sentence] * 20, "Longer": [sentence] * 3000}
    app.open_book("walk.epub", build_epub("Walk", chapters), "Walk")
    app.page.get_by_role("slider", name="Speed").fill("0.5")
    app.click_button("Export")
    app.page.get_by_role("checkbox", name="This chapter only").check()
    file = app.download_export("WAV")
    assert file.suggested_filename == "Walk-Long.wav"
    assert app.page.evaluate(COUNT_SPOOL_FILES) == 1
    with wave.open(str(file.path())) as wav:
        assert 44 + 2 * wav.getnframes() == file.path().stat().st_size
        assert 130 < wav.getnframes() / wav.getframerate() < 300

    app.page.get_by_role("checkbox", name="This chapter only").uncheck()
    app.click_button("Download")
    app.wait_until(f"async () => await ({COUNT_SPOOL_FILES})() === 2")
    assert 0 < app.page.get_by_role("progressbar").evaluate("bar => bar.value") < 1
    app.click_button("Cancel")
    app.expect_text("Cancelled")
    assert app.page.evaluate(COUNT_SPOOL_FILES) == 1
    expect(app.page.get_by_role("button", name="Download")).to_be_focused()


def test_the_dialog_names_its_chapter_and_keeps_it_while_playback_moves_on(app):
    page = app.page
    source = "Printed in Lyon.\n\n## One\n\nAlice woke.\n\n## Two\n\nBruno slept.\n"
    app.choose_file("tale.md", source)
    chapters = page.get_by_role("combobox", name="Chapter")
    checkbox = page.get_by_role("checkbox", name="This chapter only", exact=True)
    expect(chapters).to_have_value("Front matter")
    app.click_button("Export")
    expect(checkbox).to_have_accessible_description("Front matter")
    checkbox.check()
    assert read_cue_text(app.download_export("SRT")) == "Printed in Lyon."
    app.click_button("Close")

    chapters.select_option("One")
    app.wait_for_highlight("One")
    app.click_button("Export")
    checkbox.check()
    page.evaluate("document.getElementById('next-chapter').click()")
    expect(page.locator("#chapters")).to_have_value("Two")
    expect(checkbox).to_have_accessible_description("One")
    file = app.download_export("SRT")
    assert read_cue_text(file) == "One Alice woke."
    assert file.suggested_filename.endswith("-One.srt")


def test_each_chapter_has_a_distinct_file_name_of_valid_length(app):
    rng = random.Random(11)
    titles = "", "***", "Notes", "NOTES", "Notes 2", "2", "Very long " * 20, "𠮷" * 99, "../a\\b:c"
    books = [
        [rng.choice(titles), [rng.choice(titles) + rng.choice(["", " II"]) for _ in range(count)]]
        for count in [2, 3, 12, 120] * 25
    ]
    stem_lists = app.page.evaluate(
        """async (books) => {
          const { createSectionStem } = await import("./library/export/file-name.js");
          return books.map(([title, headings]) => headings
            .map((heading, index) => ({ title: heading, number: index + 1 }))
            .map((section, _, sections) => createSectionStem(title, section, sections)));
        }""",
        books,
    )
    for stems in stem_lists:
        assert len({stem.lower() for stem in stems}) == len(stems)
        for stem in stems:
            assert re.fullmatch(r"\w[\w-]*", stem)
            assert len(f"{stem}.json".encode()) <= 255


def test_closing_the_dialog_asks_before_it_discards_a_running_export(app):
    page = app.page
    app.open_book("long.txt", "The road went on past the mill.\n\n" * 20_000, "long")
    app.click_button("Export")
    page.get_by_role("radio", name="SRT").check()
    app.click_button("Download")
    cancel_button = page.get_by_role("button", name="Cancel")
    for close in (lambda: page.keyboard.press("Escape"), lambda: app.click_button("Close")) * 2:
        page.once("dialog", lambda dialog: dialog.dismiss())
        with page.expect_event("dialog") as dialog_event:
            close()
        assert "Discard" in dialog_event.value.message
        expect(cancel_button).to_be_focused()
    page.once("dialog", lambda dialog: dialog.accept())
    page.keyboard.press("Escape")
    expect(page.locator("#export-status")).to_have_text("Cancelled.")
    expect(page.get_by_role("dialog")).to_have_count(0)
