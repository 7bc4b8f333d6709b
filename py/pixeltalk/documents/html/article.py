"""Selects the blocks of a web page's article.

Prose scores positively, and links and boilerplate negatively. The article is the element with the
highest total, without the boilerplate and link lists inside it, and with its headline.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pixeltalk.documents.extracted import TextBlock
from pixeltalk.documents.html.regions import PageBlock, Region
from pixeltalk.documents.html.roles import Role

_MIN_PROSE_LENGTH = 60  # characters of a block, outside links
_MIN_ARTICLE_LENGTH = 140  # characters of prose
_MAX_LINK_DENSITY = 0.5
_LINK_PENALTY = 0.5  # per character of a block that is mostly links
_BOILERPLATE_PENALTY = 20  # per boilerplate element
_ROLE_WEIGHTS = {"boilerplate": 0.25, "comments": 0.05}  # factors on the scores inside
_TEASER_WEIGHT = 0.1
_MAX_TEASER_LENGTH = 800
_MIN_PAGE_SHARE = 0.2  # of the page's prose, for an article as short as a teaser
_MIN_ARTICLE_SHARE = 0.6  # of the best score, for an element that is marked up as the article
_CONTAINERS = frozenset("article body div main section td".split())
_MAX_LEAD_BLOCK_COUNT = 30  # between the headline and the article's element


@dataclass(slots=True, eq=False)
class _Node:
    """The totals of a region, which exclude the boilerplate inside it."""

    tag: str
    role: Role
    parent: _Node | None
    start: int  # range of block indexes
    end: int = 0
    weight: float = 1.0
    score: float = 0.0
    prose_length: float = 0.0
    total_prose_length: float = 0.0  # including boilerplate, but not comments
    length: float = 0.0
    link_length: float = 0.0
    children: list[_Node] = field(default_factory=list)

    @property
    def is_boilerplate(self) -> bool:
        return self.role in _ROLE_WEIGHTS


def select_article(blocks: list[PageBlock]) -> list[TextBlock]:
    """Return the article's blocks, or all `blocks` if the page has no distinct article."""
    if not blocks:
        return []
    nodes = _build_nodes(blocks)
    _assign_weights(nodes)
    _sum_scores(nodes, blocks)
    article = _find_article(nodes)
    # On an index page, the best element is one summary among many.
    min_length = min(nodes[0].prose_length * _MIN_PAGE_SHARE, _MAX_TEASER_LENGTH)
    is_distinct = article.prose_length >= max(min_length, _MIN_ARTICLE_LENGTH)
    if not is_distinct:
        article = nodes[0]
    indexes = set(range(article.start, article.end))
    for node in _find_excluded(article, blocks, has_prose=is_distinct):
        indexes.difference_update(range(node.start, node.end))
    indexes.update(_find_lead(article, nodes[0], blocks))
    selected = [blocks[index] for index in sorted(indexes) if not blocks[index].is_menu]
    if is_distinct:
        selected = [block for block in selected if not block.is_control]
    if all(block.is_note for block in selected):
        return [block.text_block for block in blocks]
    return [block.skip_note() for block in selected]


def _get_prose_length(block: PageBlock) -> float:
    length = len(block.text_block.text) * (1 - block.link_density)
    is_prose = length >= _MIN_PROSE_LENGTH and block.link_density <= _MAX_LINK_DENSITY
    return length if is_prose else 0.0


def _build_nodes(blocks: list[PageBlock]) -> list[_Node]:
    """Return a node for each region that contains blocks, in pre-order."""
    nodes: dict[Region, _Node] = {}
    for index, block in enumerate(blocks):
        path: list[Region] = []
        region: Region | None = block.region
        while region and region not in nodes:
            path.append(region)
            region = region.parent
        for region in reversed(path):
            parent = nodes[region.parent] if region.parent else None
            nodes[region] = _Node(region.tag, region.role, parent, index)
            if parent:
                parent.children.append(nodes[region])
        _add_block(nodes[block.region], block, index)
    for node in reversed(nodes.values()):
        node.total_prose_length += node.prose_length
        if node.parent:
            node.parent.end = max(node.parent.end, node.end)
            node.parent.total_prose_length += node.total_prose_length * (node.role != "comments")
    return list(nodes.values())


