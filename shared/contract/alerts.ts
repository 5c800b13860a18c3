import { z } from 'zod';
import { place } from '../place.ts';

export const notification = z.object({ id: z.string(), title: z.string(), body: z.string(), place });
export type Notification = z.infer<typeof notification>;

export const alertRequests = {};

export const alertEvents = {
  /** Each attached window shows it as a native notification. */
  'alerts.notify': notification,
};
