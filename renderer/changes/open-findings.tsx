import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type OpenFinding, ruleName } from '../../shared/contract/findings.ts';
import { countOpen, describeOpen } from '../../shared/describe-changes.ts';
import { formatCount } from '../../shared/describe.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import { navigate, request, usePages, usePlace, useRequest } from '../store/index.ts';
import {
  Badge,
  Button,
  type Column,
  NoAnswer,
  PathLabel,
  SearchField,
  Toolbar,
  VirtualTable,
  When,
} from '../ui/index.ts';
import styles from './changes.module.css';
import { Doubts } from './doubts.tsx';
import { globOf, listOf, memberOf } from './filter.ts';
import { MemberFilter, narrow } from './filters.tsx';
import { Nothing } from './nothing.tsx';
import { RULE_ICONS, RuleLabel } from './rule-label.tsx';
import { useReloading } from './use-changes.ts';

const COLUMNS: Column<OpenFinding>[] = [
  { id: 'repo', header: 'Member', width: 104, cell: ({ repo }) => repo },
  { id: 'rule', header: 'Rule', width: 160, cell: (finding) => <RuleLabel finding={finding} /> },
  {
    id: 'message',
    header: 'Finding',
    width: 200,
    grow: 3,
    cell: ({ message, accepted }) => (
      <span className={styles.cell}>
        {accepted && <Badge icon={Check}>accepted</Badge>}
        <span className="truncate" title={message}>
          {message}
        </span>
      </span>
    ),
  },
  {
    id: 'path',
    header: 'Where',
    width: 200,
    grow: 2,
    optional: true,
    cell: ({ path, line, builds }) => <PathLabel path={path} line={builds ? undefined : line} />,
  },
  {
    id: 'since',
    header: 'Introduced',
    width: 120,
    align: 'end',
    optional: true,
    cell: ({ introducedIn }) =>
      introducedIn ? <When at={introducedIn.committedAt} /> : <span className="muted">earlier</span>,
  },
];

export function OpenFindings(): ReactNode {
  const place = usePlace();
  const [repo, { rule }] = [memberOf(place), place];
  const [text, setText] = useState('');
  const reloading = useReloading();
  const standing = useRequest('changes.standing', {}, reloading).data?.filter(
    (one) => repo === undefined || one.repo === repo,
  );
  const filter = { repo, rule, path: globOf(text) };
  const key = JSON.stringify(filter);
  const pages = usePages(
    key,
    async (offset, limit) => {
      const { findings, total } = await request('findings.list', { ...filter, offset, limit });
      return { total, rows: findings };
    },
    { ...reloading, subject: `${repo} ${rule}` },
  );
  const rules = ruleName.options
    .map((name) => ({ name, count: countOpen(standing ?? [], name) }))
    .filter(({ name, count }) => count > 0 || name === rule);
  return (
    <>
      <Toolbar>
        <MemberFilter />
        <SearchField label="Filter by path" value={text} maxLength={200} onChange={setText} />
        <span className="spacer" />
        {standing && <span className="muted">{describeOpen(standing)}</span>}
      </Toolbar>
      {rules.length > 0 && (
        <Toolbar>
          {rules.map(({ name, count }) => (
            <Button
              key={name}
              small

              icon={RULE_ICONS[name]}
              aria-pressed={name === rule}
              onClick={() => narrow(place, { rule: name === rule ? undefined : name })}
            >
              {RULE_TITLES[name]} <span className="muted numeric">{formatCount(count)}</span>
            </Button>
          ))}
        </Toolbar>
      )}
      {pages.total === undefined ? (
        <NoAnswer on={pages} />
      ) : (
        <VirtualTable
          label="Open findings"
          {...pages.source}
          identify={({ id }) => id}
          rowsKey={key}
          isOutdated={pages.loading}
          columns={COLUMNS}
          isSelected={({ id }) => id === place.finding}
          onOpen={({ id }) => navigate({ ...listOf(place), finding: id })}
          empty={
            <Nothing
              progress={standing}
              none={rule || filter.path ? 'No open finding matches' : 'No finding is open'}
            />
          }
        />
      )}
      <Doubts progress={standing} />
    </>
  );
}
