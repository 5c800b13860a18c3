import { expect, test } from 'vitest';
import { createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { coderoomQueries as queries } from './coderoom.ts';
import { readContext } from './lenses.fixture.ts';

test('each manifest with a conflicting requirement has it as a finding, at its line', async () => {
  const [app, other] = [createRepository(), createRepository()];
  app.commit('Start', {
    'Cargo.toml': '[workspace.dependencies]\nlog = "0.3"',
    'a/Cargo.toml': '\n[dependencies]\nlog.workspace = true',
    'b/Cargo.toml': '\n\n[dev-dependencies]\nlog = "0.3"',
    // As PowerShell saves it.
    'requirements.txt': Buffer.from('\uFEFFclick==8.1\r\nflask==2.0\r\n', 'utf16le'),
  });
  other.commit('Start', { 'Cargo.toml': '[dependencies]\nlog = "0.4"', 'requirements.txt': 'flask>=3' });
  const ingest = createIngest();
  await ingest.publish(memberOf(app));
  await ingest.publish(memberOf(other, { name: 'other' }));
  ingest.fold();

  const context = readContext(ingest.dataDir, ['app', 'other']);
  const lines = { 'Cargo.toml': 2, 'a/Cargo.toml': 3, 'b/Cargo.toml': 4, 'requirements.txt': 2 };
  for (const [path, line] of Object.entries(lines)) {
    const findings = await queries['coderoom.findings']({ repo: 'app', path }, context);
    expect(findings.find(({ lens }) => lens === 'version_skew')?.rows).toMatchObject([{ path, line }]);
  }
});
