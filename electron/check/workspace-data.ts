import { existsSync } from 'node:fs';
import type { Finding } from '../../shared/contract/findings.ts';
import { listSome } from '../../shared/describe.ts';
import { messageOf } from '../../shared/errors.ts';
import { withAcceptance } from '../changes/acceptances.ts';
import { OtherMembers } from '../changes/other-members.ts';
import { readLink, readPrevious } from '../changes/stored-changes.ts';
import { requireOwner } from '../control/claim-control.ts';
import { CONTROL_MIGRATIONS, controlFile, openControlForReading } from '../control/control.ts';
import { resolveDataDir } from '../control/occupant.ts';
import type { ReadOthers } from '../findings/difference.ts';
import type { Carried } from '../findings/judge.ts';
import { type Database, formatOf, isDatabaseError } from '../sqlite/database.ts';
import { readPublication } from '../warehouse/publication.ts';
import { WAREHOUSE_MIGRATIONS, openWarehouseForReading, warehouseFile } from '../warehouse/warehouse.ts';
import type { Membership } from './find-member.ts';

/** What a check takes from its workspace's data folder, if there is one. It only reads, so an engine may be running. */
export class WorkspaceData implements Disposable {
  /** What it was asked for, and could not give. */
  readonly notes: string[] = [];
  readonly warehouse: Database | null = null;
  readonly #control: Database | null = null;
  readonly #membership: Membership;
  readonly #dataDir: string = '';
  readonly #opened: DisposableStack | undefined;

  constructor(membership: Membership, dataDir: string | undefined) {
    this.#membership = membership;
    const { workspace } = membership;
    if (workspace === null) return;
    this.#dataDir = resolveDataDir(dataDir, workspace.name);
    if (!existsSync(controlFile(this.#dataDir)) || !existsSync(warehouseFile(this.#dataDir))) return;
    using opened = new DisposableStack();
    const unusable = (why: string): number =>
      this.notes.push(`Operators' acceptances were not read from ${this.#dataDir}: ${why}.`);
    try {
      const control = opened.adopt(openControlForReading(this.#dataDir), (db) => db.close());
      const warehouse = opened.adopt(openWarehouseForReading(this.#dataDir), (db) => db.close());
      requireOwner(control, this.#dataDir, workspace.name);
      if (formatOf(control) < CONTROL_MIGRATIONS.length || formatOf(warehouse) < WAREHOUSE_MIGRATIONS.length)
        unusable('it is of an older release, until the next `nornir-console sync`');
      else [this.#control, this.warehouse, this.#opened] = [control, warehouse, opened.move()];
    } catch (error) {
      if (!isDatabaseError(error)) throw error;
      unusable(messageOf(error));
    }
  }

  /** The other members' manifests as they were at this time, which is how a change is judged too. */
  othersAt(timeMs: number): ReadOthers {
    const { warehouse } = this;
    const { workspace, member } = this.#membership;
    const others = workspace?.members.filter((other) => other !== member) ?? [];
    return async (packages) => {
      if (packages.size === 0) return [];
      const unread = others.filter(({ name }) => !warehouse || !readPublication(warehouse, name));
      if (workspace === null)
        this.notes.push('version_skew was not checked: it needs a workspace with the other members.');
      else if (unread.length > 0)
        this.notes.push(
          `version_skew was not checked against ${listSome(unread.map(({ name }) => name))}. Run \`nornir-console sync\` first.`,
        );
      return warehouse ? new OtherMembers(warehouse, this.#dataDir).at(others, timeMs)(packages) : [];
    };
  }

  /** What the change at this commit handed on to the next, if it is worked out. */
  carriedBy(commit: string | null): Carried {
    const { warehouse } = this;
    const { name } = this.#membership.member;
    const link = warehouse && commit !== null && readLink(warehouse, name, commit);
    const previous = link ? readPrevious(warehouse, name, link.position + 1) : null;
    return previous?.id === commit ? previous.carried : {};
  }

  withAcceptance(finding: Finding, nowMs: number): Finding {
    return this.#control ? withAcceptance(this.#control, finding, nowMs) : finding;
  }

  [Symbol.dispose](): void {
    this.#opened?.dispose();
  }
}
