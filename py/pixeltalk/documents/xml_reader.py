"""An XML parser that is safe for untrusted input."""

from abc import ABC, abstractmethod
from html.entities import html5
from typing import NoReturn
from xml.parsers import expat

from pixeltalk.documents.limits import check_depth
from pixeltalk.errors import InputError

_ERROR_MESSAGES = {
    expat.errors.XML_ERROR_INVALID_TOKEN: "a stray character; write & as &amp; and < as &lt;",
    expat.errors.XML_ERROR_NO_ELEMENTS: "an element is never closed",
}


class XmlReader(ABC):
    """Calls `start`, `text` and `end`. Names lose their prefixes.

    A document type that declares anything is refused and no outside file is opened, so no entity
    is expanded but those of XML and HTML.
    """

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._depth = 0
        self._parser = expat.ParserCreate()
        self._parser.UseForeignDTD(True)  # makes &nbsp; a skipped entity, and not an error
        self._parser.StartDoctypeDeclHandler = self._handle_doctype
        self._parser.SkippedEntityHandler = self._handle_entity
        self._parser.StartElementHandler = self._handle_start
        self._parser.EndElementHandler = self._handle_end
        self._parser.CharacterDataHandler = self.text

    @abstractmethod
    def start(self, name: str, attributes: dict[str, str]) -> None: ...

    @abstractmethod
    def text(self, text: str) -> None: ...

    @abstractmethod
    def end(self, name: str) -> None: ...

    def read(self, xml: str) -> None:
        try:
            self._parser.Parse(xml, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            self.raise_error(f"is not well-formed XML: {_ERROR_MESSAGES.get(cause, cause)}")
        except UnicodeEncodeError:
            raise InputError(f"{self._subject} holds half of a surrogate pair") from None

    def raise_error(self, cause: str) -> NoReturn:
        raise InputError(
            f"{self._subject} {cause} (line {self._parser.CurrentLineNumber})"
        ) from None

    @property
    def byte_index(self) -> int:
        """Where the current tag or text starts, in UTF-8."""
        return self._parser.CurrentByteIndex

    def _handle_doctype(
        self, name: str, system: str | None, public: str | None, declares: bool
    ) -> None:
        if declares:
            self.raise_error("declares entities of its own, which are never expanded")

    def _handle_entity(self, name: str, is_parameter: bool) -> None:
        self.text(
            html5.get(f"{name};") or self.raise_error(f"has the unknown entity &{name[:40]};")
        )

    def _handle_start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        check_depth(self._depth)
        self.start(name.rpartition(":")[2], attributes)

    def _handle_end(self, name: str) -> None:
        self._depth -= 1
        self.end(name.rpartition(":")[2])
