"""Turns termination signals into an exception, so that temporary files are deleted."""

import signal
import sys
import threading
import time

_RETRY_INTERVAL_SECONDS = 1


class SignalInterrupt(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def _is_handling_interrupt() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, SignalInterrupt):
        error = error.__context__
    return error is not None


def _handle_unraisable(unraisable: sys.UnraisableHookArgs) -> None:
    if not isinstance(unraisable.exc_value, SignalInterrupt):
        sys.__unraisablehook__(unraisable)


class SignalHandler:
    """Raises SignalInterrupt until `enabled` is cleared, but never during its cleanup.

    Finalizers and native code can discard an exception, so the signal is resent periodically.
    """

    def __init__(self) -> None:
        self.enabled = True
        self.received: int | None = None  # the number of the first signal
        self._retry_due = False

    def install(self) -> None:
        sys.unraisablehook = _handle_unraisable
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)  # Windows has no SIGHUP
            if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._handle_signal)

    def _handle_signal(self, signal_number: int, _frame: object) -> None:
        if not self.enabled:
            return
        if not self.received:
            self.received = signal_number
            threading.Thread(target=self._resend_signal, args=[signal_number], daemon=True).start()
        elif not self._retry_due or _is_handling_interrupt():
            return
        self._retry_due = False
        raise SignalInterrupt(signal_number)

    def _resend_signal(self, signal_number: int) -> None:
        while self.enabled:
            time.sleep(_RETRY_INTERVAL_SECONDS)
            self._retry_due = True
            signal.raise_signal(signal_number)
