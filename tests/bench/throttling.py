"""Throttles every Chromium process, workers included, to simulate a slower CPU.

DevTools' own throttling reaches a page's main thread only. This instead pauses the browser's
processes for most of each time slice. It needs POSIX signals.
"""

import os
import select
import signal
import sys
import time
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen

# Resuming consumes part of each slice, so short slices throttle by more than `factor`.
SLICE_SECONDS = 0.02
AUDIO_SLICE_SECONDS = 0.002  # so that a pause is well within one buffer of audio
_LOOP = """() => {
  globalThis.loop ??= (x) => {
    for (let i = 0; i < 1e5; i++) x = (Math.imul(x, 1664525) + i) | 0;
    return x;
  };
  let rounds = 0;
  for (const end = performance.now() + 1000; performance.now() < end; rounds++)
    globalThis.loopResult = loop(rounds);
  return rounds;
}"""


def measure_slowdown(browser, worker, factor=4, slice_seconds=SLICE_SECONDS):
    """Return the slowdown that `throttle_browser` causes to a loop in a Playwright worker."""
    unthrottled = max(worker.evaluate(_LOOP) for _ in range(8))  # early runs include JIT
    with throttle_browser(browser, factor, slice_seconds):
        return unthrottled / max(worker.evaluate(_LOOP) for _ in range(3))


@contextmanager
def throttle_browser(browser, factor=4, slice_seconds=SLICE_SECONDS):
    """Open the page first: later processes run at full speed, as the audio service always does."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    process_ids = [
        str(process["id"]) for process in processes if "audio" not in process["type"].lower()
    ]
    # In a session of its own, so that Ctrl+C cannot end it while the browser is paused.
    command = [sys.executable, __file__, str(factor), str(slice_seconds), *process_ids]
    with Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True) as throttler:
        throttler.stdout.readline()
        yield


def _throttle_until_eof(factor, slice_seconds, process_ids):
    def send_signal(signal_number):
        for process in process_ids:
            with suppress(ProcessLookupError):
                os.kill(process, signal_number)

    print("started", flush=True)
    resume_time = time.perf_counter()
    while not select.select([sys.stdin], [], [], slice_seconds)[0]:
        send_signal(signal.SIGSTOP)
        time.sleep((time.perf_counter() - resume_time) * (factor - 1))
        resume_time = time.perf_counter()
        send_signal(signal.SIGCONT)


if __name__ == "__main__":
    _throttle_until_eof(*map(float, sys.argv[1:3]), [int(process) for process in sys.argv[3:]])
