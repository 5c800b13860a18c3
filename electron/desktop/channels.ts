export const REQUEST_CHANNEL = 'nornir:request';
export const EVENT_CHANNEL = 'nornir:event';
