// The public API. Times are seconds from the start of the utterance, and offsets are UTF-16 units
// into the caller's own text, or into `SpeechDocument.text`.

export { TalkingPixel } from "./elements/talking-pixel/talking-pixel.js";

/** Starts the engine, and resolves when it can speak. */
export function load(options?: LoadOptions): Promise<Speaker>;

/** A speaker that fetches nothing until it is first used. */
export function createSpeaker(options?: LoadOptions): Speaker;

/** Speaks with the page's shared speaker, which loads on first use. */
export function speak(source: Source, options?: SpeakOptions): Promise<Outcome>;

/** The speaker behind `speak()`. */
export function sharedSpeaker(): Speaker;

/** A model's size and licence, found out with no large download. */
export function describeModel(
  model: ModelSource,
  options?: Pick<ModelOptions, "hub" | "signal">,
): Promise<ModelInfo>;

/** The bundled model, the known ones of the hub, and those on this device. It makes no request. */
export function listModels(): Promise<ModelInfo[]>;

/** Removes a model from this device. Resolves to whether any of it was there. */
export function deleteModel(source: string | URL): Promise<boolean>;

/** Stores what the bundled model needs on the device. Resolves to false if storage refused any. */
export function keepOffline(options?: { onProgress?: (progress: Progress) => void }): Promise<boolean>;

/** The 44 bytes that start a mono 16-bit WAV file. */
export function wavHeader(sampleCount: number, sampleRate: number): Uint8Array<ArrayBuffer>;

/** Samples as the body of that file. Call it chunk by chunk. */
export function pcm16(samples: Float32Array): Int16Array<ArrayBuffer>;

/** Marks in the shape that TalkingHead's `speakAudio` and `streamAudio` take. */
export function toTalkingHead(marks: Pick<Timings, "words" | "visemes">): TalkingHeadMarks;

export class PixeltalkError extends Error {
  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { reason?: string });
  readonly code: ErrorCode;
  /** A cause more specific than `code`, such as "no-words". */
  readonly reason: string | undefined;
}

export type ErrorCode =
  | "input" // the text, document, lexicon or features cannot be read
  | "limit" // the input is past a stated limit
  | "option" // an option is unknown, out of range, or beyond the model
  | "model" // the model is unknown or damaged
  | "network" // a file could not be fetched, or arrived altered
  | "storage" // the device has no room for the model
  | "runtime" // the engine could not start, or crashed and could not recover
  | "audio" // sound cannot be played
  | "disposed"
  | "internal";

export interface Speaker extends EventTarget {
  /** Null until loaded. */
  readonly model: ModelInfo | null;
  /** Empty until loaded. */
  readonly voices: readonly string[];
  /** By voice name. Empty until loaded. */
  readonly voiceInfo: Readonly<Record<string, VoiceInfo>>;
  /** 0 until loaded. */
  readonly sampleRate: number;
  /** Null until loaded. */
  readonly abilities: Abilities | null;
  /** The voice used when a call names none. Undefined until loaded, unless one was chosen. */
  readonly voice: string | undefined;
  readonly state: State;
  /** Why `state` is "error". */
  readonly error: PixeltalkError | null;
  /** The time, in the current utterance, of the sample that the device is outputting. */
  readonly currentTime: number;
  /** Figures for the latest utterance, updated as it goes. */
  readonly stats: Stats;

  /** Loads now instead of on first use. After a failure, any call tries again. */
  load(): Promise<void>;
  /**
   * Changes the model, for characters too, and this speaker's defaults. The current model stays in use
   * until the new one is ready, and stays if that fails. Open documents stay open.
   */
  use(options?: UseOptions): Promise<void>;
  /**
   * Plays after whatever is queued. Rejects with the signal's reason if that aborts it. Text with no
   * words resolves with `audioSeconds: 0`, unless it is a blank string.
   */
  speak(source: Source, options?: SpeakOptions): Promise<Outcome>;
  /** Audio and marks with no playback, as fast as they are taken. Leaving the loop cancels. */
  stream(source: Source, options?: StreamOptions): AsyncGenerator<Chunk, void, undefined>;
  render(source: Source, options?: StreamOptions): Promise<Speech>;
  /** The words that would be spoken, with no audio. */
  read(source: string | SpeechDocument, options?: SpeechOptions): Promise<Sentence[]>;
  /** Parses a document once, so that any part of it can be spoken at once. */
  open(source: string | Blob | BufferSource, options?: OpenOptions): Promise<SpeechDocument>;
  /** Opus features, 20 a frame, to samples. */
  vocode(features: Float32Array, options?: VocodeOptions): Promise<Float32Array<ArrayBuffer>>;

