export const POLL_MS = 2000;
