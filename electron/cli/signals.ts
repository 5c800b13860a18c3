/** Resolves at the first SIGINT or SIGTERM. Repeats are ignored: a launcher may pass on one that we also got. */
export function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
}
