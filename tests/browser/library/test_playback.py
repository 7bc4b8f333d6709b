"""Real-time playback, checked against the output that a second worklet records."""

import numpy as np
import pytest

from browser.bundled_model import get_native_speaker
from browser.library.support import decode_samples

LONG_TEXT = "We were away a year ago, and we all knew our way along. " * 20


def resample_speech(samples, rate):
    count = round(len(samples) * rate / get_native_speaker().sample_rate)
    return np.fft.irfft(np.fft.rfft(samples), count) * count / len(samples)


def locate_speech(speech, recording):
    """Return the sample offset of `speech` in `recording`, and their correlation there."""
    size = len(speech) + len(recording)
    match = np.fft.irfft(np.fft.rfft(recording, size) * np.fft.rfft(speech, size).conj(), size)
    offset = int(np.argmax(match[: len(recording)]))
    found = np.pad(recording, (0, len(speech)))[offset : offset + len(speech)]
    return offset, np.corrcoef(speech, found)[0, 1]


def test_every_sample_is_played_with_no_underrun(run_script):
    outcome, recording, speech = run_script("""
        const { speaker, stopRecording } = await createRecorder(tts, 44100);
        const text = "One small bird. A long, warm morning.";
        const outcome = await speaker.speak(text);
        return [outcome, await stopRecording(), encodeSamples((await tts.render(text)).samples)];
    """)
    assert (outcome["completed"], outcome["underruns"]) == (True, 0)
    assert outcome["audioSeconds"] == pytest.approx(
        len(decode_samples(speech)) / get_native_speaker().sample_rate
    )
    assert outcome["firstAudioMs"] > 0 and outcome["workMs"] > 0
    expected = resample_speech(decode_samples(speech), 44100)
    assert locate_speech(expected, decode_samples(recording["samples"]))[1] > 0.98


def test_a_late_second_chunk_delays_the_start_and_breaks_no_word(run_script):
    assert run_script("""
        const { Output } = await import("./library/playback/output.js");
        const { Player } = await import("./library/playback/player.js");
        const output = new Output(), player = new Player(output, undefined, () => {});
        await output.loadWorklet();
        player.connect(16000);
        await waitUntil(() => output.context.currentTime > 0);
        player.push({ samples: new Float32Array(1920) }, true);
        await sleep(300);
        player.push({ samples: new Float32Array(1920) }, false);
        await waitUntil(() => player.getAudiblePosition()?.position === 3840);
        output.dispose();
        return player.underruns === 0;
    """)


def test_stop_is_silent_at_once_and_speak_works_again(run_script):
    result = run_script(
        """
        const { speaker, context, isAudible, stopRecording } = await createRecorder(tts);
        const outcomes = [speaker.speak(input), speaker.speak("Never said.")];
        await waitUntil(isAudible);
        speaker.stop();
        const stopped = context.currentTime, after = [speaker.state, speaker.mouth().viseme];
        await waitUntil(() => context.currentTime > stopped + 0.4);
        const restarted = context.currentTime;
        outcomes.push(speaker.speak("Again."));
        const completed = (await Promise.all(outcomes)).map((outcome) => outcome.completed);
        return { stopped, restarted, after, completed, ...(await stopRecording()) };
        """,
        LONG_TEXT,
    )
    assert result["after"] == ["idle", "sil"]
    assert result["completed"] == [False, False, True]
    samples = decode_samples(result["samples"])
    stopped, restarted = (
        int((result[key] - result["start"]) * 48000) for key in ("stopped", "restarted")
    )
    assert not samples[stopped + int(0.03 * 48000) : restarted].any()
    assert np.abs(samples[restarted:]).max() > 0.05


