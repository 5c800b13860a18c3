import type { Tool } from './define-tool.ts';
import { binarySizeTool } from './tools/binary-size.ts';
import { checkTool } from './tools/check.ts';
import { fileContextTool } from './tools/file-context.ts';
import { freshnessTool } from './tools/freshness.ts';
import { impactTool } from './tools/impact.ts';
import { lensRowsTool } from './tools/lens-rows.ts';
import { recentChangesTool } from './tools/recent-changes.ts';

/** A file a tool. The server bounds each answer, and marks each tool as read-only. */
export const TOOLS: readonly Tool[] = [
  checkTool,
  fileContextTool,
  impactTool,
  recentChangesTool,
  lensRowsTool,
  binarySizeTool,
  freshnessTool,
];
