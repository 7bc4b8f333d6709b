"""EPUB 2 and 3: the files of the spine in order, with chapters from the table of contents."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from pixeltalk.documents.archive import Archive
from pixeltalk.documents.document import Content, Cover
from pixeltalk.documents.extracted import ExtractedDocument, TextBlock
from pixeltalk.documents.html.parser import TextExtractor
from pixeltalk.documents.limits import MAX_PATH_LENGTH, MAX_TEXT_BYTES, check_size
from pixeltalk.documents.outline import Chapter
from pixeltalk.errors import InputError, LimitError

_ENCRYPTION = "META-INF/encryption.xml"
_MAX_COVER_BYTES = 20_000_000
_MAX_COVER_CANDIDATE_COUNT = 8
_MAX_FALLBACK_COUNT = 32
_UNREADABLE_RANK = 3


class EpubDocument(ExtractedDocument):
    """Opening reads only the package's index; each file is inflated when it is reached."""

    def __init__(self, data: bytes, lang: str = "en", content: Content = "article") -> None:
        self._content = content
        self._archive = archive = Archive(data, lang, "EPUB")
        root = archive.read_xml("META-INF/container.xml").find(".//rootfile[@full-path]")
        if root is None:
            raise InputError("the EPUB is damaged: its container.xml names no package")
        self._path = _resolve_href("", root.attrib["full-path"])
        self._package = package = archive.read_xml(self._path)
        self._manifest = {item.get("id"): item for item in package.iterfind("manifest/item")}
        ids = dict.fromkeys(ref.get("idref") for ref in package.iterfind("spine/itemref"))
        self._spine: dict[str, int] = {}  # page index by the path of any item in a fallback chain
        self._pages: dict[str, bool] = {}  # whether the file at each path is readable
        for item in map(self._manifest.get, ids):
            if item is not None:
                self._add_page(self._get_fallback_chain(item))
        if not any(self._pages.values()):
            raise InputError("the EPUB has no text: its spine lists no pages of it")
        self._validate_entries([path for path, is_readable in self._pages.items() if is_readable])
        super().__init__(self._read_pages(), _get_text(package.find("metadata//title")))

    @cached_property
    def author(self) -> str:
        """The creators whose role is author or unspecified, or else all creators."""
        roles = {
            meta.get("refines"): _get_text(meta)
            for meta in self._package.iterfind("metadata//meta[@property='role']")
            if not len(meta)
        }
        creators = [each for each in self._package.iterfind("metadata//creator") if not len(each)]
        authors = [
            creator
            for creator in creators
            if creator.get("opf:role", roles.get(f"#{creator.get('id')}", "aut")) == "aut"
        ]
        return ", ".join(dict.fromkeys(filter(None, map(_get_text, authors or creators))))

    @cached_property
    def cover(self) -> Cover | None:
        """None if no cover image is declared, or if it is missing, corrupt or too large."""
        for item in self._find_cover_items()[:_MAX_COVER_CANDIDATE_COUNT]:
            with suppress(InputError):
                data = self._archive.read_bytes(self._get_path(item), _MAX_COVER_BYTES)
                return Cover(item.attrib["media-type"].lower(), data)
        return None

    def _find_cover_items(self) -> list[Element]:
        """In order of preference: EPUB 3's property, EPUB 2's meta and guide, then by name."""
        package = self._package
        names = {meta.get("content") for meta in package.iterfind("metadata//meta[@name='cover']")}
        names |= {each.get("href") for each in package.iterfind("guide/reference[@type='cover']")}
        images = [
            item
            for item in self._manifest.values()
            if item.get("media-type", "").lower().startswith("image/")
        ]
        return [
            *(item for item in images if "cover-image" in item.get("properties", "").split()),
            *(item for item in images if {item.get("id", ""), item.get("href", "")} & names),
            *(item for item in images if _has_cover_name(item)),
        ]

    def _validate_entries(self, paths: list[str]) -> None:
        """Refuse now what would fail in the middle of the book."""
        size = sum(self._archive.get_entry(path).file_size for path in paths)
        check_size("the EPUB's inflated text", size, MAX_TEXT_BYTES)
        if _ENCRYPTION in self._archive:  # which may list nothing but fonts
            encrypted = self._archive.read_xml(_ENCRYPTION).iter("CipherReference")
            if not {unquote(each.get("URI", "")) for each in encrypted}.isdisjoint(paths):
                raise InputError("the EPUB is protected by DRM, so its text cannot be read")

    def _get_path(self, item: Element) -> str:
        return _resolve_href(self._path, item.get("href", ""))

    def _get_fallback_chain(self, item: Element) -> list[Element]:
        """Return `item` and its manifest fallbacks, in order of preference."""
        chain = [item]
        while (fallback := self._manifest.get(chain[-1].get("fallback", ""))) is not None:
            if fallback in chain or len(chain) == _MAX_FALLBACK_COUNT:
                break
            chain.append(fallback)
        return chain

    def _add_page(self, chain: list[Element]) -> None:
        item = min(chain, key=_rank_item)
        path = self._get_path(item)
        if path not in self._pages:
            self._spine[path] = len(self._pages)
            self._pages[path] = _rank_item(item) < _UNREADABLE_RANK
        for alternative in chain:
            self._spine.setdefault(self._get_path(alternative), self._spine[path])

    def _read_pages(self) -> Iterator[TextBlock]:
        """An anchor is its page's number, "#", and its name if it is not the page's top."""
        anchors: list[str] = []  # a link to a page with no text reaches the text after it
        for number, (path, is_readable) in enumerate(self._pages.items()):
            anchors.append(f"{number}#")
            page = TextExtractor(self._content)
            if is_readable:
                text_blocks = page.extract_blocks(self._archive.read_text(path))
            else:  # a code block is reported as skipped
                text_blocks = iter([TextBlock("code", posixpath.basename(path))])
            for text_block in text_blocks:
                anchors += (f"{number}#{name}" for name in text_block.anchors)
                yield text_block._replace(anchors=tuple(anchors))
                anchors = []
            anchors += (f"{number}#{name}" for name in page.collector.anchors)

    def _find_chapters(self) -> list[Chapter]:
        offsets = {
            name: start
            for text_block, start in self._iterate_blocks()
            for name in text_block.anchors
        }
        chapters = []
        for title, number, name in self._read_contents():
            start = offsets.get(f"{number}#{name}", offsets.get(f"{number}#"))
            if title and start is not None:
                chapters.append(Chapter(title, start))
        return sorted(chapters, key=lambda chapter: chapter.start) or super()._find_chapters()

    def _read_contents(self) -> list[tuple[str, int | None, str]]:
        """Each entry's title, page and anchor, from EPUB 3's navigation page or EPUB 2's NCX."""
        items = self._manifest.values()
        page = next((item for item in items if "nav" in item.get("properties", "").split()), None)
        index = next((item for item in items if "dtbncx" in item.get("media-type", "")), None)
        for item, get_entries in ((page, _get_nav_entries), (index, _get_ncx_entries)):
            if item is None:
                continue
            with suppress(InputError):  # the book can still be read, and divided at its headings
                base = self._get_path(item)
                if entries := get_entries(self._archive.read_xml(base)):
                    return [
                        (
                            title,
                            self._spine.get(_resolve_href(base, href)),
                            unquote(href.partition("#")[2]),
                        )
                        for title, href in entries
                    ]
        return []