@pytest.mark.parametrize("extra_latency", [0, 0.25])
def test_visemes_and_word_events_are_synchronized_with_the_output(run_script, extra_latency):
    result = run_script(
        """
        const { speaker, context, stopRecording } = await createRecorder(tts);
        await waitUntil(() => context.getOutputTimestamp().contextTime > 0);
        const get = () => Reflect.get(AudioContext.prototype, "outputLatency", context) + input;
        Object.defineProperty(context, "outputLatency", { get });
        // The context time of the sample at the output device.
        const getOutputTime = () => context.getOutputTimestamp().contextTime - input;
        const text = "Mama saw five blue sheep.", polls = [], events = [];
        const poll = () => polls.push([getOutputTime(), speaker.mouth(), getOutputTime()]);
        const timer = setInterval(poll, 5);
        await speaker.speak(text, { onWord: (word) => events.push([word.time, getOutputTime()]) });
        clearInterval(timer);
        const recording = await stopRecording(), { samples, visemes } = await tts.render(text);
        return { polls, events, visemes, speech: encodeSamples(samples), ...recording };
        """,
        extra_latency,
    )
    offset, _ = locate_speech(
        resample_speech(decode_samples(result["speech"]), 48000), decode_samples(result["samples"])
    )
    start_time = result["start"] + offset / 48000
    visemes = [(v["viseme"], v["time"], v["time"] + v["duration"]) for v in result["visemes"]]
    visemes += [("sil", -np.inf, visemes[0][1]), ("sil", visemes[-1][2], np.inf)]
    for before, mouth, after in result["polls"]:
        low, high = before - start_time - 0.04, after - start_time + 0.04
        assert mouth["viseme"] in [
            name for name, start, end in visemes if start < high and end > low
        ]
    assert len({mouth["viseme"] for _, mouth, _ in result["polls"]}) >= 6
    assert max(mouth["level"] for _, mouth, _ in result["polls"]) > 0.02
    delays = [output_time - start_time - time for time, output_time in result["events"]]
    assert len(delays) == 5
    assert min(delays) > -0.04
    assert np.median(delays) < 0.06  # an event also waits for the page's thread


def test_utterances_queue_unless_one_interrupts(run_script):
    spoken_words, completed = run_script(
        """
        const spokenWords = [];
        const options = { speed: 2, onWord: ({ word }) => spokenWords.push(word) };
        const utterances = [tts.speak(input), tts.speak("Dropped.", options)];
        await waitUntil(() => tts.state === "speaking");
        utterances.push(tts.speak("One.", { ...options, interrupt: true }));
        utterances.push(tts.speak("Two.", options));
        const outcomes = await Promise.all(utterances);
        return [spokenWords, outcomes.map((outcome) => outcome.completed)];
        """,
        LONG_TEXT,
    )
    assert spoken_words == ["one", "two"]
    assert completed == [False, False, True, True]


def test_a_signal_aborts_only_its_own_utterance(run_script):
    playing, queued, already, last = run_script(
        """
        const [first, second] = [new AbortController(), new AbortController()];
        const utterances = [
          catchError(tts.speak(input, { signal: first.signal })),
          catchError(tts.speak(input, { signal: second.signal })),
          catchError(tts.speak(input, { signal: AbortSignal.abort(), interrupt: true })),
          tts.speak("Last.", { speed: 2 }),
        ];
        await waitUntil(() => tts.state === "speaking");
        second.abort();
        first.abort();
        return Promise.all(utterances);
        """,
        LONG_TEXT,
    )
    assert playing["name"] == queued["name"] == already["name"] == "AbortError"
    assert last["completed"]


