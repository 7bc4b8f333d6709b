"""Runs one job through the Python API, in a process of its own, and prints its seconds."""

import sys
import time
from collections import deque
from pathlib import Path

import pixeltalk


def export_speech(speaker, document, output):
    from pixeltalk.audio.subtitles import SUBTITLE_FORMATS, Subtitles

    speech, kind = speaker.render(document), output.suffix[1:]
    if kind in SUBTITLE_FORMATS:
        cues = Subtitles(kind, document.text)
        output.write_text(cues.add(speech.words, speech.visemes, speech.marks) + cues.close())
    else:
        speech.save(output)


def run_job(speaker, action, source, output, vocoder, chunk_length):
    if action == "stream":
        text = source.read_text("utf-8")
        chunks = (text[start : start + chunk_length] for start in range(0, len(text), chunk_length))
        return deque(speaker.stream(chunks, format="text"), 0)
    if action == "say":
        return speaker.render(source.read_text("utf-8"))
    document = pixeltalk.open_document(source.read_bytes(), source.name)
    if action == "export":
        return export_speech(speaker, document, output)
    if action == "open":
        return deque(speaker.read(document), 0)
    return deque(speaker.stream(document, vocoder=vocoder, batch=True), 0)


def main(action, source, output, vocoder, load_count, chunk_length, warm_up_text):
    vocoder = vocoder or None
    start = time.perf_counter()
    for _ in range(int(load_count)):
        speaker = pixeltalk.load()
    if action != "load":
        speaker.render(warm_up_text, vocoder=vocoder)
        start = time.perf_counter()
        run_job(speaker, action, Path(source), Path(output), vocoder, int(chunk_length))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
