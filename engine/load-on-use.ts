// Most programs never replay or explore, and so do not load the code for it.

export const replay: typeof import('./replay/replay.ts').replay = async (...given) =>
  (await import('./replay/replay.ts')).replay(...given);
