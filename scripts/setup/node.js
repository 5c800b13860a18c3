import { join } from 'node:path';
import { cached, install } from './cache.js';
import { demand, fail, hasProgram, say } from './programs.js';

const MAJOR = 24;

/** The path of a Node that is new enough: this one, or else conda-forge's. */
export function findNode() {
  if (parseInt(process.versions.node) >= MAJOR) return process.execPath;
  const folder = cached(`node-${MAJOR}`) ?? install(`node-${MAJOR}`, installNode);
  return join(folder, 'env', process.platform === 'win32' ? 'node.exe' : 'bin/node');
}

function installNode(folder) {
  const advice = `Install Node ${MAJOR} or newer: this is Node ${process.versions.node}`;
  const conda = ['micromamba', 'mamba', 'conda'].find(hasProgram);
  if (conda === undefined) fail(`${advice}, and there is no micromamba or conda to fetch a newer one with.`);
  say(`Node ${process.versions.node} is too old: fetching Node ${MAJOR} from conda-forge, once.`);
  const args = [
    'create',
    '-y',
    '-p',
    join(folder, 'env'),
    '--override-channels',
    '-c',
    'conda-forge',
    `nodejs=${MAJOR}`,
  ];
  demand(conda, args, `${advice}, and ${conda} could not fetch a newer one.`);
}
