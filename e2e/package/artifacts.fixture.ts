import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export const root = join(import.meta.dirname, '..', '..');
export const { name: NAME, version: VERSION } = manifest;
export const ARTIFACT = `${NAME}-${VERSION}-linux-${process.arch}`;
export const DEB = join(root, 'dist', `${ARTIFACT}.deb`);
export const TAR_GZ = join(root, 'dist', `${ARTIFACT}.tar.gz`);

export const PROGRAM = `${NAME}-desktop`;
/** Where the .deb puts the app. */
export const INSTALLED = `/usr/lib/${NAME}`;
/** Playwright drives the main process through the inspector, so it gets a copy of the program with that one fuse on. */
export const INSPECTABLE = `${PROGRAM}-inspectable`;

/** The folder that the .tar.gz was unpacked to. */
export const unpacked = (): string => process.env.NORNIR_TEST_UNPACKED!;
/** Empty if the .deb was installed. */
export const whyNotInstalled = (): string => process.env.NORNIR_TEST_WHY_NOT_INSTALLED!;
