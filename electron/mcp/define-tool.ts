import { posix } from 'node:path';
import { z } from 'zod';
import type { Method, Params, Result, queryRequests } from '../../shared/contract.ts';
import type { CheckResult } from '../../shared/contract/check.ts';
import { MAX_PATH_LENGTH } from '../../shared/contract/lenses.ts';
import type { CheckOptions } from '../check/check.ts';

type Reading = Extract<Method, keyof typeof queryRequests | 'ledger.get'>;

/** A connection that can only read: the compiler refuses a tool that would pause, repopulate or edit. */
export interface Reader {
  request<M extends Reading>(method: M, params: Params<M>): Promise<Result<M>>;
}

export interface ToolContext {
  /** Reaches the engine, or else the files, anew for each call: either may come and go while an agent works. */
  withEngine<T>(use: (engine: Reader) => Promise<T>): Promise<T>;
  /** Checks the repository that the server was started in. No argument can name another. */
  check(options: Pick<CheckOptions, 'base' | 'head' | 'repo'>): Promise<CheckResult>;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  /** Written for a model: what it answers, when to ask, and what the answer leaves open. */
  description: string;
  input: Input;
  output: Output;
  /** The message of what it throws goes to the agent. */
  run(input: z.output<Input>, context: ToolContext): Promise<z.output<Output>>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool {
  return tool;
}

export const memberInput = z
  .string()
  .min(1)
  .max(200)
  .describe('A repository of the workspace, by its name there. `freshness` lists them.');

/** Refuses what would lead out of a repository, and drops a leading `./`. */
export const pathInput = z
  .string()
  .min(1)
  .max(MAX_PATH_LENGTH)
  .refine((path) => !/^([/\\]|[a-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)|\0/i.test(path), {
    error: 'Write it from the root of the repository, such as src/net/tcp.rs: no absolute path, and no "..".',
  })
  .overwrite((path) => posix.normalize(path));

export function limitInput(byDefault: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(200).default(byDefault).describe('How many items each list holds at most.');
}
