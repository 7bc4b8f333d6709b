// Every message between the page, the worker and the audio thread.

import type {
  Abilities,
  Chunk,
  ErrorCode,
  ModelInfo,
  Progress,
  Sentence,
  SpeechDocument,
} from "../../pixeltalk.js";

export interface EngineInfo {
  voices: { name: string; lang: string }[];
  isSlow: boolean;
  sampleRate: number;
  abilities: Abilities;
  model: ModelInfo;
}

/** A directory's files, each with its path. */
export type FileEntries = [string, Blob][];

/** The options that choose a model. A URL is absolute. */
export interface ModelRequest {
  model?: string | FileEntries | FileSystemDirectoryHandle;
  hub?: string;
  download?: boolean;
  keep?: boolean;
  gpu?: boolean;
}

/** A model's metadata, as Python serialises it. */
export type ModelDescription = Omit<ModelInfo, "licenceUrl" | "state" | "voices"> & {
  licence_url: string;
  /** A download plan has only their names. */
  voices: (string | { name: string; lang: string })[];
};

/** model_store/remote/plan.py's `DownloadPlan`. Caches store it, so its keys are frozen. */
export interface DownloadPlan extends ModelDescription {
  files: { path: string; size: number | null; sha256: string | null }[];
  /** URLs with "{path}" in them, to try in this order. */
  places: string[];
}

/** Each task's item type. From "load" on, bridge.py's `Bridge` handles them. */
export interface TaskItems {
  keep: { stored: boolean };
  describe: ModelInfo;
  load: EngineInfo;
  check: never;
  open: Omit<SpeechDocument, "close">;
  close: never;
  vocode: { samples: Float32Array<ArrayBuffer> };
  read: Sentence;
  stream: Chunk;
  subtitles: { text: string };
}

/** Text, a file, a document's key, a model, or features. Undefined for text in pieces. */
export type Content =
  | string
  | Blob
  | number
  | ModelRequest
  | { features: Float32Array; after?: Float32Array }
  | undefined;

export interface StartMessage {
  type: "start";
  id: number;
  task: keyof TaskItems;
  content: Content;
  /** The task's other arguments, as JSON. */
  fields: string;
}

export type ToWorker =
  | StartMessage
  | { type: "text"; id: number; piece: string | null } // null ends it
  | { type: "ack"; id: number; items: number } // back-pressure on the worker
  | { type: "cancel"; id: number };

export interface SerializedError {
  code: ErrorCode;
  reason?: string;
  message: string;
}

export type FromWorker =
  | { type: "item"; id: number; item: TaskItems[keyof TaskItems] }
  | { type: "read"; id: number; pieces: number } // back-pressure on the text
  | { type: "fraction"; id: number; fraction: number } // of the text that has been synthesised
  | { type: "end"; id: number; failure?: SerializedError }
  | { type: "progress"; progress: Progress }
  | { type: "alive"; lock: string } // the worker holds this lock until it terminates
  | { type: "crash"; message: string };

export type ToWorklet =
  // With `more`, an empty queue is an underrun. Playback waits `hold` seconds, or for more samples.
  | { type: "samples"; samples: Float32Array; more: boolean; hold: number }
  | { type: "end" }
  | { type: "pause"; paused: boolean }
  | { type: "clear"; epoch: number; position?: number; underruns?: number } // to count on from
  | { type: "close" };

/** The audio thread's state at `time` on the context's clock. */
export interface Tick {
  epoch: number;
  time: number;
  /** Samples of speech played since the last "clear". */
  position: number;
  playing: boolean;
  underruns: number;
}
