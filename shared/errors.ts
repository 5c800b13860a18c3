/** What the command line exits with: 1 failed, 2 usage, 3 refused. */
export const ERROR_CODES = ['failed', 'usage', 'refused'] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** An error whose message is written for the operator. Both transports carry its code. */
export class ConsoleError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error as plain data, to cross a thread, IPC or the socket. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

export function toFailure(error: unknown): Failure {
  return { code: error instanceof ConsoleError ? error.code : 'failed', message: messageOf(error) };
}

export type Outcome<T> = { ok: true; value: T } | { ok: false; failure: Failure };

export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, failure: toFailure(error) };
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw new ConsoleError(outcome.failure.code, outcome.failure.message);
}