def _rank_item(item: Element) -> int:
    """Rank a manifest item within a fallback chain. The lowest rank is read."""
    media_type = item.get("media-type", "").lower()
    if "html" in media_type or "svg" in media_type:
        return int("scripted" in item.get("properties", "").split())  # scripts are never run
    is_text = not media_type or media_type.startswith("text/") or media_type.endswith("xml")
    is_mislabelled = item.get("href", "").lower().endswith(("html", ".htm"))
    return _UNREADABLE_RANK - (is_text or is_mislabelled or "oeb1-document" in media_type)


def _has_cover_name(item: Element) -> bool:
    names = item.get("id", ""), posixpath.basename(item.get("href", ""))
    return any(name.lower().startswith("cover") for name in names)


def _resolve_href(base: str, href: str) -> str:
    """The file that a link in the file `base` leads to."""
    path = unquote(href.partition("#")[0])
    path = posixpath.join(posixpath.dirname(base), path) if path else base
    if len(path) > MAX_PATH_LENGTH:  # every link in that file would have to go over it
        raise LimitError(
            f"the EPUB has a path longer than the limit of {MAX_PATH_LENGTH:,} characters"
        )
    return posixpath.normpath(path).lstrip("/")


def _get_text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _get_nav_entries(page: Element) -> list[tuple[str, str]]:
    navs = list(page.iter("nav"))
    contents = [nav for nav in navs if "toc" in nav.get("epub:type", "").split()] or navs
    # A link inside another would have its text copied once for each.
    links = [a for nav in contents[:1] for a in nav.iter("a") if a.find(".//a") is None]
    return [(_get_text(a), a.get("href", "")) for a in links]


def _get_ncx_entries(index: Element) -> list[tuple[str, str]]:
    return [
        (" ".join(point.findtext("navLabel/text", "").split()), content.get("src", ""))
        for point in index.iter("navPoint")
        if (content := point.find("content")) is not None
    ]
