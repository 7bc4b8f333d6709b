/** The public Speaker class. pixeltalk.d.ts documents it. */

/** @import * as api from "../pixeltalk.js" */
import { collectItems } from "./rpc/connection.js";
import { WorkerClient } from "./rpc/worker-client.js";
import { callSafely, PixeltalkError } from "./errors.js";
import { checkOptionNames } from "./option-names.js";
import { Output } from "./playback/output.js";
import { Playback } from "./playback/playback.js";
import { splitOptions } from "./model-request.js";
import { joinChunks } from "./speech.js";

/** Fires "statechange", with the speaker as its detail, for every speaker on the page. */
export const everySpeaker = new EventTarget();

/** @type {api.Speaker | undefined} */
let sharedInstance;

export function sharedSpeaker() {
  if (!sharedInstance || sharedInstance.state === "disposed") sharedInstance = createSpeaker();
  return sharedInstance;
}

/** @param {api.LoadOptions} options @returns {api.Speaker} */
export function createSpeaker({ onProgress, audioContext, signal, ...rest } = {}) {
  const [request, options] = splitOptions(rest);
  const client = new WorkerClient(request);
  const output = new Output(audioContext ?? getContext(options.destination));
  const speaker = new Speaker(client, output, options, () => {
    client.dispose();
    output.dispose();
  });
  speaker.addEventListener("progress", (event) =>
    callSafely(() => onProgress?.(/** @type {CustomEvent} */ (event).detail)),
  );
  const cancel = () => speaker.model || speaker.dispose();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  speaker.addEventListener("modelchange", () => signal?.removeEventListener("abort", cancel));
  return /** @type {api.Speaker} */ (speaker);
}

/** @param {AudioNode | undefined} node */
const getContext = (node) => /** @type {AudioContext | undefined} */ (node?.context);

/** An undefined option must not override a default. @template {object} T @param {T} options */
const omitUndefined = (options) =>
  /** @type {T} */ (
    Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined))
  );

/** @implements {Omit<api.Speaker, "addEventListener" | "removeEventListener">} */
class Speaker extends EventTarget {
  #client;
  #output;
  #destination;
  #defaults;
  #playback;
  #lifetime = new AbortController();
  /** @type {api.State} */ #lastState = "idle";

