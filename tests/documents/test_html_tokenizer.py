from html.parser import HTMLParser

import pytest

from pixeltalk.documents.html.tokenizer import Tokenizer


def test_private_api_of_htmlparser_is_compatible():
    parser, indices = HTMLParser(), []
    parser.parse_html_declaration = lambda index: indices.append(index) or -1
    parser.feed("ab<![x")
    assert (indices, parser.rawdata) == ([2], "<![x")
    assert parser.parse_bogus_comment(0) == -1
    parser.rawdata = "<![x>y"
    assert parser.parse_bogus_comment(0) == 5


@pytest.mark.parametrize("padding", [0, *range(4080, 4098)])
def test_cdata_is_text_at_any_chunk_boundary(padding):
    tokenizer, parts = Tokenizer(), []
    tokenizer.handle_data = parts.append
    list(tokenizer.feed_chunks(" " * padding + "<![CDATA[a>b]]><![if x]>c<![CDATA[d>e"))
    assert "".join(parts).strip() == "a>bce"
