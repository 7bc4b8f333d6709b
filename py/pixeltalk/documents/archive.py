"""The ZIP container of EPUB and DOCX files."""

import io
import zipfile
import zlib
from xml.etree.ElementTree import Element, TreeBuilder

from pixeltalk.documents.decoding import decode
from pixeltalk.documents.limits import MAX_TEXT_BYTES, check_size
from pixeltalk.documents.xml_reader import XmlReader
from pixeltalk.errors import InputError

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


class Archive:
    """`format_name` is the name that error messages use, such as "EPUB"."""

    def __init__(self, data: bytes, lang: str, format_name: str) -> None:
        self._lang, self._name = lang, format_name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise InputError(
                f"the file is not a valid {format_name}: it is not a whole ZIP archive"
            ) from None
        # Archives that were put together on Windows or macOS get the case of names wrong.
        self._entries = {info.filename.lower(): info for info in self._zip.infolist()}
        self._entries.update(self._zip.NameToInfo)

    def __contains__(self, path: str) -> bool:
        return path in self._entries or path.lower() in self._entries

    def read_bytes(self, path: str, max_size: int) -> bytes:
        entry = self.get_entry(path)
        check_size(f"the {self._name}'s inflated {path!r}", entry.file_size, max_size)
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)  # with no size, it inflates past a false one
        except _ZIP_ERRORS:
            raise InputError(f"the {self._name} is damaged: {path!r} cannot be inflated") from None

    def read_text(self, path: str) -> str:
        data = self.read_bytes(path, MAX_TEXT_BYTES)
        try:
            return decode(data, self._lang)
        except InputError:
            raise InputError(
                f"the {self._name} is damaged or has DRM: {path!r} is not text"
            ) from None

    def read_xml(self, path: str) -> Element:
        tree = _TreeReader(f"the {self._name}'s {path!r}")
        tree.read(self.read_text(path).lstrip())
        return tree.builder.close()

    def get_entry(self, path: str) -> zipfile.ZipInfo:
        entry = self._entries.get(path) or self._entries.get(path.lower())
        if entry is None:
            raise InputError(f"the file is not a whole {self._name}: it lacks {path!r:.200}")
        if entry.flag_bits & 1:
            raise InputError(
                f"the {self._name} is protected by a password, so its text cannot be read"
            )
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                f"the {self._name} is damaged: {path!r} is neither stored nor deflated"
            )
        return entry


class _TreeReader(XmlReader):
    def __init__(self, subject: str) -> None:
        self.builder = TreeBuilder()
        super().__init__(subject)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.builder.start(name, attributes)

    def text(self, text: str) -> None:
        self.builder.data(text)

    def end(self, name: str) -> None:
        self.builder.end(name)
