import { expect, test } from 'vitest';
import { toForm, toSettings } from './member-form.ts';

test.each([
  { git: 'git@example.org:team/engine.git' },
  { git: 'git@example.org:engine' },
  { git: ' https://example.org/team/engine/ ' },
  { path: '../engine/.git' },
  { path: 'C:\\code\\engine\\' },
])('a member with no name is named after its source: %o', (source) => {
  expect(toSettings(toForm(source)).name).toBe('engine');
});

test('settings come back from the form as they went in', () => {
  const settings = {
    name: 'tools',
    git: 'a',
    path: 'b',
    branch: 'main',
    exclude: ['x/**', 'y'],
    fixtures: ['z'],
  };
  expect(toSettings(toForm(settings))).toEqual(settings);
});

test('blank fields and lines are left out', () => {
  const form = {
    name: ' tools ',
    git: ' ',
    path: 'b',
    branch: '',
    exclude: 'x/**\r\n\n y \n',
    fixtures: ' ',
  };
  expect(toSettings(form)).toEqual({ name: 'tools', path: 'b', exclude: ['x/**', 'y'] });
});
