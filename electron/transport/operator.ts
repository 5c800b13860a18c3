import { hostname, userInfo } from 'node:os';

export function localOperator(): string {
  return process.env.NORNIR_OPERATOR ?? `${userInfo().username}@${hostname()}`;
}
