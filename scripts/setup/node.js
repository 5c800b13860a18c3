import { join } from 'node:path';
import { cached, install } from './cache.js';
import { fail, findConda, installFromConda, say } from './programs.js';

const MAJOR = 24;

/** The path of a Node that is new enough: this one, or else conda-forge's. */
export function findNode() {
  if (parseInt(process.versions.node) >= MAJOR) return process.execPath;
  const folder = cached(`node-${MAJOR}`) ?? install(`node-${MAJOR}`, installNode);
  return join(folder, 'env', process.platform === 'win32' ? 'node.exe' : 'bin/node');
}

function installNode(folder) {
  const advice = `Install Node ${MAJOR} or newer: this is Node ${process.versions.node}`;
  const conda = findConda();
  if (conda === undefined) fail(`${advice}, and there is no micromamba or conda to fetch a newer one with.`);
  say(`Node ${process.versions.node} is too old: fetching Node ${MAJOR} from conda-forge, once.`);
  installFromConda(
    conda,
    join(folder, 'env'),
    `nodejs=${MAJOR}`,
    `${advice}, and ${conda} could not fetch a newer one.`,
  );
}
