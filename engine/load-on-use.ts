// Most programs never replay or explore, and so do not load the code for it.

export const replay: typeof import('./replay/replay.ts').replay = async (...given) =>
  (await import('./replay/replay.ts')).replay(...given);

export const explore: typeof import('./explore/explore.ts').explore = async (...given) =>
  (await import('./explore/explore.ts')).explore(...given);
