import { describeFailing, failingMembers, plural } from '../../shared/describe.ts';
import { act } from '../store/index.ts';
import { toast } from '../ui/index.ts';

/** Fetches one member or all, and says how it went. */
export async function fetchNow(repo?: string): Promise<void> {
  const answer = await act('members.fetch', { repo });
  if (answer === undefined) return;
  const members = answer.filter(({ name }) => repo === undefined || name === repo);
  const broken = failingMembers({ members });
  if (broken[0] === undefined) return toast(`Fetched ${repo ?? plural(members.length, 'member')}`);
  toast(describeFailing(broken), {
    tone: 'warn',
    link: { label: 'Show why', to: { pane: 'status', repo: broken[0].name } },
  });
}