  /** The mouth at this instant, by the audio clock. Cheap enough for every frame. */
  mouth(): Mouth;
  /** Holds what is playing or queued. It does nothing when there is neither. */
  pause(): void;
  resume(): void;
  /** Silences at once and empties the queue. Pending `speak` calls resolve as not completed. */
  stop(): void;
  /** Call inside a tap if speech will start later, outside one. `speak` and `resume` call it. */
  unlock(): void;
  /** Another speaker on the same engine, with its own queue, defaults and output. */
  character(options?: CharacterOptions): Speaker;
  /** Ends this speaker and the characters made from it. The first speaker also ends the engine. */
  dispose(): void;

  addEventListener<K extends keyof SpeakerEvents>(
    type: K,
    listener: (event: CustomEvent<SpeakerEvents[K]>) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<K extends keyof SpeakerEvents>(
    type: K,
    listener: (event: CustomEvent<SpeakerEvents[K]>) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...args: Parameters<EventTarget["removeEventListener"]>): void;
}

/** Each event's `detail`. Those about the text fire as that place is heard. */
export interface SpeakerEvents {
  statechange: State;
  progress: Progress;
  /** A model has loaded, so `voices`, `sampleRate` and `abilities` may be new. */
  modelchange: ModelInfo;
  sentence: Span;
  word: WordMark;
  mark: NamedMark;
  skipped: Skipped;
}

export type State =
  | "idle"
  | "loading"
  | "waiting" // has something to say but no sound yet, as between pieces of streamed text
  | "speaking"
  | "paused"
  | "blocked" // the browser requires a user gesture; the next one anywhere on the page starts the sound
  | "error" // the engine failed to load, or crashed
  | "disposed";

export type Source = string | SpeechDocument | Iterable<string> | AsyncIterable<string>;

export type Format = "text" | "markdown" | "html" | "ssml";

/** `article` excludes a page's boilerplate and a document's notes. */
export type Content = "article" | "all";

export interface VoiceOptions {
  voice?: string;
  /** A factor. */
  speed?: number;
  /** Semitones. */
  pitch?: number;
  /** A factor on the pitch's movement: 0 is a monotone. */
  intonation?: number;
  lang?: string;
  /** One of `abilities.vocoders`. The first is the default; others are fetched on first use. */
  vocoder?: string;
  /** Supertonic's denoising steps: more take longer, and sound cleaner. */
  steps?: number;
  /** Of Supertonic's noise. Without one, each call sounds a little different. */
  seed?: number;
  /** Seconds between Supertonic's chunks of text. */
  silence?: number;
  /** Pronunciations by written form, or the text of a lexicon file. */
  lexicon?: Record<string, string> | string;
}

export interface CharacterOptions extends VoiceOptions {
  /** Where the sound goes. It brings its own context. */
  destination?: AudioNode;
}

/**
 * A bundled name, `hf:OWNER/REPO[@REVISION]`, a folder's URL, a `ModelInfo.source`, or a folder:
 * the files of `<input webkitdirectory>`, files by their paths, or a directory's handle.
 */
export type ModelSource =
  | string
  | URL
  | Iterable<File>
  | Iterable<readonly [string, Blob]>
  | Record<string, Blob>
  | FileSystemDirectoryHandle;

export interface ModelOptions {
  model?: ModelSource;
  /** The address of the Hugging Face hub, or of a mirror. */
  hub?: string | URL;
  /** If false, a model that is not on this device is an error. */
  download?: boolean;
  /** If false, a model that is not on this device is used without being stored. */
  keep?: boolean;
  /** If false, heavy graphs run on WebAssembly even where there is WebGPU. */
  gpu?: boolean;
  onProgress?: (progress: Progress) => void;
  /** Cancels the loading, which rejects with its reason. It does nothing after that. */
  signal?: AbortSignal;
}

export interface UseOptions extends ModelOptions, VoiceOptions {}

export interface LoadOptions extends ModelOptions, CharacterOptions {
  audioContext?: AudioContext;
}

export interface VoiceInfo {
  name: string;
  /** A BCP 47 tag, such as "en-US". */
  lang: string;
}

export interface ModelInfo {
  /** Give it as `model`, or to `deleteModel`. */
  source: string;
  name: string;
  kind: "pivo" | "supertonic";
  /** `lang` is set only for bundled models. */
  voices: { name: string; lang?: string }[];
  /** Bytes to download, as far as its host tells. */
  size: number;
  licence: string;
  /** May be empty. */
  licenceUrl: string;
  /** What the licence asks of someone who only uses the model. Show it, unless it is empty. */
  terms: string;
  /** "partial": a download was interrupted, or its source has changed since. */
  state: "bundled" | "kept" | "partial" | "absent";
}

export interface VocodeOptions {
  vocoder?: string;
  /** Earlier samples at 16 kHz, to continue from. */
  after?: Float32Array;
  signal?: AbortSignal;
}

export interface SpeechOptions extends VoiceOptions {
  /** Plain text with light Markdown, unless named. */
  format?: Format;
  /** The default is `article`. An open document keeps the value that `open` received. */
  content?: Content;
  /** Only the words between these offsets are spoken. */
  start?: number;
  end?: number;
  signal?: AbortSignal;
}

export interface SynthesisOptions extends SpeechOptions {
  /** The fraction of the text that has been synthesised, from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

export interface StreamOptions extends SynthesisOptions {
  /** Optimizes throughput over first-chunk latency, if the model can. `render` sets it. */
  batch?: boolean;
  /** Also writes this file, in `subtitles`. A last chunk with no samples carries its end. */
  subtitles?: "vtt" | "srt" | "json";
}

export interface SpeakOptions extends SynthesisOptions {
  /** Stops what is playing and queued, instead of waiting for it. */
  interrupt?: boolean;
  /** Called with each chunk before its sound. */
  onChunk?: (chunk: Chunk) => void;
  onSentence?: (sentence: Span) => void;
  onWord?: (word: WordMark) => void;
  onMark?: (mark: NamedMark) => void;
  onSkipped?: (skipped: Skipped) => void;
}

export interface OpenOptions {
  /** Its extension names the format. A `File` has its own. */
  name?: string;
  format?: Format | "epub" | "pdf" | "docx";
  content?: Content;
  /** Selects the encodings tried for a file that declares none. The default is the speaker's. */
  lang?: string;
}

export interface SpeechDocument {
  readonly text: string;
  readonly title: string;
  readonly blocks: readonly (Span & { kind: string })[];
  readonly chapters: readonly { title: string; start: number }[];
  /** Frees the engine's copy. */
  close(): void;
}

export interface Progress {
  /** Compressed bytes. Cached files count immediately. */
  loaded: number;
  total: number;
  /** "model" counts the files of a model that is not bundled, from 0 again. */
  stage: "download" | "start" | "model" | "ready";
}

/** An option's minimum and maximum. Null if the model does not support it. */
export type Range = readonly [number, number] | null;

export interface Abilities {
  speed: Range;
  pitch: Range;
  intonation: Range;
  steps: Range;
  seed: Range;
  silence: Range;
  /** The first of each is the default. */
  languages: readonly string[];
  vocoders: readonly string[];
  /** Whether it says phones, so that a lexicon's readings are exact. */
  phones: boolean;
  /** Whether the times of its marks are estimates. */
  estimated: boolean;
  /** The model's own defaults. */
  defaults: { speed?: number; steps?: number; silence?: number };
}

export interface Span {
  start: number;
  end: number;
}

export interface Timed {
  time: number;
  /** Set where the model gives no times, so that they are estimated from its text and audio. */
  estimated?: true;
}

export interface WordMark extends Span, Timed {
  word: string;
  duration: number;
}

export type Viseme =
  | "sil" | "PP" | "FF" | "TH" | "DD" | "kk" | "CH" | "SS"
  | "nn" | "RR" | "aa" | "E" | "I" | "O" | "U";

export interface VisemeMark extends Timed {
  viseme: Viseme;
  phone: string;
  duration: number;
}

/** SSML's `<mark>`. */
export interface NamedMark extends Timed {
  name: string;
  offset: number;
}

/** Text that is not spoken, such as another script or a code block. */
export interface Skipped extends Span {
  text: string;
}

export interface Timings {
  words: WordMark[];
  visemes: VisemeMark[];
  marks: NamedMark[];
  skipped: Skipped[];
}

export interface Sound extends Timings {
  /** Mono, from -1 to 1. */
  samples: Float32Array<ArrayBuffer>;
  sampleRate: number;
  /** Empty unless the option of that name is set. */
  subtitles: string;
}

/** Its timings are those that begin in it. */
export interface Chunk extends Sound {
  time: number;
  sentence: Span;
  /** Synthesis time. */
  workMs: number;
}

export interface Speech extends Sound {
  duration: number;
  /** A WAV file. */
  toBlob(): Blob;
}

export interface Sentence extends Span {
  words: (Span & { word: string; phones: string[]; respelling: string })[];
  skipped: Skipped[];
}

export interface Mouth {
  /** "sil" whenever nothing is heard. */
  viseme: Viseme;
  phone: string;
  /** The sound's root mean square over 20 ms. Speech is mostly below 0.3. */
  level: number;
}

export interface Stats {
  /** From the call, or the end of loading or queueing, to the first samples. Null until then. */
  firstAudioMs: number | null;
  audioSeconds: number;
  /** Synthesis time. */
  workMs: number;
  /** The number of buffer underruns caused by slow synthesis. */
  underruns: number;
}

export interface Outcome extends Stats {
  /** False if `stop`, an interruption or `dispose` cut it short. */
  completed: boolean;
  skipped: Skipped[];
}

/** Milliseconds. TalkingHead has no use for "sil". */
export interface TalkingHeadMarks {
  words: string[];
  wtimes: number[];
  wdurations: number[];
  visemes: Viseme[];
  vtimes: number[];
  vdurations: number[];
}
