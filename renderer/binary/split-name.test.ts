import { expect, test } from 'vitest';
import { splitName } from './split-name.ts';

test.each([
  ['app::net::', 'show::<fn(u8) -> std::string::String>'],
  ['<app::Id as core::fmt::Debug>::', 'fmt::{closure#0}'],
  ['example.org/store.(*Cache[go.shape.int]).', 'Get.func1'],
  ['geo::Shape::', '~Shape(std::string)'],
  ['', '[section .rodata]'],
  ['', '.text'],
])('%s%s', (scope, own) => {
  expect(splitName(scope + own)).toEqual({ scope, own });
});
