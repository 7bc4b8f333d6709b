"""The errors that a caller can cause or fix. Each message is one line and names the cause."""


class PixeltalkError(Exception):
    """`code` is the category and `reason` the condition. Both are stable, unlike the message."""

    code, reason = "internal", "internal-error"


class InputError(PixeltalkError, ValueError):
    """The text, document, lexicon or features are invalid."""

    code, reason = "input", "invalid-input"


class NoWordsError(InputError):
    """The text contains no word that the model can speak."""

    reason = "no-words"


class LimitError(InputError):
    """The input exceeds a documented limit."""

    code, reason = "limit", "limit-exceeded"


class OptionError(PixeltalkError, ValueError):
    """An option is unknown, out of range, or unsupported by the model."""

    code, reason = "option", "invalid-option"


class ModelError(PixeltalkError):
    """A model's files are missing, corrupt or in an unknown format."""

    code, reason = "model", "invalid-model"


class DownloadError(ModelError):
    """A model's host is unreachable, or a request to it failed."""

    code, reason = "network", "download-failed"


class SetupError(PixeltalkError):
    """A required runtime or tool is missing or failed."""

    code, reason = "runtime", "runtime-failed"


def summarize_error(error: BaseException) -> str:
    """Return the first line of another library's message, truncated and printable."""
    line = str(error).strip().partition("\n")[0][:400]
    return "".join(char if char.isprintable() else " " for char in line).rstrip()
