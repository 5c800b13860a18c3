import { splitPathAndLine } from '../../shared/path-and-line.ts';
import type { Callable, FunctionIndex } from '../feeds/calls/function-index.ts';
import { isProductCode } from '../feeds/product-code.ts';
import { isInModule } from './call-origins.ts';

function firstFound(...lists: Callable[][]): Callable[] {
  return lists.find(({ length }) => length > 0) ?? [];
}

/** The functions that an operator means by `FILE:LINE`, a name with or without its type or module, or a type. */
export function findFunctions(
  index: FunctionIndex,
  written: string,
  packages: readonly string[],
): Callable[] {
  const place = splitPathAndLine(written);
  if (place) {
    const around = (index.files.get(place.path)?.functions ?? []).filter(
      ({ symbol }) => symbol.line <= place.line && place.line <= symbol.endLine,
    );
    const starting = around.filter(({ symbol }) => symbol.line === place.line);
    return firstFound(starting.slice(0, 1), around.filter(({ symbol }) => symbol.kind !== 'value').slice(-1));
  }

  const [name, qualifier] = written.replace(/\(\)$/, '').split(/::|\./).reverse();
  const all = firstFound(
    index.functions.filter(({ symbol }) => symbol.name === name),
    index.functions.filter(({ symbol }) => symbol.owner === name),
  );
  const isPackage = packages.some((each) => isInModule(each, qualifier));
  const unowned = all.filter(({ symbol }) => symbol.owner === null || symbol.owner === name);
  const named =
    qualifier === undefined
      ? all
      : firstFound(
          all.filter(({ symbol }) => symbol.owner === qualifier),
          all.filter(({ symbol }) => symbol.trait === qualifier),
          unowned.filter(({ file }) => isInModule(file.path, qualifier)),
          isPackage ? unowned : [],
        );
  return firstFound(
    named.filter(({ file, symbol }) => isProductCode(file.path, undefined) && !symbol.isTest),
    named,
  );
}
