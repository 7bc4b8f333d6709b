"""The worker's entry point into Python. Values cross as JSON, with offsets in UTF-16 units."""

import gc
import json
from collections.abc import AsyncIterator, Awaitable
from contextlib import aclosing, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from pixeltalk import hosts
from pixeltalk.audio.subtitles import Subtitles
from pixeltalk.bundles import Bundle
from pixeltalk.documents import Document, open_document, parse
from pixeltalk.documents.limits import MAX_CHARACTERS, check_size
from pixeltalk.documents.registry import FORMATS, detect_format
from pixeltalk.engines.registry import ENGINES, detect_engine
from pixeltalk.errors import (
    DownloadError,
    InputError,
    LimitError,
    OptionError,
    PixeltalkError,
    summarize_error,
)
from pixeltalk.frontend import TextPipeline
from pixeltalk.kernel.ops import Floats
from pixeltalk.model_store import integrity
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.offsets import OffsetMap
from pixeltalk.options import get_primary_language
from pixeltalk.request import SynthesisRequest
from pixeltalk.speaker import Speaker, load_speaker
from pixeltalk.speech import Chunk, NamedMark, VisemeMark, WordMark, serialize_mark
from pixeltalk.text.pronounce import respell
from pixeltalk.vocoders.opus_features import FEATURE_COUNT
from pixeltalk.vocoders.registry import VOCODERS

type Json = dict[str, Any]
type Content = str | int | None  # text, an open document's key, or None for text in pieces

_CHARDET = "chardet==7.9.0", "63cb7605417504dbe3bd9cf324234fbe488b743203c7c56c210d7680ab80b2c5"
DECODING_BUNDLE = Bundle("chardet", wheels=(_CHARDET,))
DOWNLOAD_BUNDLE = Bundle(
    "download", ("pixeltalk.model_store.remote", *(spec.distribution_module for spec in ENGINES))
)
_MARK_TYPES = {"words": WordMark, "visemes": VisemeMark, "marks": NamedMark}

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class TypedArray(Protocol):
    def assign(self, source: Any, /) -> None: ...
    def to_bytes(self) -> bytes: ...


class Job(Protocol):
    """The worker's end of one task: web/worker/job.js."""

    def createFloatArray(self, length: int, /) -> TypedArray: ...
    def emitItem(self, item: str, samples: TypedArray | None, /) -> Awaitable[bool] | None: ...
    def reportProgress(self, fraction: float, /) -> Awaitable[bool] | None: ...
    def readPieces(self) -> Awaitable[str]: ...


class _Cancelled(Exception):
    """The page has cancelled the task."""


async def _emit_item(job: Job, item: Json, samples: Floats | None = None) -> None:
    buffer = None
    if samples is not None:
        buffer = job.createFloatArray(len(samples))
        buffer.assign(np.ascontiguousarray(samples))
    await _wait_for_worker(job.emitItem(_to_json(item), buffer))


async def _report_progress(job: Job, fraction: float) -> None:
    await _wait_for_worker(job.reportProgress(fraction))


async def _wait_for_worker(should_continue: Awaitable[bool] | None) -> None:
    """`should_continue` is usually None, which saves an iteration of the event loop."""
    if should_continue is not None and not await should_continue:
        raise _Cancelled


def _to_floats(buffer: TypedArray) -> Floats:
    return np.frombuffer(buffer.to_bytes(), np.float32)


async def _read_pieces(job: Job, offsets: OffsetMap | None = None) -> AsyncIterator[str]:
    while pieces := json.loads(await job.readPieces()):
        for piece in pieces:
            if offsets:
                offsets.extend(piece)
            yield piece
    if pieces is None:
        raise _Cancelled


def _get_bundle(registry: dict[str, Any], name: object) -> Bundle | None:
    return registry[name].bundle if isinstance(name, str) and name in registry else None


def _serialize_chunk(chunk: Chunk, offsets: OffsetMap) -> Json:
    return {
        "sampleRate": chunk.sample_rate,
        "time": chunk.time,
        "sentence": offsets.convert_fields({"start": chunk.sentence[0], "end": chunk.sentence[1]}),
        "words": [offsets.convert_fields(serialize_mark(word)) for word in chunk.words],
        "visemes": [serialize_mark(viseme) for viseme in chunk.visemes],
        "marks": [offsets.convert_fields(serialize_mark(mark)) for mark in chunk.marks],
        "skipped": [offsets.convert_fields(skipped._asdict()) for skipped in chunk.skipped],
        "subtitles": "",
    }


