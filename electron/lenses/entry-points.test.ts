import { expect, test } from 'vitest';
import { createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';

const SOURCES = {
  'src/tally/__init__.py': 'def _top():\n    pass\n',
  'src/tally/cli.py':
    'def _run():\n    pass\n\nclass App:\n    @staticmethod\n    def _start():\n        pass\n',
  'src/tally/old.py': 'def _run():\n    pass\n',
};
const ALL = ['__init__.py _top', 'cli.py _run', 'cli.py _start', 'old.py _run'];

test.each([
  ['pyproject.toml', '[project.scripts]\ntally = "tally.cli:_run"', 'cli.py _run'],
  ['pyproject.toml', '[project.gui-scripts]\ntally = "tally.cli : App._start [gui]"', 'cli.py _start'],
  ['pyproject.toml', '[project.entry-points."flake8.extension"]\nT = "tally:_top"', '__init__.py _top'],
  [
    'pyproject.toml',
    '[tool.poetry.scripts]\nt = { reference = "tally.cli:_run", type = "console" }',
    'cli.py _run',
  ],
  ['pyproject.toml', '[tool.poetry.plugins."a.b"]\nt = "tally.old:_run"\n# u = "tally:_top"', 'old.py _run'],
  ['setup.cfg', '[options.entry_points]\nconsole_scripts =\n    tally = tally.cli:_run', 'cli.py _run'],
  ['setup.py', 'setup(entry_points={"console_scripts": ["tally=tally:_top"]})', '__init__.py _top'],
])('an entry point in %s is not dead: %s', async (path, text, alive) => {
  const repository = createRepository();
  repository.commit('Start', { ...SOURCES, [path]: text });
  const ingest = createIngest();
  await ingest.publish(memberOf(repository));
  const dead = ingest.fold().dead_code!.map((row) => `${String(row.path).split('/').at(-1)} ${row.function}`);
  expect(dead.sort()).toEqual(ALL.filter((each) => each !== alive));
});
