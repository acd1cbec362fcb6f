/** In milliseconds. Node fires a longer timer at once. */
export const longestTimer = 2 ** 31 - 1;
