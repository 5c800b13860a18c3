import { z } from 'zod';
import { nothing, time } from './define.ts';

export const MAX_REASON_LENGTH = 500;

export const pauseRequests = {
  'jera.pause': {
    params: z.object({ reason: z.string().max(MAX_REASON_LENGTH), until: time.optional() }),
    result: nothing,
  },
  'jera.resume': { params: nothing, result: nothing },
};
