import type { Language } from '../../electron/facts/raw-tables.ts';

/** A path and its text. The function in each is named `in_` and the language. */
export const SOURCES: Record<Language, [string, string]> = {
  rust: ['src/lib.rs', 'pub fn in_rust(x: i32) -> i32 { if x > 0 { x } else { 0 } }\n'],
  typescript: ['src/a.ts', 'export function in_typescript(x: number) { return x > 0 ? x : 0; }\n'],
  tsx: ['src/b.tsx', 'export function in_tsx(x: number) { return x > 0 ? <b /> : <i />; }\n'],
  javascript: ['src/c.js', 'export function in_javascript(x) { return x > 0 ? x : 0; }\n'],
  vue: ['src/D.vue', '<script setup>\nfunction in_vue(x) { return x > 0 ? x : 0; }\n</script>\n'],
  svelte: ['src/E.svelte', '<script>\nfunction in_svelte(x) { return x > 0 ? x : 0; }\n</script>\n'],
  python: ['f.py', 'def in_python(x):\n    return x if x > 0 else 0\n'],
  go: ['main.go', 'package main\n\nfunc in_go(x int) int { if x > 0 { return x }; return 0 }\n'],
  java: ['G.java', 'public class G { public int in_java(int x) { return x > 0 ? x : 0; } }\n'],
  csharp: ['H.cs', 'public class H { public int in_csharp(int x) { return x > 0 ? x : 0; } }\n'],
  c: ['i.c', 'int in_c(int x) { return x > 0 ? x : 0; }\n'],
  cpp: ['j.cpp', 'template <class T> T in_cpp(T x) { return x > 0 ? x : 0; }\n'],
};

/** These sources, and a file for each parser that loads only when one needs it. */
export const EVERY_LANGUAGE: Record<string, string> = {
  ...Object.fromEntries(Object.values(SOURCES)),
  'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nbytes = "1.5"\n',
  'pnpm-workspace.yaml': 'packages: [a]\n',
  'vite.config.ts': 'export default { resolve: { alias: { "@": "/src" } } };\n',
  'src/uses.ts': 'import { in_typescript } from "@/a";\nexport const one = () => in_typescript(1);\n',
};