def _assign_weights(nodes: list[_Node]) -> None:
    """Clear the role of a wrapper around most of an article, whatever its class says."""
    article_lengths: dict[_Node | None, float] = {}  # of the innermost enclosing article
    for node in nodes:
        length = article_lengths.get(node.parent, 0.0)
        if (
            node.role == "boilerplate"
            and node.tag == "div"
            and 0 < length / 2 < node.total_prose_length
        ):
            node.role = ""
        is_article = node.role == "article" and node.tag != "main"
        article_lengths[node] = node.total_prose_length if is_article else length
        if node.parent:
            node.weight = min(node.parent.weight, _ROLE_WEIGHTS.get(node.role, 1.0))


def _sum_scores(nodes: list[_Node], blocks: list[PageBlock]) -> None:
    for node in reversed(nodes):
        if not (parent := node.parent):
            continue
        if node.is_boilerplate:
            parent.score -= _BOILERPLATE_PENALTY
            continue
        parent.score += node.score * (_TEASER_WEIGHT if _is_teaser(node, blocks) else 1)
        parent.prose_length += node.prose_length
        parent.length += node.length
        parent.link_length += node.link_length


def _is_teaser(node: _Node, blocks: list[PageBlock]) -> bool:
    """Whether `node` is a linked headline with a summary."""
    return (
        node.tag in ("li", "article")
        and node.length < _MAX_TEASER_LENGTH
        and any(
            (block.text_block.level or node.prose_length) and block.link_density > _MAX_LINK_DENSITY
            for block in blocks[node.start : min(node.end, node.start + 5)]
        )
    )


def _add_block(node: _Node, block: PageBlock, index: int) -> None:
    node.end = index + 1
    if block.is_note:
        return
    length, prose_length = len(block.text_block.text), _get_prose_length(block)
    node.length += length
    node.link_length += length * block.link_density
    node.prose_length += prose_length
    if block.link_density > _MAX_LINK_DENSITY:
        node.score -= length * _LINK_PENALTY
    else:
        node.score += prose_length or length / 4


def _find_article(nodes: list[_Node]) -> _Node:
    best = max(nodes, key=lambda node: node.score * node.weight)
    marked = [
        node
        for node in nodes
        if node.role == "article"
        and best.start <= node.start < best.end
        and node.weight == best.weight
        and node.score >= best.score * _MIN_ARTICLE_SHARE
    ]
    if marked:
        return marked[0]
    while best.parent and not best.is_boilerplate and _has_continuation(best, best.parent):
        best = best.parent
    return best


def _has_continuation(node: _Node, parent: _Node) -> bool:
    """Whether siblings continue the prose of `node`, although links lower the parent's score."""
    tags = {"p", node.tag} - {"div", "td", "tr", "article"}
    siblings = (each for each in parent.children if each is not node and not each.is_boilerplate)
    return node.tag not in _CONTAINERS or any(
        each.tag in tags and each.prose_length for each in siblings
    )


def _find_excluded(article: _Node, blocks: list[PageBlock], *, has_prose: bool) -> Iterator[_Node]:
    """Yield the outermost elements inside `article` that are boilerplate or lists of links."""
    pending = list(article.children)
    while pending:
        node = pending.pop()
        if node.is_boilerplate or (has_prose and _is_link_list(node, blocks)):
            yield node
        else:
            pending += node.children


def _is_link_list(node: _Node, blocks: list[PageBlock]) -> bool:
    return (
        node.tag in ("div", "section", "header", "form")
        and not node.prose_length
        and node.link_length > node.length * _MAX_LINK_DENSITY
        and not blocks[node.start].text_block.level == node.end - node.start == 1
    )


def _find_lead(article: _Node, root: _Node, blocks: list[PageBlock]) -> list[int]:
    """Return the indexes of a headline that precedes `article`, and of the prose between them."""
    if any(block.text_block.level == 1 for block in blocks[article.start : article.start + 5]):
        return []
    first = max(article.start - _MAX_LEAD_BLOCK_COUNT, 0)
    for index in reversed(range(first, article.start)):
        if blocks[index].text_block.level == 1:
            lead = range(index + 1, article.start)
            return [index, *(each for each in lead if _is_lead(blocks[each]))]
    return []


def _is_lead(block: PageBlock) -> bool:
    return bool(_get_prose_length(block)) and block.region.role not in _ROLE_WEIGHTS
