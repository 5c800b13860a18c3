import { useEffect, useMemo } from 'react';
import type { SourceFile } from '../../shared/contract/coderoom.ts';
import { navigate, usePlace, useRequest } from '../store/index.ts';
import { toast } from '../ui/index.ts';
import { anchorAt, lineOf } from './anchor.ts';
import { useRawVersion } from './raw-version.ts';

interface Followed {
  /** The selected line, in the file as it is now. */
  line: number | undefined;
  /** The name of the selected function, if a push took it away. */
  lostFunction: string | undefined;
  /** There is no such file, but it may yet be found under another path. */
  isLooking: boolean;
}

/** Keeps the Coderoom on the same code while pushes move it within the file, or rename the file. */
export function useFollowedPlace(repo: string, path: string, file: SourceFile | null | undefined): Followed {
  const place = usePlace();
  const { anchor } = place;
  const source = useMemo(
    () =>
      typeof file?.text === 'string'
        ? { lines: file.text.split('\n'), functions: file.functions }
        : undefined,
    [file],
  );
  useEffect(() => {
    if (source !== undefined && place.anchor === undefined && place.line !== undefined)
      navigate({ ...place, anchor: anchorAt(source, place.line) }, { replace: true });
  }, [source, place]);

  const renamed = useRequest('coderoom.renamed', file === null ? { repo, path } : null, {
    version: useRawVersion(repo),
  });
  const today = renamed.data === path ? null : (renamed.data ?? null);
  useEffect(() => {
    if (today === null) return;
    toast(`${path} was renamed to ${today}`);
    navigate({ ...place, path: today }, { replace: true });
  }, [today, path, place]);

  const line = useMemo(
    () => (source && anchor ? lineOf(source, anchor) : place.line),
    [source, anchor, place.line],
  );
  return {
    line,
    lostFunction: (line === undefined && anchor?.name) || undefined,
    isLooking: renamed.loading || today !== null,
  };
}
