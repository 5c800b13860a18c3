import type { ReactNode } from 'react';
import { plural } from '../../../shared/describe.ts';
import { navigate } from '../../store/index.ts';
import { HEAT_COLORS, splitPath } from '../../ui/index.ts';
import { exactly } from '../focus.ts';
import { showLens } from '../lens-view-state.ts';
import { shortNames, shortNamesByMember } from '../short-names.ts';
import { formatNumber } from '../wording.ts';
import { Figure } from './figure.tsx';
import { type PictureProps, useGroups, useTopRows } from './picture-data.ts';
import { type Tile, Treemap } from './treemap.tsx';

interface FileTile extends Omit<Tile, 'id' | 'label' | 'color'> {
  repo: string;
  /** It is labelled with as much of this as tells it from the member's other tiles. */
  path: string;
  /** Index into HEAT_COLORS. */
  heat: number;
}

const MAX_TILES = 250;

function labelled(tiles: FileTile[]): Tile[] {
  const nameOf = shortNamesByMember(tiles);
  return tiles.map((tile) => ({
    ...tile,
    id: `${tile.repo}/${tile.path}`,
    label: nameOf(tile),
    color: HEAT_COLORS[tile.heat],
  }));
}

const legendOf = (labels: string[]): { label: string; color: string }[] =>
  HEAT_COLORS.map((color, heat) => ({ color, label: labels[heat] ?? '' }));

/** Names each of these folders, which end in a slash, apart from the others. */
function folderNames(folders: string[]): (folder: string) => string {
  const nameOf = shortNames(folders.map((folder) => folder.slice(0, -1)));
  return (folder) => nameOf(folder.slice(0, -1)) || 'top level';
}

export function HotspotsPicture(props: PictureProps): ReactNode {
  const top = useTopRows(props, MAX_TILES);
  const rows = top.data?.rows ?? [];
  // Scores have a long tail, so the steps grow with the square.
  const most = Math.max(25, ...rows.map((row) => Number(row.score)));
  const steps = HEAT_COLORS.map((_, heat) => Number(Math.round(most * (heat / 5) ** 2).toPrecision(2)));
  const which = (top.data?.total ?? 0) > MAX_TILES ? `The top ${MAX_TILES} files` : 'Files';
  const folderName = folderNames(rows.map((row) => splitPath(String(row.path)).folder));
  const tiles = rows.map((row): FileTile => {
    const [repo, path] = [String(row.repo), String(row.path)];
    const product = `${plural(Number(row.recent_revisions), 'recent revision')} × complexity ${formatNumber(Number(row.complexity))}`;
    return {
      group: props.selection.repo === undefined ? repo : folderName(splitPath(path).folder),
      repo,
      path,
      area: Number(row.lines),
      heat: steps.findLastIndex((step) => Number(row.score) >= step),
      tip: `${path}\n${repo} · ${plural(Number(row.lines), 'line')}\nScore ${formatNumber(Number(row.score))}: ${product}`,
      onPick: () => navigate({ pane: 'coderoom', repo, path }),
    };
  });
  const caption = `${which}: area is lines, colour is score`;
  return (
    <Figure caption={caption} legend={legendOf(steps.map((step) => `${formatNumber(step)}+`))} on={top}>
      {(_, size) => <Treemap label={caption} tiles={labelled(tiles)} size={size} />}
    </Figure>
  );
}

const AGE_STEPS_DAYS = [0, 30, 182, 365, 3 * 365];
const AGE_LEGEND = legendOf(['new', '1 month+', '6 months+', '1 year+', '3 years+']);

export function CodeAgePicture(props: PictureProps): ReactNode {
  const { selection, fold } = props;
  const byFolder = selection.repo === undefined && !selection.ranges?.some(({ column }) => column === 'repo');
  const parts = useGroups(props, {
    by: [{ column: 'repo' }, { column: 'path', bucket: byFolder ? 'folder' : undefined }],
    measures: [
      // By files across members, or one member's test data would fill the picture.
      byFolder ? { take: 'count', column: 'path' } : { take: 'sum', column: 'lines' },
      { take: 'avg', column: 'age_days' },
    ],
    limit: MAX_TILES,
  });
  const groups = parts.data?.groups ?? [];
  const folderName = folderNames(groups.map(({ keys: [, path] }) => splitPath(String(path)).folder));

  function listFolder(repo: string, folder: string): void {
    // Release 0.2 cannot choose rows by their folder.
    if (fold.memberColumns === undefined) return showLens(fold.name, repo, { filter: folder });
    props.onList({
      label: `${repo}/${folder}`,
      repo,
      range: { ...exactly('path', folder), bucket: 'folder' },
    });
  }

  const tiles = groups.map(({ keys, values: [area = 0, days = 0] }): FileTile => {
    const [repo = '', path = ''] = keys.map(String);
    const { folder, name } = splitPath(path);
    const age = plural(Math.round(days), 'day');
    const common = { repo, area, heat: AGE_STEPS_DAYS.findLastIndex((step) => days >= step) };
    return name === ''
      ? {
          ...common,
          group: repo,
          path: folder.slice(0, -1) || 'top level',
          tip: `${repo}/${folder}\n${plural(area, 'file')}\nUntouched for ${age} on average\nClick to list them`,
          onPick: () => listFolder(repo, folder),
        }
      : {
          ...common,
          group: folderName(folder),
          path,
          tip: `${path}\n${plural(area, 'line')}\nUntouched for ${age}`,
          onPick: () => navigate({ pane: 'coderoom', repo, path }),
        };
  });
  const noun = byFolder ? 'folders' : 'files';
  const which = (parts.data?.total ?? 0) > MAX_TILES ? `The ${MAX_TILES} largest ${noun}` : `All ${noun}`;
  const caption = `${which}: area is ${byFolder ? 'files' : 'lines'}, colour is age`;
  return (
    <Figure caption={caption} legend={AGE_LEGEND} on={parts}>
      {(_, size) => <Treemap label={caption} tiles={labelled(tiles)} size={size} />}
    </Figure>
  );
}
