import { z } from 'zod';

/** ISO 8601 in UTC. */
export const time = z.iso.datetime();
export const nothing = z.object({});

export interface RequestShape {
  params: z.ZodType;
  result: z.ZodType;
}
export type RequestShapes = Record<string, RequestShape>;

/** Who sent a request. */
export interface Caller {
  operator: string;
  /** Aborted when their connection closes. */
  signal: AbortSignal;
}

/** One function for each request of `Shapes`, given its parsed parameters and a context. */
export type Handlers<Shapes extends RequestShapes, Context> = {
  [M in keyof Shapes]: (
    params: z.output<Shapes[M]['params']>,
    context: Context,
  ) => z.output<Shapes[M]['result']> | Promise<z.output<Shapes[M]['result']>>;
};