def test_pause_keeps_the_position_and_drops_no_word(run_script):
    result = run_script("""
        const { speaker, context, isAudible, stopRecording } = await createRecorder(tts);
        const words = [], states = [];
        speaker.addEventListener("word", ({ detail }) => words.push(detail.word));
        speaker.addEventListener("statechange", ({ detail }) => states.push(detail));
        const utterance = speaker.speak("Hello over there now.");
        await waitUntil(() => isAudible() && speaker.state === "speaking");
        speaker.pause();
        const paused = context.currentTime;
        await waitUntil(() => context.currentTime > paused + 0.3);
        const held = [speaker.currentTime, speaker.mouth().viseme, isAudible()];
        await waitUntil(() => context.currentTime > paused + 0.5);
        const still = speaker.currentTime;
        speaker.resume();
        await utterance;
        await stopRecording();
        return { words, states, held, still };
    """)
    assert result["held"] == [result["still"], "sil", False]
    assert result["words"] == ["hello", "over", "there", "now"]
    states = [state for state in result["states"] if state != "waiting"]
    assert states == ["speaking", "paused", "speaking", "idle", "disposed"]


def test_synthesis_lookahead_is_bounded(run_script):
    ahead = run_script(
        """
        tts.speak(input);
        tts.pause();
        await waitUntil(() => tts.stats.audioSeconds > 10);
        await tts.render("Time for it to run on, if it would. ".repeat(3));
        return tts.stats.audioSeconds;
        """,
        LONG_TEXT,
    )
    assert ahead < 15


def test_sentences_marks_and_skipped_text_are_reported_in_order(run_script):
    events, skipped = run_script("""
        const events = [], text = '<speak>Go <mark name="here"/>on. Say 你好 now.</speak>';
        const { skipped } = await tts.speak(text, {
          format: "ssml",
          speed: 2,
          onSentence: () => events.push("sentence"),
          onWord: ({ start, end }) => events.push(text.slice(start, end)),
          onMark: ({ name }) => events.push(`mark ${name}`),
          onSkipped: ({ start, end }) => events.push(`skipped ${text.slice(start, end)}`),
        });
        return [events, skipped];
    """)
    assert events == ["sentence", "Go", "mark here", "on", "sentence", "skipped 你好", "Say", "now"]
    assert [item["text"] for item in skipped] == ["你好"]


def test_waiting_for_text_is_no_underrun(run_script):
    outcome = run_script("""
        async function* generateSlowly() {
          yield "Yes. And ";
          await waitUntil(() => tts.currentTime > 0 && tts.state === "waiting");
          yield "no.";
        }
        return tts.speak(generateSlowly(), { speed: 2 });
    """)
    assert (outcome["completed"], outcome["underruns"]) == (True, 0)


def test_a_finished_sentence_is_spoken_while_its_stream_is_idle(run_script):
    words = run_script("""
        const words = [];
        async function* generateReply() {
          yield "Let me **check.**";
          await waitUntil(() => words.includes("check"));
          yield "Paris has Dr.";
          await sleep(700);
          yield " Smith.";
        }
        await tts.speak(generateReply(), { speed: 2, onWord: ({ word }) => words.push(word) });
        return words;
    """)
    assert words == "let me check paris has doctor smith".split()


def test_a_reply_with_no_words_resolves_and_reports_what_it_skipped(run_script):
    outcomes = run_script(r"""
        const replies = ["👍", ["<think>", "No.</think>"], [], "...", "你好"];
        return Promise.all(replies.map((reply) => tts.speak(reply)));
    """)
    assert [(each["completed"], each["audioSeconds"]) for each in outcomes] == [(True, 0)] * 5
    assert [each["text"] for each in outcomes[-1]["skipped"]] == ["你好"]


def test_characters_play_concurrently_and_stop_independently(run_script):
    states, lengths = run_script(
        """
        const [slow, fast] = [tts.character({ speed: 0.7 }), tts.character({ speed: 2 })];
        slow.speak(input), fast.speak(input);
        await waitUntil(() => slow.state === "speaking" && fast.state === "speaking");
        slow.dispose();
        const states = [slow.state, fast.state, tts.state];
        states.push((await catchError(slow.speak("Hi"))).code);
        const renders = [undefined, 1].map((speed) => fast.render("Hello there.", { speed }));
        const lengths = (await Promise.all(renders)).map((speech) => speech.duration);
        fast.dispose();
        return [states, lengths];
        """,
        LONG_TEXT,
    )
    assert states == ["disposed", "speaking", "idle", "disposed"]
    assert lengths[0] < 0.7 * lengths[1]


