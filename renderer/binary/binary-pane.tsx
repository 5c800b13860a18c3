import { Binary } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Build, MAX_BUILDS_LISTED } from '../../shared/contract/binaries.ts';
import { type LoadOptions, navigate, usePlace, useRequest } from '../store/index.ts';
import { Await, Button, EmptyState, Pane, PaneHeader, Select } from '../ui/index.ts';
import { BuildChoice } from './build-choice.tsx';
import { BuildParts } from './build-parts.tsx';
import { SizeChart } from './size-chart.tsx';

const RELOAD: LoadOptions = { reloadOn: ['binaries.changed', 'workspace.changed'] };

const keyOf = ({ repo, name }: Build): string => `${repo}/${name}`;

export function BinaryPane(): ReactNode {
  const { repo, name } = usePlace();
  const latest = useRequest('binaries.list', { latest: true, limit: MAX_BUILDS_LISTED }, RELOAD);
  const binaries = latest.data?.builds ?? [];
  const chosen = binaries.find(
    (each) => each.repo === (repo ?? each.repo) && each.name === (name ?? each.name),
  );
  const choose = (key: string): void => {
    const binary = binaries.find((each) => keyOf(each) === key);
    navigate({ pane: 'binary', repo: binary?.repo, name: binary?.name });
  };
  return (
    <Pane>
      <PaneHeader title="Binary" summary="What is in a build, and which commit made it grow">
        {chosen && (
          <Select
            label="Binary"
            value={keyOf(chosen)}
            options={binaries.map((each) => ({
              value: keyOf(each),
              label: `${each.repo} / ${each.name}`,
            }))}
            onChange={choose}
          />
        )}
      </PaneHeader>
      <Await on={latest}>
        {() =>
          chosen ? (
            <History key={keyOf(chosen)} binary={chosen} />
          ) : (
            <NoBuilds hasOthers={binaries.length > 0} />
          )
        }
      </Await>
    </Pane>
  );
}

function NoBuilds({ hasOthers }: { hasOthers: boolean }): ReactNode {
  return (
    <EmptyState
      icon={Binary}
      title={hasOthers ? 'No build of this binary is recorded' : 'No build is recorded'}
      action={hasOthers && <Button onClick={() => navigate({ pane: 'binary' })}>Show the others</Button>}
    >
      <p>The console builds nothing itself. Record a file from CI, or by hand:</p>
      <p>
        <code>nornir-console binary add MEMBER FILE</code>
      </p>
      <p>Or name files in a member&rsquo;s table of the workspace file, and each poll looks at them:</p>
      <p>
        <code>binaries = [&quot;target/release/app&quot;]</code>
      </p>
    </EmptyState>
  );
}

function History({ binary: { repo, name } }: { binary: Build }): ReactNode {
  const place = { ...usePlace(), repo, name };
  const history = useRequest('binaries.list', { repo, name, limit: MAX_BUILDS_LISTED }, RELOAD);
  return (
    <Await on={history}>
      {({ builds }) => {
        const build = builds.find(({ id }) => id === (place.id ?? id));
        const against = builds.find(({ id }) => id === place.against);
        if (build === undefined || against?.id !== place.against) {
          const showLatest = (): void => navigate({ pane: 'binary', repo, name });
          return (
            <EmptyState
              icon={Binary}
              title={`Build #${build === undefined ? place.id : place.against} is no longer kept`}
              action={<Button onClick={showLatest}>Show the latest</Button>}
            />
          );
        }
        const showStep = ({ id, previous }: Build): void =>
          navigate({
            pane: 'binary',
            repo,
            name,
            id,
            against: previous?.id,
            by: previous ? 'generic' : undefined,
          });
        return (
          <>
            <SizeChart builds={builds} build={build} against={against} onPick={showStep} />
            <BuildChoice place={place} builds={builds} build={build} against={against} onStep={showStep} />
            <BuildParts place={place} build={build} against={against} />
          </>
        );
      }}
    </Await>
  );
}
