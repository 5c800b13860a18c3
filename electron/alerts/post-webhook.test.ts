import { once } from 'node:events';
import { setDefaultCACertificates } from 'node:tls';
import { describe, expect, test, vi } from 'vitest';
import { type Clock, systemClock } from '../../shared/clock.ts';
import { VirtualClock } from '../../shared/virtual-clock.fixture.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { listen } from './alerts.fixture.ts';
import { POST_TIMEOUT_MS, postWebhook } from './post-webhook.ts';
import { useProxy } from './proxy.fixture.ts';
import { createCertificate } from './receiver.fixture.ts';

const trusted = createCertificate(temporaryFolder());
const ofAnotherHost = createCertificate(temporaryFolder(), '127.0.0.2');
const untrusted = createCertificate(temporaryFolder());
setDefaultCACertificates([trusted.cert, ofAnotherHost.cert]);

async function postOverHttps(certificate: typeof trusted | undefined, clock: Clock = systemClock) {
  const { url, posts } = await listen(204, certificate);
  const target = { url: new URL(url.replace('http:', 'https:')), secret: null };
  const request = { headers: {}, body: '"å"' };
  const result = await postWebhook(target, request, clock, new AbortController().signal);
  return { ...result, arrived: posts.map(({ json }) => json) };
}

test('a trusted certificate gets the post', async () => {
  expect(await postOverHttps(trusted)).toMatchObject({
    ok: true,
    outcome: 'HTTP 204 No Content',
    arrived: ['å'],
  });
});

test.each([
  [
    'Its certificate is not from an authority that this machine trusts (DEPTH_ZERO_SELF_SIGNED_CERT)',
    untrusted,
  ],
  ['Its certificate is for another host (ERR_TLS_CERT_ALTNAME_INVALID)', ofAnotherHost],
  [
    'No TLS connection could be agreed: the port may be one for http:// (ERR_SSL_WRONG_VERSION_NUMBER)',
    undefined,
  ],
])('nothing is sent, and it may be tried again: %s', async (outcome, certificate) => {
  expect(await postOverHttps(certificate)).toEqual({ ok: false, outcome, arrived: [] });
});

describe('behind a proxy', () => {
  test.each([
    ['HTTPS_PROXY', (host: string) => `http://anna:s%40cret@${host}`, `Basic ${btoa('anna:s@cret')}`],
    ['https_proxy', (host: string) => host, undefined],
  ])('%s alone is enough', async (variable, addressOf, authorization) => {
    const { asked } = await useProxy('tunnels', addressOf, variable);
    expect(await postOverHttps(trusted)).toMatchObject({ ok: true, arrived: ['å'] });
    expect(asked).toEqual([{ target: expect.stringMatching(/^127\.0\.0\.1:/), authorization }]);
    expect(await postOverHttps(ofAnotherHost)).toMatchObject({ ok: false, arrived: [] });
  });

  test('NO_PROXY goes round it', async () => {
    const { asked } = await useProxy(403);
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    expect([(await postOverHttps(trusted)).ok, asked]).toEqual([true, []]);
  });

  test.each([
    [407, /^The proxy answered HTTP 407 Proxy Authentication Required: write a user name/],
    [403, /^The proxy answered HTTP 403 Forbidden$/],
  ] as const)("its %i is named, and is not taken for the endpoint's", async (status, outcome) => {
    await useProxy(status);
    expect(await postOverHttps(trusted)).toEqual({
      ok: false,
      outcome: expect.stringMatching(outcome),
      arrived: [],
    });
  });

  test('its 407 is named for an http:// endpoint too', async () => {
    await useProxy(407, undefined, 'HTTP_PROXY');
    const target = { url: new URL((await listen()).url), secret: null };
    const result = await postWebhook(
      target,
      { headers: {}, body: '1' },
      systemClock,
      new AbortController().signal,
    );
    expect(result.outcome).toMatch(/^The proxy answered HTTP 407/);
  });

  test('an address that is none is named, and not shown', async () => {
    await useProxy(403, () => 'http://anna:secret@');
    expect((await postOverHttps(trusted)).outcome).toMatch(
      /^HTTPS_PROXY is not the address of a proxy, such as [^@]*$/,
    );
  });

  test.each(['never answers', 'stalls after CONNECT'] as const)(
    'one that %s is left after 15 s',
    async (manner) => {
      const { stalled } = await useProxy(manner);
      const clock = new VirtualClock();
      const posted = postOverHttps(trusted, clock);
      const closed = once((await stalled)[0], 'close');
      await clock.advance(POST_TIMEOUT_MS);
      expect((await posted).outcome).toBe('No answer within 15 s');
      await closed;
    },
  );
});