def test_a_suspended_context_is_reported_and_a_closed_one_is_an_error(run_script):
    suspended, errors = run_script(
        """
        const { speaker, context } = await createRecorder(tts);
        const utterance = catchError(speaker.speak(input));
        await waitUntil(() => speaker.state === "speaking");
        await context.suspend();
        await waitUntil(() => speaker.state === "blocked");
        const suspended = speaker.mouth().viseme;
        await context.resume();
        await waitUntil(() => speaker.state === "speaking");
        await context.close();
        return [suspended, [await utterance, await catchError(speaker.speak("Hi."))]];
        """,
        LONG_TEXT,
    )
    assert suspended == "sil"
    assert [error["code"] for error in errors] == ["audio", "audio"]


def test_200_random_calls_never_overlap_hang_or_leave_the_mouth_open(run_script):
    result = run_script(
        """
        let seed = 1;
        const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
        const { speaker, context, stopRecording } = await createRecorder(tts);
        const book = await tts.open(input), utterances = [], owners = [], violations = [];
        const enqueueSpeech = (source, options) => {
          const index = utterances.length;
          utterances.push(speaker.speak(source, { ...options, onWord: () => owners.push(index) }));
        };
        const calls = [
          () => enqueueSpeech("Hello there."),
          () => enqueueSpeech(["In ", "pieces."], { interrupt: true }),
          () => enqueueSpeech(book, { start: random(input.length - 60), interrupt: true }),
          () => speaker.stop(),
          () => speaker.pause(),
          () => speaker.resume(),
        ];
        for (let call = 0; call < 200; call++) {
          calls[random(calls.length)]();
          if (random(3)) await sleep(random(20));
          if (!random(4)) await waitUntil(() => speaker.state !== "waiting").then(() => sleep(40));
          if (speaker.state !== "speaking" && speaker.mouth().viseme !== "sil") {
            violations.push(call);
          }
        }
        speaker.stop();
        await Promise.all(utterances);
        const stopped = context.currentTime;
        await waitUntil(() => context.currentTime > stopped + 0.1);
        await speaker.speak("All clear.");
        const last = [speaker.state, speaker.mouth().viseme];
        const speech = encodeSamples((await tts.render("All clear.")).samples);
        return { owners, violations, last, stopped, speech, ...(await stopRecording()) };
        """,
        LONG_TEXT,
    )
    assert result["owners"] and result["owners"] == sorted(result["owners"])
    assert result["violations"] == []
    assert result["last"] == ["idle", "sil"]
    # Only the last utterance is audible after the last stop.
    tail = decode_samples(result["samples"])[
        int((result["stopped"] + 0.05 - result["start"]) * 48000) :
    ]
    speech = resample_speech(decode_samples(result["speech"]), 48000)
    assert locate_speech(speech, tail)[1] > 0.98
    assert np.sum(tail**2) == pytest.approx(np.sum(speech**2), rel=0.05)


def test_speaking_state_waits_for_a_new_context_to_report_latency(run_script):
    [time] = run_script("""
        const context = new AudioContext();
        const latency = () => (context.currentTime < 0.06 ? 0 : 0.2);
        Object.defineProperty(context, "outputLatency", { get: latency });
        const resume = context.resume.bind(context);
        context.resume = async () => {};
        await context.suspend();
        const character = tts.character({ destination: context.destination }), times = [];
        character.addEventListener("statechange", ({ detail }) => {
          if (detail === "speaking") times.push(context.currentTime);
        });
        await character.speak("Hi.", { onChunk: () => setTimeout(resume, 100) });
        character.dispose();
        await context.close();
        return times;
    """)
    assert time >= 0.2