class Bridge:
    """Has a `handle_` method for each task of web/library/rpc/protocol.d.ts."""

    _speaker: Speaker

    def __init__(self) -> None:
        self._documents: dict[int, tuple[Document, OffsetMap]] = {}
        self._install_bundles = hosts.current().install_bundles

    async def run_task(self, task: str, fields: str, content: Any, job: Job) -> str | None:
        """Return None, or the error as JSON. `fields` is the handler's keyword arguments."""
        try:
            with suppress(_Cancelled):
                await getattr(self, f"handle_{task}")(job, content, **json.loads(fields))
        except Exception as cause:
            error = PixeltalkError(f"{type(cause).__name__}: {summarize_error(cause)}")
            if isinstance(cause, MemoryError):
                error = LimitError("the engine ran out of memory")
            error = cause if isinstance(cause, PixeltalkError) else error
            return _to_json({"code": error.code, "reason": error.reason, "message": str(error)})
        return None

    async def handle_plan(self, job: Job, send: Any, source: str, hub: str | None = None) -> None:
        """`send` is `sendRequest` of web/worker/models.js."""
        await self._install_bundles(DOWNLOAD_BUNDLE)
        from pixeltalk.model_store.remote.addresses import HUB_URL
        from pixeltalk.model_store.remote.plan import resolve_plan
        from pixeltalk.model_store.remote.stores import HttpResponse

        async def send_request(method: str, url: str, max_bytes: int) -> HttpResponse:
            reply = await send(method, url, max_bytes)
            if not reply.status:
                raise DownloadError(reply.errorMessage)
            return HttpResponse(reply.status, dict(reply.headers.to_py()), reply.body.to_bytes())

        plan = await resolve_plan(source, ENGINES, send_request, hub or HUB_URL)
        await _emit_item(job, plan.serialize())

    async def handle_verify(
        self, job: Job, head: TypedArray, label: str, file: Json, size: int, digest: str
    ) -> None:
        """Raise ModelError unless the download matches the plan's `file`."""
        checksum = integrity.FileChecksum(file["size"], file["sha256"])
        integrity.verify_file(label, checksum, head=head.to_bytes(), size=size, digest=digest)

    async def handle_load(self, job: Job, path: str, is_bundled: bool) -> None:
        directory = ModelDirectory(Path(path), checked=True)  # the worker has hashed its files
        spec = detect_engine(directory)
        await self._install_bundles(spec.bundle, None if is_bundled else spec.conversion_bundle)
        self._speaker = speaker = await load_speaker(directory)
        info = {
            "voices": [voice._asdict() for voice in speaker.voice_info.values()],
            "sampleRate": speaker.sample_rate,
            "abilities": asdict(speaker.abilities),
            "isSlow": speaker.profile.is_slow,
        }
        await _emit_item(job, info)
        gc.freeze()  # later collections skip the objects of start-up

    async def handle_check(self, job: Job, content: None, options: Json) -> None:
        """Validate `options`, and download what they need."""
        request, _ = await self._create_request(job, "", options)
        await self._speaker.synthesize_request(request).aclose()
        if _get_bundle(VOCODERS, vocoder := options.get("vocoder")):  # fetches its weights
            await self._speaker.avocode(np.zeros(FEATURE_COUNT), vocoder=vocoder)

    async def handle_open(
        self, job: Job, content: str | TypedArray, key: int, options: Json
    ) -> None:
        name, format = options["name"], options.get("format")
        if isinstance(content, str):
            await self._install_bundles(_get_bundle(FORMATS, format))
            document = parse(content, format, options.get("content"))
        else:
            spec = detect_format(data := content.to_bytes(), name, format)
            await self._install_bundles(DECODING_BUNDLE, spec.bundle if spec else None)
            lang = get_primary_language(str(options.get("lang") or "en"))
            document = open_document(data, name, format, lang, options.get("content"))
        offsets = OffsetMap(document.text)
        self._documents[key] = document, offsets
        blocks = [{"kind": b.kind, "start": b.start, "end": b.end} for b in document.blocks]
        outline = {
            "text": document.text,
            "title": document.title,
            "blocks": [offsets.convert_fields(block) for block in blocks],
            "chapters": [offsets.convert_fields(each._asdict()) for each in document.chapters],
        }
        await _emit_item(job, outline)

    async def handle_close(self, job: Job, content: None, key: int) -> None:
        self._documents.pop(key, None)

    async def handle_vocode(self, job: Job, content: Any, vocoder: str | None = None) -> None:
        await self._install_bundles(_get_bundle(VOCODERS, vocoder))
        features = _to_floats(content.features)
        after = None if content.after is None else _to_floats(content.after)
        await _emit_item(
            job, {}, await self._speaker.avocode(features, vocoder=vocoder, after=after)
        )

    async def handle_read(self, job: Job, content: str | int, options: Json) -> None:
        request, offsets = await self._create_request(job, content, options)
        for sentence in TextPipeline(request).generate_sentences():
            words: list[Json] = [
                offsets.convert_fields({"word": word.word, "start": word.start, "end": word.end})
                | {"phones": word.phones, "respelling": respell(word.phones)}
                for word in sentence.words
            ]
            skipped = [offsets.convert_fields(skipped._asdict()) for skipped in sentence.skipped]
            if parts := words + skipped:
                span = {
                    "start": min(p["start"] for p in parts),
                    "end": max(p["end"] for p in parts),
                }
                await _emit_item(job, span | {"words": words, "skipped": skipped})

    async def handle_stream(
        self, job: Job, content: Content, options: Json, progress: bool = False
    ) -> None:
        request, offsets = await self._create_request(job, content, options)
        if progress or self._speaker.profile.is_slow:  # each report checks for cancellation
            request.on_progress = partial(_report_progress, job)
        async with aclosing(self._speaker.synthesize_request(request)) as chunks:
            async for chunk in chunks:
                await _emit_item(job, _serialize_chunk(chunk, offsets), chunk.samples)

    async def handle_subtitles(
        self, job: Job, content: str | int, subtitles: str, options: Json
    ) -> None:
        """Emit text for each piece, which is a chunk's marks as JSON. The last is "null"."""
        if isinstance(content, str):
            await self._install_bundles(_get_bundle(FORMATS, format := options.get("format")))
            document = parse(content, format, options.get("content"))
        else:
            document, _ = self._get_document(content)
        writer, offsets = Subtitles(subtitles, document), OffsetMap(document.text)
        async for piece in _read_pieces(job):
            if (chunk := json.loads(piece)) is None:
                return await _emit_item(job, {"text": writer.close()})
            if subtitles != "json":  # JSON keeps JavaScript's offsets
                for word in chunk["words"]:
                    word |= {key: offsets.to_code_points(word[key]) for key in ("start", "end")}
            marks: Any = ([cls(**mark) for mark in chunk[key]] for key, cls in _MARK_TYPES.items())
            await _emit_item(job, {"text": writer.add(*marks)})

    def _get_document(self, key: int) -> tuple[Document, OffsetMap]:
        if key not in self._documents:
            raise InputError("the document has been closed")
        return self._documents[key]

    async def _create_request(
        self, job: Job, content: Content, options: Json
    ) -> tuple[SynthesisRequest, OffsetMap]:
        """Validate `options`, install the bundles that they need, and parse the text."""
        source: Any = content
        offsets = OffsetMap()
        if isinstance(content, int):
            source, offsets = self._get_document(content)
        elif content is None and options.get("format") == "html":
            source = ""  # offsets index the extracted text, which depends on the whole input
            async for piece in _read_pieces(job):
                source += piece
                check_size("the text", len(source), MAX_CHARACTERS)
        elif content is None:
            for name in ("start", "end"):
                if options.get(name) is not None:
                    raise OptionError(f"{name} needs the whole text, not text that comes in pieces")
            source = _read_pieces(job, offsets)
        request = self._speaker.create_request(source, options)  # type: ignore[arg-type]
        await self._install_bundles(*request.bundles, _get_bundle(FORMATS, request.format))
        if isinstance(source, str) and request.document is not None:
            offsets.extend(request.document.text)
        request.start = offsets.to_code_points(request.start)
        request.end = request.end and offsets.to_code_points(request.end)
        return request, offsets
