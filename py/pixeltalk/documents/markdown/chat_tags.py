"""The tags of language model replies: reasoning, tool calls, wrappers and special tokens."""

from pixeltalk.documents.cursor import TextCursor, match_prefix

_HIDDEN_NAME = (
    r"(?i)(?:\w+:)?(?:think(?:ing)?|thoughts?|reasoning|reflection|scratch_?pad|inner_monologue"
    r"|invoke|function(?==)|(?:tool|function)[_-]?(?:calls?|code|use|outputs?|responses?|results?))"
    r"(?![\w:.@-])"
)
_HIDDEN_DETAILS = r"""<details [^>]*type=["'](?:reasoning|tool_calls|code_interpreter)"""
_END_TOKENS = {
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|tool_calls_section_begin|>": "<|tool_calls_section_end|>",
    "<｜tool▁calls▁begin｜>": "<｜tool▁calls▁end｜>",
    "<|python_tag|>": "<|eom_id|>",
    "<|channel|>analysis": "<|end|>",
    "[THINK]": "[/THINK]",
    "[TOOL_REQUEST]": "[END_TOOL_REQUEST]",
}
_TAG_PREFIX = r"</?(?:[a-zA-Z][\w:-]{0,40}(?:[ =/][^<>\n]{0,400})?)?"
_TAG = r"""</?[a-zA-Z][\w-]*(?:(?: +[\w:-]+ ?= ?(?:"[^"]*"|'[^']*'|[\w.]+))*) ?/?>"""
_TOKEN_PREFIX = r"<(?:[|｜][\w▁]{0,40}[|｜]?)?"
_TOKEN = r"<[|｜][\w▁]+[|｜]>"
_TOKENS_WITH_ARGUMENT = ("<|channel|>", "<|start|>", "<|im_start|>", "<|start_header_id|>")
_ARGUMENT = r"analysis|assistant|commentary|final|system|user"
_MAX_INLINE_LENGTH = 400


def match_hidden_block(cursor: TextCursor) -> str:
    """Return the end delimiter of the reasoning or tool call at the cursor, or ""."""
    if cursor.character == "[":
        opener = cursor.peek(r"\[[A-Z_]{0,20}")
        end = _END_TOKENS.get(opener, "")
    elif opener := match_special_token(cursor):
        end = _END_TOKENS.get(opener, "")
    else:
        opener = cursor.peek(_TAG_PREFIX)
        is_details = match_prefix(_HIDDEN_DETAILS, opener)
        name = "details" if is_details else match_prefix(_HIDDEN_NAME, opener[1:])
        end = f"</{name}>" if name and opener[-1] == ">" and opener[-2] != "/" else ""
    return end if end and _is_delimiter(cursor, len(opener), end) else ""


def match_special_token(cursor: TextCursor) -> str:
    """Return the token at the cursor, such as <|im_end|>, with any role or channel name."""
    token = match_prefix(_TOKEN, cursor.peek(_TOKEN_PREFIX))
    if token in _TOKENS_WITH_ARGUMENT:
        token += match_prefix(_ARGUMENT, cursor.peek("[a-z]{0,10}", len(token)))
    return token


def match_wrapper_tag(cursor: TextCursor) -> str:
    """Return the non-HTML tag at the cursor, unless it is a placeholder or a type argument."""
    tag = match_prefix(_TAG, cursor.peek(_TAG_PREFIX))
    if not tag or tag[1] == "/" or tag[-2] == "/" or "=" in tag:
        return tag
    end_tag = f"</{tag[1:]}"
    if cursor.peek_behind(1).isalnum():
        return tag if tag.islower() and cursor.find(end_tag, len(tag), _MAX_INLINE_LENGTH) else ""
    return tag if _is_delimiter(cursor, len(tag), end_tag, is_known=False) else ""


def _is_delimiter(cursor: TextCursor, length: int, end: str, *, is_known: bool = True) -> bool:
    """Whether the `length` characters at the cursor open an element, and are not a mention.

    Between sentences this does not wait for `end`, so that it holds for an incomplete stream.
    """
    before = cursor.peek_behind(40).rstrip(" \t\r")[-1:]
    after = cursor.peek(" {0,20}", length)
    is_between_sentences = not before or before in "\n.!?>]\ufeff"
    if is_known:
        is_opener = after[-1] in "\n{" or after[0].isupper()
        is_opener |= is_between_sentences and not (after[0] == " " and after[-1].islower())
    else:  # a speaker's name in a chat log is followed by a space
        is_between_sentences &= cursor.peek_behind(2) != "> "  # as in "<input> <output>"
        is_opener = is_between_sentences and (after[-1] == "\n" or after[0] not in " ,.:;/-")
    return is_opener or bool(cursor.find(end, length, _MAX_INLINE_LENGTH))
