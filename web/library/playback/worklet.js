/**
 * The AudioWorklet processor: resamples queued chunks to the device rate and reports its position.
 * It has no imports, so bundlers can copy it unchanged.
 */

/** @import { Tick, ToWorklet } from "../rpc/protocol.js" */

const ZERO_CROSSINGS = 24; // on each side of the interpolating filter
const PHASE_COUNT = 128;
const BANDWIDTH = 0.94; // of the lower Nyquist frequency; above is the transition band
const TICK_SECONDS = 0.016;
const TICK_TAIL_SECONDS = 3; // longer than any output's latency

/** A stateful windowed-sinc resampler. Its output is independent of chunk boundaries. */
class Resampler {
  /** @param {number} step Input samples per output sample. @param {() => number} readSample */
  constructor(step, readSample) {
    const cutoff = BANDWIDTH * Math.min(1, 1 / step);
    const halfLength = Math.ceil(ZERO_CROSSINGS * Math.max(1, step));
    this.step = step;
    this.readSample = readSample;
    this.tapCount = 2 * halfLength;
    this.filters = new Float32Array((PHASE_COUNT + 1) * this.tapCount).map((_, index) => {
      const distance =
        (index % this.tapCount) - halfLength + 1 - Math.floor(index / this.tapCount) / PHASE_COUNT;
      const angle = (Math.PI * distance) / halfLength;
      const blackman = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
      return (
        blackman *
        (distance ? Math.sin(Math.PI * cutoff * distance) / (Math.PI * distance) : cutoff)
      );
    });
    // Each sample is stored twice, so that the latest `tapCount` are contiguous.
    this.history = new Float32Array(2 * this.tapCount);
    this.writeIndex = 0;
    this.fraction = 0;
  }

  /** @param {Float32Array} output */
  fill(output) {
    const { filters, history, tapCount } = this;
    for (let i = 0; i < output.length; i++) {
      for (this.fraction += this.step; this.fraction >= 1; this.fraction--) {
        history[this.writeIndex] = history[this.writeIndex + tapCount] = this.readSample();
        this.writeIndex = (this.writeIndex + 1) % tapCount;
      }
      const phase = this.fraction * PHASE_COUNT;
      const filterOffset = Math.floor(phase) * tapCount;
      let lowerSum = 0;
      let upperSum = 0;
      for (let tap = 0, index = this.writeIndex; tap < tapCount; tap++, index++) {
        lowerSum += history[index] * filters[filterOffset + tap];
        upperSum += history[index] * filters[filterOffset + tapCount + tap];
      }
      output[i] = lowerSum + (upperSum - lowerSum) * (phase % 1);
    }
  }

  reset() {
    this.history.fill(0);
    this.fraction = 0;
  }
}

class PlayerProcessor extends AudioWorkletProcessor {
  /** @type {Float32Array[]} */
  #queue = [];
  #offset = 0;
  #expectsMore = false;
  #heldUntil = 0;
  #paused = false;
  #closed = false;
  /** Whether the previous block was audible, in which case stopping needs a fade-out. */
  #isAudible = false;
  #needsFadeIn = false;
  #lastAudibleTime = -Infinity;
  /** @type {Float32Array} */
  #fadeOut = new Float32Array(128);
  #resampler;
  /** @type {Tick} */
  #tick = { epoch: 0, time: 0, position: 0, playing: false, underruns: 0 };

  /** @param {{ processorOptions: { rate: number } }} options */
  constructor({ processorOptions }) {
    super();
    this.#resampler = new Resampler(processorOptions.rate / sampleRate, () => this.#readSample());
    this.port.onmessage = ({ data }) => this.#handleMessage(data);
  }

  /** @param {ToWorklet} message */
  #handleMessage(message) {
    if (message.type === "samples") {
      this.#queue.push(message.samples);
      this.#expectsMore = message.more;
      this.#heldUntil = currentTime + message.hold;
    } else if (message.type === "end") {
      this.#expectsMore = false;
      this.#heldUntil = 0;
    } else if (message.type === "close") this.#closed = true;
    else if (message.type === "pause") {
      if (message.paused) this.#renderFadeOut();
      this.#paused = message.paused;
    } else {
      this.#expectsMore = false;
      this.#renderFadeOut();
      this.#resampler.reset();
      this.#queue = [];
      this.#offset = 0;
      this.#needsFadeIn = false;
      const { epoch, position = 0, underruns = 0 } = message;
      this.#tick = { epoch, time: 0, position, playing: false, underruns };
    }
  }

  /** Renders one block (under 3 ms) with a linear fade to silence, to prevent a click. */
  #renderFadeOut() {
    if (!this.#isAudible) return;
    const block = this.#fadeOut;
    this.#resampler.fill(block);
    for (let i = 0; i < block.length; i++) block[i] *= 1 - (i + 1) / block.length;
    this.#isAudible = false;
    this.#needsFadeIn = true;
  }

  #readSample() {
    const chunk = this.#queue[0];
    if (!chunk) {
      if (this.#expectsMore) this.#tick.underruns++;
      this.#expectsMore = false;
      return 0;
    }
    const sample = chunk[this.#offset++];
    this.#tick.position++;
    if (this.#offset === chunk.length) {
      this.#queue.shift();
      this.#offset = 0;
    }
    return sample;
  }

  /** @param {Float32Array[][]} _ @param {Float32Array[][]} outputs */
  process(_, [[output]]) {
    const tick = this.#tick;
    const playing = !this.#paused && this.#queue.length > 0 && currentTime >= this.#heldUntil;
    if (playing) this.#lastAudibleTime = currentTime;
    const isTickDue = currentTime - tick.time >= TICK_SECONDS;
    if (
      playing !== tick.playing ||
      (isTickDue && currentTime - this.#lastAudibleTime < TICK_TAIL_SECONDS)
    ) {
      tick.time = currentTime;
      tick.playing = playing;
      this.port.postMessage(tick);
    }

    // One extra block after the queue empties flushes the filter's tail.
    if (playing || this.#isAudible) this.#resampler.fill(output);
    this.#isAudible = playing;
    const fadeIn = playing && this.#needsFadeIn;
    if (fadeIn) this.#needsFadeIn = false;
    for (let i = 0; i < this.#fadeOut.length; i++) {
      output[i] = output[i] * (fadeIn ? i / output.length : 1) + this.#fadeOut[i];
    }
    this.#fadeOut.fill(0);
    return !this.#closed;
  }
}

registerProcessor("pixeltalk-player", PlayerProcessor);
