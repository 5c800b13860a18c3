import type { Connection, Method, Params } from '../../shared/contract.ts';
import { isOnFindings } from '../../shared/contract/alerts.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { needsNewerEngine } from '../../shared/older-engine.ts';

/** Whether that version is of release 0.2 or before. */
export function isBefore03(version: string): boolean {
  return /^0\.[0-2](\.|$)/.test(version);
}

/** Requests that are answered in another way than the connection would. Their parameters are as they were sent. */
type Overrides = { [M in Method]?: (params: Params<M>) => Promise<unknown> };

function overriding({ request }: Connection, overrides: Overrides): Connection['request'] {
  return (method, params) => {
    const override = Object.hasOwn(overrides, method) ? overrides[method] : undefined;
    return (override?.(params) ?? request(method, params)) as never;
  };
}

/**
 * The engine as a client of release 0.2 can read it. Such a client passes over fields and events that it does not
 * know, but a new value of a list of choices fails its request, or in an event ends its connection.
 */
export function forOlderClient(connection: Connection): Connection {
  const { request, subscribe } = connection;
  return {
    ...connection,
    request: overriding(connection, {
      'alerts.list': async (params) =>
        (await request('alerts.list', { only: 'trouble', ...params })).filter((one) => !isOnFindings(one)),
      'schedule.list': async (params) =>
        (await request('schedule.list', params)).filter(({ kind }) => kind !== 'findings_digest'),
      // It has no field for `fixtures`, so to leave them out is not to remove them.
      async 'members.save'(params) {
        const { members } = await request('workspace.get', {});
        const fixtures = members.find(({ name }) => name === params?.replace)?.fixtures;
        return request(
          'members.save',
          fixtures ? { ...params, member: { fixtures, ...params.member } } : params,
        );
      },
    }),
    subscribe: (listener) =>
      subscribe((event) => {
        if (event.name !== 'alerts.notify' || event.payload.place.pane !== 'changes') return listener(event);
        listener({ ...event, payload: { ...event.payload, place: { pane: 'ledger' } } });
      }),
  };
}

/** An engine of another version, which says so where it lacks a request, or would pass over a part of one. */
export function ofOtherVersion(connection: Connection, version: string): Connection {
  const tooOld = (): ConsoleError =>
    new ConsoleError('usage', needsNewerEngine(`is Nornir Console ${version}`));
  const request: Connection['request'] = (method, params) =>
    connection.request(method, params).catch((error: unknown) => {
      throw messageOf(error).endsWith(`has no request "${method}".`) ? tooOld() : error;
    });
  const told = { ...connection, request };
  if (!isBefore03(version)) return told;
  return {
    ...told,
    request: overriding(told, {
      'members.save': (params) =>
        params.member.fixtures === undefined ? request('members.save', params) : Promise.reject(tooOld()),
      async 'lenses.rows'(params) {
        const page = await request('lenses.rows', params);
        const remark = `Nornir Console ${version} filters by plain words only. Comparisons need a newer engine.`;
        return page.total === 0 && params.filter ? { remark, ...page } : page;
      },
    }),
  };
}
