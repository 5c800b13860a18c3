import { setDefaultCACertificates } from 'node:tls';
import { expect, test } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { listen } from './alerts.fixture.ts';
import { postWebhook } from './post-webhook.ts';
import { createCertificate } from './receiver.fixture.ts';

const trusted = createCertificate(temporaryFolder());
const ofAnotherHost = createCertificate(temporaryFolder(), '127.0.0.2');
const untrusted = createCertificate(temporaryFolder());
setDefaultCACertificates([trusted.cert, ofAnotherHost.cert]);

async function postOverHttps(certificate: typeof trusted | undefined) {
  const { url, posts } = await listen(204, certificate);
  const target = { url: new URL(url.replace('http:', 'https:')), secret: null };
  const request = { headers: {}, body: '"å"' };
  const result = await postWebhook(target, request, systemClock, new AbortController().signal);
  return { ...result, arrived: posts.map(({ json }) => json) };
}

test('a trusted certificate gets the post', async () => {
  expect(await postOverHttps(trusted)).toEqual({ ok: true, outcome: 'HTTP 204 No Content', arrived: ['å'] });
});

test.each([
  [
    'Its certificate is not from an authority that this machine trusts (DEPTH_ZERO_SELF_SIGNED_CERT)',
    untrusted,
  ],
  ['Its certificate is for another host (ERR_TLS_CERT_ALTNAME_INVALID)', ofAnotherHost],
  ['No TLS connection could be agreed: the port may be one for http:// (EPROTO)', undefined],
])('nothing is sent, and it may be tried again: %s', async (outcome, certificate) => {
  expect(await postOverHttps(certificate)).toEqual({ ok: false, outcome, arrived: [] });
});
