import { join } from 'node:path';
import { type Database, openDatabase, openDatabaseForReading } from '../sqlite/database.ts';
import { acceptanceSchema } from './acceptance-schema.ts';
import { dispatchSchema } from './dispatch-schema.ts';
import { findingAlertsSchema } from './finding-alerts-schema.ts';
import { jeraSchema } from './jera-schema.ts';
import { pastSchema } from './past-schema.ts';

/** Append only: a released migration never changes. */
export const CONTROL_MIGRATIONS: readonly string[] = [
  jeraSchema + pastSchema + dispatchSchema,
  acceptanceSchema + findingAlertsSchema,
];

export function controlFile(dataDir: string): string {
  return join(dataDir, 'control.db');
}

export function openControl(dataDir: string): Database {
  return openDatabase(controlFile(dataDir), CONTROL_MIGRATIONS);
}

export function openControlForReading(dataDir: string): Database {
  return openDatabaseForReading(controlFile(dataDir), CONTROL_MIGRATIONS);
}
