import { z } from 'zod';
import { DEFAULT_PEOPLE, KIND_LISTS, type PeopleSettings, plainName } from '../facts/authors.ts';
import { table, text } from './setting-types.ts';

const MAX_ENTRIES = 1000;

function listOf(entry: z.ZodString, error: string): z.ZodDefault<z.ZodArray<z.ZodString>> {
  return z.array(entry, { error }).max(MAX_ENTRIES, `list at most ${MAX_ENTRIES}`).default([]);
}

const AUTHORS_FIX = 'write a list of addresses or names in quotes, such as ["ci@example.org", "Release Job"]';
const authors = listOf(
  text(AUTHORS_FIX)
    .regex(/^[^<>]*$/, 'write the address or the name alone, without < and >')
    .regex(/^(\*@)?[^*]*$/, 'a "*" can only stand for all before the "@", as in "*@ci.example.org"'),
  AUTHORS_FIX,
);
const NAMES_FIX = 'write a list of names in quotes, such as ["Wei Zhang"]';

export const peopleSettings: z.ZodType<PeopleSettings> = table({
  persons: authors,
  bots: authors,
  agents: authors,
  join_names: z.boolean({ error: 'write true or false, without quotes' }).default(DEFAULT_PEOPLE.join_names),
  namesakes: listOf(text(NAMES_FIX), NAMES_FIX),
})
  .superRefine((people, context) => {
    const listedIn = new Map<string, string>();
    for (const list of Object.keys(KIND_LISTS) as (keyof typeof KIND_LISTS)[]) {
      people[list].forEach((entry, at) => {
        const other = listedIn.get(plainName(entry)) ?? list;
        listedIn.set(plainName(entry), other);
        if (other !== list)
          context.addIssue({ code: 'custom', path: [list, at], message: `it is in ${other} too; keep one` });
      });
    }
  })
  .prefault({});
