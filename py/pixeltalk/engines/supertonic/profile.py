"""A Supertonic model's voices, option ranges and front ends. No graph is opened."""

from pixeltalk.engines.supertonic.alphabet import INDEXER_FILE, Alphabet
from pixeltalk.engines.supertonic.config import CONFIG_FILE, Config, parse_config
from pixeltalk.engines.supertonic.english import SpelledEnglishFrontend
from pixeltalk.engines.supertonic.literal import LiteralFrontend
from pixeltalk.engines.supertonic.styles import list_voice_names
from pixeltalk.errors import OptionError
from pixeltalk.model_store.directory import ModelDirectory
from pixeltalk.options import Abilities, ModelProfile, VoiceInfo
from pixeltalk.text.frontend import ClauseFrontend
from pixeltalk.text.lexicon import BaseLexicon
from pixeltalk.text.pronounce import Pronouncer


def read_model(directory: ModelDirectory) -> tuple[ModelProfile, Config, Alphabet]:
    config = parse_config(directory.read(CONFIG_FILE))
    alphabet = Alphabet(directory.read(INDEXER_FILE))

    def create_frontend(lang: str, lexicon: BaseLexicon | None) -> ClauseFrontend:
        if lang == "en":
            return SpelledEnglishFrontend(Pronouncer(lexicon), alphabet, config.tags)
        if lexicon:
            raise OptionError(f"a lexicon's readings are English: omit lexicon with lang {lang!r}")
        return LiteralFrontend(lang, alphabet, config.tags)

    abilities = Abilities(
        speed=(0.7, 2),
        pitch=None,
        intonation=None,
        languages=config.languages,
        vocoders=(),
        steps=(1, 100),
        seed=(0, 2**32 - 1),
        silence=(0, 10),
        phones=False,
        estimated=True,
        defaults={"speed": 1.05, "steps": config.steps, "silence": 0.3},
    )
    # Every voice speaks every language, so its tag is only the default.
    voice_info = {name: VoiceInfo(name, "en") for name in list_voice_names(directory)}
    return ModelProfile(voice_info, abilities, create_frontend, is_slow=True), config, alphabet
