"""The languages, by tag. A language's package is imported on first use."""

from importlib import import_module
from typing import Any, NamedTuple, cast

from pixeltalk.bundles import Bundle
from pixeltalk.errors import OptionError
from pixeltalk.text.frontend import ClauseFrontend
from pixeltalk.text.lexicon import BaseLexicon


class LanguageSpec(NamedTuple):
    frontend_module: str | None = None  # defines `create_frontend` and `Lexicon`
    bundle: Bundle | None = None  # installed before that import; None is part of the first visit
    legacy_encodings: tuple[str, ...] = ("cp1252",)  # of undeclared files, most likely first

    def create_frontend(self, lexicon: BaseLexicon | None, weak_forms: bool) -> ClauseFrontend:
        """Return a front end for one text. `weak_forms` destresses function words."""
        return cast("ClauseFrontend", self._import_member("create_frontend")(lexicon, weak_forms))

    def load_lexicon_class(self) -> type[BaseLexicon]:
        return cast("type[BaseLexicon]", self._import_member("Lexicon"))

    def _import_member(self, name: str) -> Any:
        if self.frontend_module is None:
            supported = [tag for tag, spec in LANGUAGES.items() if spec.frontend_module]
            raise OptionError(f"lang must be one of {supported} for a model that reads phones")
        return getattr(import_module(self.frontend_module), name)


LANGUAGES = {
    tag: spec
    for tags, spec in {
        "en": LanguageSpec("pixeltalk.text.english.frontend"),
        "ar": LanguageSpec(legacy_encodings=("cp1256",)),
        "bg ru": LanguageSpec(legacy_encodings=("cp1251", "koi8-r")),
        "cs hr hu pl ro sk sl": LanguageSpec(legacy_encodings=("cp1250", "iso8859-2")),
        "el": LanguageSpec(legacy_encodings=("cp1253", "iso8859-7")),
        "et": LanguageSpec(legacy_encodings=("cp1252", "cp1257")),
        "ja": LanguageSpec(legacy_encodings=("cp932", "euc_jis_2004")),
        "ko": LanguageSpec(legacy_encodings=("cp949",)),
        "lt lv": LanguageSpec(legacy_encodings=("cp1257",)),
        "tr": LanguageSpec(legacy_encodings=("cp1254",)),
        "uk": LanguageSpec(legacy_encodings=("cp1251", "koi8-u")),
        "vi": LanguageSpec(legacy_encodings=("cp1258",)),
    }.items()
    for tag in tags.split()
}


def get_language(tag: str) -> LanguageSpec:
    """Return the spec for a primary subtag such as "en". An unlisted `tag` has the defaults."""
    return LANGUAGES.get(tag, LanguageSpec())