  /** @param {WorkerClient} client @param {Output} output @param {api.CharacterOptions} options @param {() => void} onDispose */
  constructor(client, output, { destination, ...defaults }, onDispose) {
    super();
    this.#client = client;
    this.#output = output;
    this.#destination = destination;
    this.#defaults = defaults;
    this.#playback = new Playback(client, output, destination, this, this.#dispatchStateChange);
    const { signal } = this.#lifetime;
    const forwardProgress = (/** @type {Event} */ event) =>
      this.dispatchEvent(new CustomEvent("progress", event));
    client.addEventListener("progress", forwardProgress, { signal });
    const onModel = () =>
      this.dispatchEvent(new CustomEvent("modelchange", { detail: this.model }));
    client.addEventListener("modelchange", onModel, { signal });
    client.addEventListener("beforemodelchange", () => this.stop(), { signal });
    client.addEventListener("change", this.#dispatchStateChange, { signal });
    output.addEventListener("change", () => this.#playback.checkOutput(), { signal });
    output.addEventListener("change", this.#dispatchStateChange, { signal });
    signal.addEventListener("abort", () => {
      this.#playback.dispose();
      onDispose();
    });
  }

  get model() {
    return this.#client.engineInfo?.model ?? null;
  }

  get voices() {
    return this.#client.engineInfo?.voices.map(({ name }) => name) ?? [];
  }

  get voiceInfo() {
    const voices = this.#client.engineInfo?.voices ?? [];
    return Object.fromEntries(voices.map((voice) => [voice.name, voice]));
  }

  get voice() {
    return this.#defaults.voice ?? this.voices.at(0);
  }

  get sampleRate() {
    return this.#client.engineInfo?.sampleRate ?? 0;
  }

  get abilities() {
    return this.#client.engineInfo?.abilities ?? null;
  }

  get error() {
    return this.state === "error" ? this.#client.error : null;
  }

  /** @returns {api.State} */
  get state() {
    if (this.#lifetime.signal.aborted) return "disposed";
    return (
      this.#playback.state ??
      (this.#client.loading ? "loading" : this.#client.error ? "error" : "idle")
    );
  }

  get currentTime() {
    return this.#playback.time;
  }

  get stats() {
    return this.#playback.stats;
  }

  #dispatchStateChange = () => {
    if (this.#lastState === this.state) return;
    this.#lastState = this.state;
    this.dispatchEvent(new CustomEvent("statechange", { detail: this.#lastState }));
    everySpeaker.dispatchEvent(new CustomEvent("statechange", { detail: this }));
  };

  /** Throws if this speaker has been disposed. */
  get #activeClient() {
    this.#lifetime.signal.throwIfAborted();
    return this.#client;
  }

  /** @template {object} T @param {T} [options] */
  #withDefaults(options) {
    return /** @type {T} */ ({ ...this.#defaults, ...omitUndefined(options ?? {}) });
  }

  async load() {
    const loading = this.#activeClient.load();
    // The user activation will have expired when loading ends.
    if (navigator.userActivation?.isActive) {
      this.unlock();
      this.#playback.prepare().catch(() => {}); // `speak` retries, and reports errors
    }
    await loading;
    const options = checkOptionNames("load", this.#defaults);
    await this.#activeClient.run("check", { fields: { options } });
  }

  /** @param {api.UseOptions} [useOptions] */
  async use({ signal, onProgress, ...rest } = {}) {
    const [request, options] = splitOptions(checkOptionNames("use", rest));
    const onSwitch = () => (this.#defaults = options);
    await this.#activeClient.use(request, { options, signal, onProgress }, onSwitch);
  }

  /** @param {api.Source} source @param {api.SpeakOptions} [options] */
  async speak(source, options) {
    this.#lifetime.signal.throwIfAborted();
    return this.#playback.add(source, checkOptionNames("speak", this.#withDefaults(options)));
  }

  /** @param {api.Source} source @param {api.StreamOptions} [options] */
  async *stream(source, options) {
    const client = this.#activeClient;
    yield* client.stream(source, checkOptionNames("stream", this.#withDefaults(options)));
  }

  /** @param {api.Source} source @param {api.StreamOptions} [options] */
  async render(source, options) {
    const chunks = this.stream(source, { ...options, batch: options?.batch ?? true });
    return joinChunks(await collectItems(chunks));
  }

  /** @param {string | api.SpeechDocument} source @param {api.SpeechOptions} [options] */
  async read(source, options) {
    return this.#activeClient.read(source, checkOptionNames("read", this.#withDefaults(options)));
  }

  /** @param {string | Blob | BufferSource} source @param {api.OpenOptions} options */
  async open(source, options = {}) {
    const { lang, content } = this.#withDefaults(options);
    return this.#activeClient.open(source, { ...options, lang, content });
  }

  /** @param {Float32Array} features @param {api.VocodeOptions} [options] */
  async vocode(features, options) {
    const { vocoder, after, signal } = this.#withDefaults(options);
    if (!(features instanceof Float32Array))
      throw new PixeltalkError("input", "features must be a Float32Array");
    if (after != null && !(after instanceof Float32Array))
      throw new PixeltalkError("input", "after must be a Float32Array");
    const content = { features, after: after ?? undefined };
    const request = { content, fields: { vocoder }, signal };
    const [{ samples }] = await this.#activeClient.run("vocode", request);
    return samples;
  }

  mouth() {
    return this.#playback.mouth();
  }

  pause() {
    this.#playback.pause(true);
  }

  resume() {
    this.#playback.pause(false);
  }

  stop() {
    this.#playback.stop();
  }

  unlock() {
    if (!this.#lifetime.signal.aborted) this.#output.unlock();
  }

  /** @param {api.CharacterOptions} [options] @returns {api.Speaker} */
  character(options) {
    const merged = { destination: this.#destination, ...this.#withDefaults(options) };
    const ownOutput = options?.destination && new Output(getContext(options.destination));
    const output = ownOutput || this.#output;
    const character = new Speaker(this.#activeClient, output, merged, () => ownOutput?.dispose());
    this.#lifetime.signal.addEventListener("abort", () => character.dispose(), {
      signal: character.#lifetime.signal,
    });
    return /** @type {api.Speaker} */ (character);
  }

  dispose() {
    this.#lifetime.abort(new PixeltalkError("disposed", "the speaker has been disposed"));
  }
}
