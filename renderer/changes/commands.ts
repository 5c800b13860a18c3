import { Eye, Flag, GitCommitVertical, type LucideIcon, Sparkles, TrendingUp } from 'lucide-react';
import { ruleName } from '../../shared/contract/findings.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import type { Place } from '../../shared/place.ts';
import type { Command } from '../shell/commands.ts';
import { navigate } from '../store/index.ts';
import { RULE_ICONS } from './rule-label.tsx';

function goTo(label: string, icon: LucideIcon, place: Omit<Place, 'pane'>): Command {
  return { label, icon, run: () => navigate({ pane: 'changes', ...place }) };
}

export const CHANGE_COMMANDS: Command[] = [
  goTo('New changes since you last looked', Eye, { only: 'unseen' }),
  goTo('Changes by agents', Sparkles, { kind: 'agent' }),
  goTo('Open findings', Flag, { name: 'findings' }),
  goTo('Trends', TrendingUp, { name: 'trends' }),
];

export function findingCommands(members: string[]): Command[] {
  return [
    ...members.flatMap((repo) => [
      goTo(`Changes of ${repo}`, GitCommitVertical, { repo }),
      goTo(`Open findings of ${repo}`, Flag, { name: 'findings', repo }),
      goTo(`Trends of ${repo}`, TrendingUp, { name: 'trends', repo }),
    ]),
    ...ruleName.options.map((rule) =>
      goTo(`${RULE_TITLES[rule]} findings`, RULE_ICONS[rule], { name: 'findings', rule }),
    ),
  ];
}
