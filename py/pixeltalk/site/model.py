"""The model that a site bundles, from any source."""

from pathlib import Path
from typing import NamedTuple

from pixeltalk.engines.registry import ENGINES, EngineSpec, detect_engine
from pixeltalk.model_store.download import create_origin
from pixeltalk.model_store.remote.addresses import parse_address
from pixeltalk.model_store.remote.licences import APACHE, Licence
from pixeltalk.model_store.resolver import is_remote
from pixeltalk.options import VoiceInfo
from pixeltalk.resources import DEFAULT_MODEL, Model
from pixeltalk.site.cache import Files, cache_step, hash_files
from pixeltalk.site.notices import join_notices
from pixeltalk.speaker import load_speaker
from pixeltalk.sync import run_sync


class SiteModel(NamedTuple):
    name: str
    source: str  # empty for a directory, whose path must not be published
    engine: EngineSpec
    voices: list[VoiceInfo]
    licence: Licence
    files: Files
    notices: bytes


def load_site_model(model: Model) -> SiteModel:
    origin = create_origin(model, ENGINES)
    plan, directory = origin.resolve_plan(), origin.open_directory()
    engine = detect_engine(directory)
    distribution, licence = engine.import_distribution(), APACHE
    if model not in (None, DEFAULT_MODEL):
        hub_id = APACHE.hub_id if plan.licence == APACHE.name else "other"
        licence = distribution.licence or Licence(plan.licence, plan.licence_url, "", hub_id)
        licence = licence._replace(url=plan.licence_url, terms=plan.terms)
        run_sync(load_speaker(directory))  # fails at build time, not for visitors
    if distribution.pack_for_site:
        files = distribution.pack_for_site(directory)
    else:
        files = {file.path: directory.read(file.path) for file in plan.files}
    source = str(parse_address(model, ENGINES)) if is_remote(model) else ""

    def fetch_notices() -> bytes:
        lines = [source, f"Licence: {licence.name} {licence.url}", licence.terms]
        lines.append(distribution.packing_notice)
        summary = "".join(f"{line.strip()}\n" for line in lines if line).encode()
        texts = {f"{plan.name}/{name}": text for name, text in origin.fetch_notices().items()}
        return join_notices({f"The model, {plan.name}": summary, **texts})

    def write_notices(output: Path) -> None:
        (output / "text").write_bytes(fetch_notices())

    if source:  # cached, so that a rebuild works offline
        output = cache_step("notices", [source, hash_files(files)], write_notices)
    notices = (output / "text").read_bytes() if source else fetch_notices()
    voices = list(engine.import_engine().read_profile(directory).voice_info.values())
    return SiteModel(plan.name, source, engine, voices, licence, files, notices)
